package shell

import (
	"strings"

	"turngate/guard/paths"
)

// install notes that a package manager changes the current folder, and where a linked folder of packages leads.
func (sh *shell) install(manager string, l commandLine) {
	sh.noteFolder(Install, ".")
	var folder string
	switch {
	case l.has("--package-lock-only --lockfile-only --no-sync --no-install"):
		return
	case inList("version init create import lock", sh.by[strings.LastIndexByte(sh.by, ' ')+1:]):
		return
	case inList("npm pnpm yarn bun", manager):
		folder = "node_modules"
	case inList("uv poetry pdm pipenv rye", manager):
		folder = ".venv"
	case inList("composer bundle", manager):
		folder = "vendor"
	default:
		return
	}
	// A package of a workspace installs into the folders above it too.
	for dir := sh.realPath("."); known(dir); dir = sh.Disk.Parent(dir) {
		packages := paths.Join(dir, folder)
		if sh.kind(packages, false) == paths.Link {
			sh.note(Effect{Op: Disturb, IsDir: true, Note: "would install through a linked " + folder}, packages, true)
		}
		if dir == sh.Disk.Parent(dir) || sh.kind(paths.Join(dir, ".git"), false) != paths.Missing {
			return
		}
	}
}
