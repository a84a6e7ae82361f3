package detect

import (
	"slices"
	"strings"
)

// detectScript takes the script by which a project checks itself already.
func detectScript(f folder) {
	name := f.firstPresent("tools/check.sh", "scripts/check.sh", "check.sh")
	if name == "" {
		return
	}
	text := f.read(name)
	if h := f.follow(text).hazard(); h != harmless {
		f.note("%s was left out: it %s", name, h)
		return
	}
	// Where a target only calls the script, the two are one check.
	m := f.makefile()
	callsScript := func(c Check) bool {
		target := strings.TrimPrefix(c.Run, "make ")
		return c.toolchain == byMake && strings.Contains(m.script(m.reach(target)), name)
	}
	if slices.ContainsFunc(f.Checks, callsScript) {
		return
	}
	inputs := f.dropCovered(text)
	f.propose(byScript, "a check script", name, Check{role: roleAll, Run: f.launch(name), inputs: inputs})
}
