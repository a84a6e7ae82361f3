package install

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"turngate/checks"
	"turngate/checks/checkout"
	"turngate/checks/fspath"
	"turngate/cmd/internal/clients"
)

// A GitEvent is a moment at which git runs turngate. Its value is the name of git's hook.
type GitEvent string

// Install always registers the first, and the second where a check asks for it.
const (
	PreCommit GitEvent = "pre-commit"
	PrePush   GitEvent = "pre-push"
)

const (
	// An earlier hook moves to a folder beside git's own. There it keeps its name, on which
	// dispatchers switch, and its depth, on which relative links and paths depend.
	earlierFolder = "hooks.before-turngate"

	shebang      = "#!/bin/sh\n"
	blockStart   = "# turngate: begin (install and uninstall rewrite these lines only)\n"
	blockEnd     = "# turngate: end\n"
	programStart = "turngate="

	keepRefs = `# Git lists the pushed refs on stdin. They are saved, as more than one command may read them.
pushed_refs=$(cat)
[ -z "$pushed_refs" ] || exec <<REFS
$pushed_refs
REFS
`
)

func gitEvents() []GitEvent { return []GitEvent{PreCommit, PrePush} }

// either chooses what belongs to the event.
func (e GitEvent) either(atCommit, atPush string) string {
	if e == PrePush {
		return atPush
	}
	return atCommit
}

// Action is the git command that has the event.
func (e GitEvent) Action() string { return e.either("commit", "push") }

// Subject says what the event's checks look at.
func (e GitEvent) Subject() string { return e.either("what is staged", "what is pushed") }

// command is the line for a script of the user's.
func (e GitEvent) command() string {
	return e.either("turngate run --staged", `turngate run --push "$@"`)
}

// head begins a hook that install writes.
func (e GitEvent) head() string { return shebang + e.either("", keepRefs) }

// chain is the lines that run an earlier hook.
func (e GitEvent) chain() string {
	input := e.either("", `{ [ -z "$pushed_refs" ] || printf '%s\n' "$pushed_refs"; } | `)
	return "# The hook that was here before turngate runs first. \"turngate uninstall\" puts it back.\n" +
		`earlier="$(dirname "$0")/../` + earlierFolder + "/" + string(e) + "\"\n" +
		`if [ -x "$earlier" ]; then ` + input + `"$earlier" "$@" || exit; fi` + "\n"
}

// block is turngate's own lines in the hook.
func (e GitEvent) block(program string) string {
	call := e.either(`"$turngate" run --staged`,
		`[ -z "${pushed_refs=$(cat)}" ] || printf '%s\n' "$pushed_refs" | "$turngate" run --push -- "$@"`)
	return blockStart + programStart + checks.ShellWord(filepath.ToSlash(program)) + `
[ -x "$turngate" ] || turngate=$(command -v turngate) || {
	echo 'turngate has moved or is gone: run "turngate install" again, or ` + e.Action() + ` with --no-verify' >&2
	exit 1
}
` + call + " || exit\n" + blockEnd
}

// isServedBy says whether a script, a command or a manager's config runs turngate for the event.
func (e GitEvent) isServedBy(text string) bool {
	for line := range strings.Lines(text) {
		code, _, _ := strings.Cut(line, "#")
		// The hooks for pre-commit and prek are known by their ids.
		isHookID := strings.Contains(code, "id: ") && strings.Contains(code, "turngate-push") == (e == PrePush)
		hasFlag := strings.Contains(code, e.either("--staged", "--push"))
		if strings.Contains(code, clients.Marker) && (hasFlag || isHookID) {
			return true
		}
	}
	return false
}

// earlierPath is where a hook that was there before turngate's is kept.
func (e GitEvent) earlierPath(root checkout.Checkout) string {
	return filepath.Join(root.CommonDir, earlierFolder, string(e))
}

// isKept says that a path in the folder of earlier hooks holds one, and is not just a link to a neighbour.
func isKept(path string) bool { return fspath.Lexists(path) && !isNeighbourLink(path) }

func isNeighbourLink(path string) bool {
	target, _ := os.Readlink(path)
	return target == filepath.Join("..", "hooks", filepath.Base(path))
}

// asksForPush says whether a check is on at a push, in any of the worktrees, which share their hooks.
func asksForPush(root checkout.Checkout) bool {
	return slices.ContainsFunc(append(root.Worktrees(), root), func(worktree checkout.Checkout) bool {
		config, _ := checks.Load(worktree.ConfigPath()) // one that cannot be read has no checks
		return len(config.On(checks.OnPush)) > 0
	})
}
