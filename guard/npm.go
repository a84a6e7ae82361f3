package guard

import (
	"slices"
	"strings"

	"turngate/guard/shell"
)

// changesNpmPackage says whether an effect changes turngate's own npm package, which hooks may start or copy.
// Dependencies are removed, installed and searched as a whole all the time, so it counts only if the call names the
// package: "rm -rf node_modules/*" does not. It reads no file.
func (j *judge) changesNpmPackage(e shell.Effect, at location) bool {
	if e.Op == shell.Install || !at.inRoot() {
		return false
	}
	// The origin is the path as it was named, if the package is a link to another folder.
	if !j.inNpmPackage(at.rel) && !j.inNpmPackage(e.Origin) {
		return false
	}
	if j.Action != RunsShell || j.inNpmPackage(j.style.Slash(j.Cwd)) {
		return true
	}
	// As part of a path, and not as the program in "npx turngate run".
	command := j.folded(j.Command)
	return slices.ContainsFunc([]string{"/turngate", "turngate/", "turngate-"}, func(spelling string) bool {
		return strings.Contains(command, spelling)
	})
}

// inNpmPackage says whether a path is, or lies in, the package turngate or that of one of its platforms.
func (j *judge) inNpmPackage(file string) bool {
	parent := ""
	for name := range strings.SplitSeq(j.folded(file), "/") {
		if parent == "node_modules" && isOwnPackage(name) {
			return true
		}
		parent = name
	}
	return false
}

func isOwnPackage(name string) bool {
	platform, isPrefixed := strings.CutPrefix(name, "turngate-")
	system, _, _ := strings.Cut(platform, "-")
	return name == "turngate" || isPrefixed && slices.Contains([]string{"linux", "darwin", "win32"}, system)
}
