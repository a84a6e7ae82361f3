package install

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"turngate/checks/checkout"
	"turngate/checks/fspath"
	"turngate/cmd/internal/clients"
	"turngate/runner/git"
)

// splitHook returns what surrounds turngate's lines in a hook, and those lines.
func splitHook(text string) (before, block, after string, ok bool) {
	before, rest, ok := strings.Cut(text, blockStart)
	block, after, closed := strings.Cut(rest, blockEnd)
	return before, block, after, ok && closed
}

// A GitHook describes what a repository runs at one event.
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
	// Config is the hook in git's config that runs turngate, beside or in place of the file.
	Config ConfigHook
	text   string
}

// FindGitHook looks where git will.
func FindGitHook(ctx context.Context, root checkout.Checkout, event GitEvent) (GitHook, error) {
	out, err := git.Run(ctx, root.Top, "rev-parse", "--git-path", "hooks")
	if err != nil {
		return GitHook{}, err
	}
	dir := fspath.From(root.Top, strings.TrimRight(string(out), "\r\n"))
	hook := readHook(filepath.Join(dir, string(event)), event)
	hook.Config = findConfigHook(ctx, root.Top, event)
	if hook.Own {
		return hook, nil
	}
	hook.Calls = event.isServedBy(hook.text)
	own := filepath.Join(root.CommonDir, "hooks")
	if m, ok := managerOf(hook); ok {
		hook.Advice, hook.Calls = m.advice(root.Top, event), hook.Calls || m.serves(root.Top, event)
	} else if followLinks(dir) != own {
		hook.Advice = fmt.Sprintf("git takes its hooks from %s; add this line to %s there:\n  %s",
			Display(root.Top, followLinks(dir)), event, event.command())
	}
	return hook, nil
}

func readHook(path string, event GitEvent) GitHook {
	// One that cannot be read as text, such as a large program, is somebody else's all the same.
	hook := GitHook{Path: path, text: clients.TextOf(path)}
	before, block, _, hasBlock := splitHook(hook.text)
	// One event's hook may be a link to the other's.
	isOtherEvents := !event.isServedBy(block) && fspath.IsLink(path)
	if hasBlock && !isOtherEvents {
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

func (r Request) installGit(ctx context.Context, plan *Plan) error {
	if !r.Root.InGit() {
		plan.add("git", nil, "no repository here, so no commit hook; after git init, run turngate install again")
		return nil
	}
	if err := r.installGitHook(ctx, plan, PreCommit); err != nil {
		return err
	}
	if !asksForPush(r.Root) {
		r.removeGitHook(plan, PrePush)
		return nil
	}
	return r.installGitHook(ctx, plan, PrePush)
}

func (r Request) installGitHook(ctx context.Context, plan *Plan, event GitEvent) error {
	hook, err := FindGitHook(ctx, r.Root, event)
	if err != nil {
		return err
	}
	write := func(text string) error {
		if err := writeText(hook.Path, &text, 0o755); err != nil {
			return err
		}
		return os.Chmod(hook.Path, 0o755)
	}
	if trouble, remedy := hook.Config.Trouble(); trouble != "" {
		plan.add("git", nil, "%s; to use it: %s", trouble, remedy)
	}
	block, name, earlier := event.block(r.Program), r.show(hook.Path), event.earlierPath(r.Root)
	before, _, after, _ := splitHook(hook.text)
	switch {
	case hook.Own && before+block+after == hook.text && Executable(hook.Path):
		plan.add("git", nil, "%s is up to date", name)
	case hook.Own:
		plan.add("git", func() error { return write(before + block + after) }, "%s updated", name)
	case hook.Config.Runs():
		plan.add("git", nil, "%s in git's config runs turngate already at a %s", hook.Config.Name, event.Action())
	case hook.Calls:
		plan.add("git", nil, "your %s hook runs turngate already", event)
	case hook.Config.DisabledBy != "":
		// A second hook would overrule whoever turned that one off.
	case hook.Advice != "":
		plan.add("git", nil, "%s", hook.Advice)
	case !fspath.Lexists(hook.Path):
		text := event.head() + block
		if isKept(earlier) {
			text = event.head() + event.chain() + block
		}
		plan.add("git", func() error { return write(text) }, "%s runs the checks on %s", name, event.Subject())
		if m, ok := configuredManager(r.Root.Top, event); ok && !m.serves(r.Root.Top, event) {
			plan.add("git", nil, "once installed, %s", m.advice(r.Root.Top, event))
		}
	case isKept(earlier):
		return fmt.Errorf("%s is not turngate's, and an earlier hook is still kept as %s; "+
			"remove or merge one of them and run this again", name, r.show(earlier))
	default:
		apply := func() error {
			return setAside(hook.Path, earlier, func() error { return write(event.head() + event.chain() + block) })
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
		// A link to turngate's hook would be taken by that hook for the earlier one.
		isOwn := readHook(filepath.Join(filepath.Dir(hook), neighbour.Name()), GitEvent(neighbour.Name())).Own
		if link == earlier || strings.HasSuffix(link, ".sample") || fspath.Lexists(link) || isOwn {
			continue
		}
		if err := os.Symlink(filepath.Join("..", "hooks", neighbour.Name()), link); err != nil {
			event := GitEvent(filepath.Base(hook))
			return fmt.Errorf("%w; add the line %#q to your %s hook instead", err, event.command(), event)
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

// putBack undoes setAside. The links stay while the other event's earlier hook may load them.
func putBack(earlier, hook string) error {
	if err := os.Rename(earlier, hook); err != nil {
		return err
	}
	folder := filepath.Dir(earlier)
	if slices.ContainsFunc(gitEvents(), func(e GitEvent) bool { return isKept(filepath.Join(folder, string(e))) }) {
		return nil
	}
	neighbours, _ := os.ReadDir(folder) // leftovers are harmless
	for _, neighbour := range neighbours {
		if link := filepath.Join(folder, neighbour.Name()); isNeighbourLink(link) {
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
	for _, event := range gitEvents() {
		r.removeGitHook(plan, event)
		hook, err := FindGitHook(ctx, r.Root, event)
		if err != nil {
			return err
		}
		if hook.Calls {
			plan.add("git", nil, "your own %s hook or its manager runs turngate; remove that line yourself", event)
		}
		if hook.Config.Runs() {
			plan.add("git", nil, "%s in git's config runs turngate; remove it yourself", hook.Config.Name)
		}
	}
	return nil
}

// removeGitHook takes out what install wrote for an event.
func (r Request) removeGitHook(plan *Plan, event GitEvent) {
	earlier := event.earlierPath(r.Root)
	// pre-commit and prek rename the hook that they find, and go on running it.
	for _, name := range []string{string(event), string(event) + ".legacy"} {
		hook := readHook(filepath.Join(r.Root.CommonDir, "hooks", name), event)
		before, _, after, _ := splitHook(hook.text)
		switch rest := before + after; {
		case !hook.Own:
		case rest == event.head()+event.chain() && isKept(earlier):
			restore := func() error { return putBack(earlier, hook.Path) }
			plan.add("git", restore, "your earlier hook is back in %s", r.show(hook.Path))
		case rest == event.head() || rest == event.head()+event.chain():
			plan.add("git", func() error { return os.Remove(hook.Path) }, "%s removed", r.show(hook.Path))
		default:
			keepRest := func() error { return writeText(hook.Path, &rest, 0o755) }
			plan.add("git", keepRest, "turngate's lines removed from %s; yours stay", r.show(hook.Path))
		}
	}
}

// hasGitHook says whether git runs turngate at any event.
func hasGitHook(ctx context.Context, root checkout.Checkout) bool {
	return slices.ContainsFunc(gitEvents(), func(event GitEvent) bool {
		hook, _ := FindGitHook(ctx, root, event)
		return hook.Own || hook.Calls || hook.Config.Runs()
	})
}
