package hookio

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// EnvironmentFile names a script that the agent's shell runs before each command, or is "".
// Claude Code tells only its SessionStart hooks, which may append to it.
func (e Event) EnvironmentFile() string {
	if name := e.adapter().traits().environmentVariable; name != "" {
		return absolute(os.Getenv(name))
	}
	return ""
}

// EnvironmentScripts lists the scripts that go with an EnvironmentFile and hold something, in the client's order.
// Each hook of a session is given a file of its own, and all are in one folder.
func EnvironmentScripts(file string) []string {
	scripts := []string{file}
	if _, perHook := placeOfScript(file); perHook {
		entries, _ := os.ReadDir(filepath.Dir(file)) // no hook may have written yet
		scripts = nil
		for _, entry := range entries {
			if _, ok := placeOfScript(entry.Name()); ok {
				scripts = append(scripts, filepath.Join(filepath.Dir(file), entry.Name()))
			}
		}
	}
	slices.SortFunc(scripts, func(a, b string) int {
		first, _ := placeOfScript(a)
		second, _ := placeOfScript(b)
		return cmp.Or(cmp.Compare(first.event, second.event), cmp.Compare(first.hook, second.hook))
	})
	return slices.DeleteFunc(scripts, func(script string) bool {
		info, err := os.Stat(script)
		return err != nil || !info.Mode().IsRegular() || info.Size() == 0
	})
}

type scriptPlace struct{ event, hook int }

// placeOfScript reads a name such as sessionstart-hook-2.sh. Early releases leave the event out.
func placeOfScript(file string) (scriptPlace, bool) {
	name, isScript := strings.CutSuffix(filepath.Base(file), ".sh")
	event, number, _ := strings.Cut(name, "hook-")
	hook, err := strconv.Atoi(number)
	order := slices.Index([]string{"", "setup-", "sessionstart-", "cwdchanged-", "filechanged-"}, event)
	return scriptPlace{event: order, hook: hook}, isScript && err == nil && order >= 0
}
