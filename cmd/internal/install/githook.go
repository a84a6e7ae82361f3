package install

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"turngate/checks/checkout"
	"turngate/cmd/internal/clients"
	"turngate/runner/git"
	"turngate/runner/state"
)

const (
	// CommitCommand is what the pre-commit hook runs.
	CommitCommand = "turngate run --staged"

	hookName = "pre-commit"
	// An earlier hook moves to a folder beside git's own. There it keeps its name, on which
	// dispatchers switch, and its depth, on which relative links and paths depend.
	earlierFolder = "hooks.before-turngate"

	shebang   = "#!/bin/sh\n"
	chainText = "# The hook that was here before turngate runs first. \"turngate uninstall\" puts it back.\n" +
		`earlier="$(dirname "$0")/../` + earlierFolder + "/" + hookName + "\"\n" +
		`if [ -x "$earlier" ]; then "$earlier" "$@" || exit; fi` + "\n"
	blockStart   = "# turngate: begin (install and uninstall rewrite these lines only)\n"
	blockEnd     = "# turngate: end\n"
	programStart = "turngate="
)

// hookBlock is turngate's lines in a pre-commit hook.
func hookBlock(program string) string {
	return blockStart + programStart + clients.ShellWord(filepath.ToSlash(program)) + `
[ -x "$turngate" ] || turngate=$(command -v turngate) || {
	echo 'turngate has moved or is gone: run "turngate install" again, or commit with --no-verify' >&2
	exit 1
}
"$turngate" run --staged || exit
` + blockEnd
}

// splitHook returns what surrounds turngate's lines in a hook, and those lines.
func splitHook(text string) (before, block, after string, ok bool) {
	before, rest, ok := strings.Cut(text, blockStart)
	block, after, closed := strings.Cut(rest, blockEnd)
	return before, block, after, ok && closed
}

// A GitHook describes a repository's pre-commit hook.
type GitHook struct {
	Path    string
	Own     bool   // install wrote it
	Program string // what it starts, if Own
	// Bypassed says that a line of the user's ends an Own hook before turngate's turn.
	Bypassed bool
	// Advice is set where the hook belongs to a manager or to the project. It says what to add, and where.
	Advice string
	// Calls says that a hook of somebody else's, or its manager's configuration, runs turngate.
	Calls bool
	text  string
}

// FindGitHook looks where git will.
func FindGitHook(ctx context.Context, root checkout.Checkout) (GitHook, error) {
	out, err := git.Run(ctx, root.Top, "rev-parse", "--git-path", "hooks")
	if err != nil {
		return GitHook{}, err
	}
	dir := filepath.FromSlash(strings.TrimRight(string(out), "\r\n"))
	if !filepath.IsAbs(dir) {
		dir = filepath.Join(root.Top, dir)
	}
	hook := readHook(filepath.Join(dir, hookName))
	if hook.Own {
		return hook, nil
	}
	hook.Calls = callsTurngate(hook.text)
	own := filepath.Join(root.CommonDir, "hooks")
	if m, ok := managerOf(hook); ok {
		hook.Advice, hook.Calls = m.advice(root.Top), hook.Calls || m.callsTurngate(root.Top)
	} else if followLinks(dir) != own {
		hook.Advice = fmt.Sprintf("git takes its hooks from %s; add this line to %s there:\n  %s",
			Display(root.Top, followLinks(dir)), hookName, CommitCommand)
	}
	return hook, nil
}

func readHook(path string) GitHook {
	hook := GitHook{Path: path}
	// One that cannot be read as text, such as a large program, is somebody else's all the same.
	if text, _ := clients.ReadText(path); text != nil {
		hook.text = *text
	}
	if before, block, _, ok := splitHook(hook.text); ok {
		hook.Own, hook.Bypassed = true, alwaysEnds(before)
		line, _, _ := strings.Cut(strings.TrimPrefix(block, programStart), "\n")
		hook.Program, _ = clients.FirstWord(line)
	}
	return hook
}

// alwaysEnds looks for an exit, or an exec of a program. One that is indented is taken to be conditional.
func alwaysEnds(script string) bool {
	for line := range strings.Lines(script) {
		program, replaces := strings.CutPrefix(line, "exec ")
		onlyRedirects := strings.IndexAny(program, "<>0123456789") == 0
		exits := line == "exit\n" || strings.HasPrefix(line, "exit ")
		if exits || replaces && !onlyRedirects {
			return true
		}
	}
	return false
}

// callsTurngate says whether a script or a manager's config runs turngate on a commit.
func callsTurngate(text string) bool {
	for line := range strings.Lines(text) {
		code, _, _ := strings.Cut(line, "#")
		checksCommit := strings.Contains(code, "--staged") || strings.Contains(code, "id: ")
		if strings.Contains(code, clients.Marker) && checksCommit {
			return true
		}
	}
	return false
}

func (r Request) installGit(ctx context.Context, plan *Plan) error {
	if !r.Root.InGit() {
		plan.add("git", nil, "no repository here, so no commit hook; after git init, run turngate install again")
		return nil
	}
	hook, err := FindGitHook(ctx, r.Root)
	if err != nil {
		return err
	}
	write := func(text string) error {
		if err := writeText(hook.Path, &text, 0o755); err != nil {
			return err
		}
		return os.Chmod(hook.Path, 0o755)
	}
	block, name := hookBlock(r.Program), r.show(hook.Path)
	earlier := filepath.Join(r.Root.CommonDir, earlierFolder, hookName)
	before, _, after, _ := splitHook(hook.text)
	switch {
	case hook.Own && before+block+after == hook.text && Executable(hook.Path):
		plan.add("git", nil, "%s is up to date", name)
	case hook.Own:
		plan.add("git", func() error { return write(before + block + after) }, "%s updated", name)
	case hook.Calls:
		plan.add("git", nil, "your pre-commit hook runs turngate already")
	case hook.Advice != "":
		plan.add("git", nil, "%s", hook.Advice)
	case !state.Exists(hook.Path):
		text := shebang + block
		if state.Exists(earlier) {
			text = shebang + chainText + block
		}
		plan.add("git", func() error { return write(text) }, "%s runs the checks on what is staged", name)
		if m, ok := configuredManager(r.Root.Top); ok && !m.callsTurngate(r.Root.Top) {
			plan.add("git", nil, "once installed, %s", m.advice(r.Root.Top))
		}
	case state.Exists(earlier):
		return fmt.Errorf("%s is not turngate's, and an earlier hook is still kept as %s; "+
			"remove or merge one of them and run this again", name, r.show(earlier))
	default:
		apply := func() error {
			return setAside(hook.Path, earlier, func() error { return write(shebang + chainText + block) })
		}
		plan.add("git", apply, "%s runs your earlier hook (now %s), then the checks", name, r.show(earlier))
	}
	return nil
}

// Executable says whether git would run a hook. On Windows it runs any that exists.
func Executable(path string) bool {
	info, err := os.Stat(path)
	return err == nil && (info.Mode()&0o111 != 0 || filepath.Separator != '/')
}

// setAside moves a hook, with links to the neighbours that it may load, and moves it back if replace fails.
func setAside(hook, earlier string, replace func() error) error {
	neighbours, err := os.ReadDir(filepath.Dir(hook))
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(earlier), 0o755); err != nil {
		return err
	}
	for _, neighbour := range neighbours {
		link := filepath.Join(filepath.Dir(earlier), neighbour.Name())
		if link == earlier || strings.HasSuffix(link, ".sample") || state.Exists(link) {
			continue
		}
		if err := os.Symlink(filepath.Join("..", "hooks", neighbour.Name()), link); err != nil {
			return fmt.Errorf("%w; add the line %q to your pre-commit hook instead", err, CommitCommand)
		}
	}
	if err := os.Rename(hook, earlier); err != nil {
		return err
	}
	if err := replace(); err != nil {
		return errors.Join(err, putBack(earlier, hook))
	}
	return nil
}

// putBack undoes setAside.
func putBack(earlier, hook string) error {
	if err := os.Rename(earlier, hook); err != nil {
		return err
	}
	folder := filepath.Dir(earlier)
	neighbours, _ := os.ReadDir(folder) // leftovers are harmless
	for _, neighbour := range neighbours {
		link := filepath.Join(folder, neighbour.Name())
		if target, _ := os.Readlink(link); target == filepath.Join("..", "hooks", neighbour.Name()) {
			_ = os.Remove(link)
		}
	}
	_ = os.Remove(folder)
	return nil
}

func (r Request) uninstallGit(ctx context.Context, plan *Plan) error {
	if !r.Root.InGit() {
		return nil
	}
	earlier := filepath.Join(r.Root.CommonDir, earlierFolder, hookName)
	// pre-commit and prek rename the hook that they find, and go on running it.
	for _, name := range []string{hookName, hookName + ".legacy"} {
		hook := readHook(filepath.Join(r.Root.CommonDir, "hooks", name))
		before, _, after, _ := splitHook(hook.text)
		switch rest := before + after; {
		case !hook.Own:
		case rest == shebang+chainText && state.Exists(earlier):
			restore := func() error { return putBack(earlier, hook.Path) }
			plan.add("git", restore, "your earlier hook is back in %s", r.show(hook.Path))
		case rest == shebang || rest == shebang+chainText:
			plan.add("git", func() error { return os.Remove(hook.Path) }, "%s removed", r.show(hook.Path))
		default:
			keepRest := func() error { return writeText(hook.Path, &rest, 0o755) }
			plan.add("git", keepRest, "turngate's lines removed from %s; yours stay", r.show(hook.Path))
		}
	}
	hook, err := FindGitHook(ctx, r.Root)
	if hook.Calls {
		plan.add("git", nil, "your own pre-commit hook or its manager runs turngate; remove that line yourself")
	}
	return err
}
