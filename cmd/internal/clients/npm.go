package clients

import (
	"fmt"
	"strings"

	"github.com/tidwall/gjson"
)

// NpmLauncher is the sh script in the npm package that starts the platform's binary without Node.js.
const NpmLauncher = "native.sh"

const npmLauncherPath = "node_modules/" + Marker + "/" + NpmLauncher

// PinsWithNpm says whether the text of a package.json has turngate as a dependency.
func PinsWithNpm(manifest string) bool {
	for _, list := range []string{"devDependencies", "dependencies", "optionalDependencies"} {
		if gjson.Get(manifest, list+"."+Marker).Exists() {
			return true
		}
	}
	return false
}

// An attempt is one place where a shared entry looks for turngate.
type attempt struct {
	file    string // as a shell word
	starter string // neither fish nor PowerShell takes a substitution for a program's name
}

// pinnedAttempts come before PATH, which may have another version, or npm's own command, which starts Node.js.
// First is the copy that install recorded; until it has run, the checkout's package; and in a worktree that has
// none yet, the main checkout's.
func (l Launcher) pinnedAttempts(git string) []attempt {
	if !l.PinnedByNpm {
		return nil
	}
	const commonDir = "rev-parse --path-format=absolute --git-common-dir"
	return []attempt{
		{file: fmt.Sprintf(`"$(%s config %s)"`, git, ProgramKey), starter: "env"},
		{file: fmt.Sprintf(`"$(%s rev-parse --show-toplevel)/%s"`, git, npmLauncherPath), starter: "sh"},
		{file: fmt.Sprintf(`"$(%s %s)/../%s"`, git, commonDir, npmLauncherPath), starter: "sh"},
	}
}

// tryPinned starts a command for Claude Code with those attempts.
func (l Launcher) tryPinned(arguments string) string {
	var text strings.Builder
	for _, a := range l.pinnedAttempts(`git -C "$CLAUDE_PROJECT_DIR"`) {
		fmt.Fprintf(&text, "test -x %s && exec %s %s %s; ", a.file, a.starter, a.file, arguments)
	}
	return text.String()
}

// chainPinned is tryPinned for a command that is one chain of alternatives.
func (l Launcher) chainPinned(arguments string) string {
	var text strings.Builder
	for _, a := range l.pinnedAttempts("git") {
		fmt.Fprintf(&text, "%s %s %s || ", a.starter, a.file, arguments)
	}
	return text.String()
}
