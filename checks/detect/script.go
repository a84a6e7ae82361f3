package detect

import (
	"slices"
	"strings"
)

// detectScript takes the script by which a project checks itself already.
func detectScript(f folder) {
	name := f.first("tools/check.sh", "scripts/check.sh", "check.sh")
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
	if slices.ContainsFunc(f.Checks, func(c Check) bool {
		return c.toolchain == "make" && strings.Contains(m.script(m.reach(strings.TrimPrefix(c.Run, "make "))), name)
	}) {
		return
	}
	f.propose("script", "a check script", name, Check{role: roleAll, Run: f.launch(name), inputs: f.dropCovered(text)})
}
