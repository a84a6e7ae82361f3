package shell

import (
	"slices"
	"strconv"
	"strings"

	"turngate/guard/paths"
)

// The worktrees of a repository share one stash and one set of branches. This file finds the commands that take
// from those what another worktree relies on. Each reads git's files only once its arguments allow for that.

// noBranch is what the message of a stash calls a detached HEAD.
const noBranch = "(no branch)"

// disturb notes that the command changes something that the worktree at top relies on.
func (r repository) disturb(top, how string) {
	r.note(Effect{Op: Disturb, IsDir: true, Note: how}, top, true)
}

// gitDirOf returns the git folder of the worktree at top.
func (r repository) gitDirOf(top string) string {
	gitDir := option{name: "--git-dir", value: paths.Join(top, ".git")}
	return r.repository(commandLine{options: []option{gitDir}}).gitDir()
}

// branchAt returns the branch that the worktree with this git folder is on, or is rebasing, or "".
func (r repository) branchAt(gitDir string) string {
	for _, file := range [...]string{"HEAD", "rebase-merge/head-name", "rebase-apply/head-name"} {
		ref := strings.TrimPrefix(r.gitFile(paths.Join(gitDir, file)), "ref: ")
		if branch, ok := strings.CutPrefix(ref, "refs/heads/"); ok {
			return strings.TrimSpace(branch)
		}
	}
	return ""
}

// moveBranch notes that a branch is set, renamed or deleted, if another worktree is on it and this one is not.
func (r repository) moveBranch(branch string) {
	if branch == "" || !known(branch) {
		return
	}
	tops := r.worktrees()
	if len(tops) < 2 || branch == r.branchAt(r.gitDir()) {
		return
	}
	for _, top := range tops {
		if known(top) && r.branchAt(r.gitDirOf(top)) == branch {
			r.disturb(top, "would move the branch "+branch)
		}
	}
}

// movedBranches lists the branches that a subcommand sets, or takes over, other than by a refspec.
func (r repository) movedBranches(name string, l commandLine) []string {
	switch name {
	case "update-ref":
		refs := []string{l.operand(0)}
		if l.has("--stdin") {
			refs = updatedRefs(r.lines(r.peek(r.in)))
		}
		return branchesAmong(refs)
	case "symbolic-ref":
		if len(l.operands) == 2 {
			return branchesAmong(l.operands)
		}
	case "branch":
		switch {
		case l.has("-r --remotes"):
		case l.has("-m -M --move -d -D --delete"):
			return l.operands
		case l.has("-c -C --copy"):
			return []string{l.operand(len(l.operands) - 1)}
		case l.has("-f --force"):
			return []string{l.operand(0)}
		}
	case "checkout", "switch":
		if l.has("--ignore-other-worktrees") && !l.has("-b -B -c -C -d --detach") {
			return []string{l.operand(0)}
		}
		return l.all("-B -C --force-create")
	case "worktree add":
		if l.has("-f --force") && !l.has("-b -B -d --detach") {
			return []string{l.operand(1)}
		}
		return l.all("-B")
	case "rebase":
		return l.after(1)
	}
	return nil
}

// updatedRefs lists the refs that the input of "git update-ref --stdin" changes.
func updatedRefs(lines []string) (refs []string) {
	for _, line := range lines {
		if words := strings.Fields(line); len(words) > 1 && inList("update delete", words[0]) {
			refs = append(refs, words[1])
		}
	}
	return refs
}

// branchesAmong lists the branches that refs spell out in full.
func branchesAmong(refs []string) (branches []string) {
	for _, ref := range refs {
		if branch, ok := strings.CutPrefix(ref, "refs/heads/"); ok {
			branches = append(branches, branch)
		}
	}
	return branches
}

// useShared notes what a subcommand does to the stash and to other worktrees' branches. Its name has no "git".
func (r repository) useShared(name string, l commandLine) {
	switch name {
	case "stash", "stash push", "stash save", "stash store":
		r.stashed++
		r.stashedFirst = len(r.effects) == 0 && name != "stash store" && !l.has("-a --all")
	case "stash pop", "stash drop":
		r.dropStash(l.operand(0))
	case "stash branch":
		r.dropStash(l.operand(1))
	case "stash clear":
		r.disturbAll(r.foreignStashes(r.stashes()))
	default:
		each(r.movedBranches(name, l), r.moveBranch)
	}
}

// A logEntry is one line of a reflog.
type logEntry struct {
	time    int // in seconds
	message string
}

// readLog returns the entries of a reflog, the oldest first.
func (r repository) readLog(file string) (entries []logEntry) {
	for line := range strings.Lines(r.gitFile(file)) {
		header, message, _ := strings.Cut(line, "\t")
		stamp := header[strings.LastIndexByte(header, '>')+1:]
		seconds, _, _ := strings.Cut(strings.TrimSpace(stamp), " ")
		time, _ := strconv.Atoi(seconds)
		entries = append(entries, logEntry{time: time, message: strings.TrimSpace(message)})
	}
	return entries
}

// stashes returns the stash as it is before the command line, with stash@{0} first.
func (r repository) stashes() []logEntry {
	entries := r.readLog(paths.Join(r.commonDir(), "logs/refs/stash"))
	slices.Reverse(entries)
	return entries
}

// dropStash notes the loss of the entry that a name such as stash@{1} or 1 stands for, or of the latest.
func (r repository) dropStash(name string) {
	number := strings.TrimPrefix(strings.TrimPrefix(name, "refs/"), "stash")
	parsed, err := strconv.ParseUint("0"+strings.Trim(number, "@{}"), 10, 16)
	at := int(parsed)
	if err != nil {
		return
	}
	// With nothing to stash, "git stash" makes no entry, and the "git stash pop" after it takes the one below.
	if r.stashedFirst && r.IsClean != nil {
		if owners := r.foreignStashAt(at); len(owners) > 0 && r.IsClean(r.top()) {
			r.disturbAll(owners)
			return
		}
	}
	r.disturbAll(r.foreignStashAt(at - r.stashed))
}

// A foreignStash is an entry of the stash, and the other worktree that made it.
type foreignStash struct{ message, top string }

func (r repository) disturbAll(lost []foreignStash) {
	for _, stash := range lost {
		r.disturb(stash.top, `would take the entry "`+stash.message+`" off the stash`)
	}
}

// foreignStashAt is foreignStashes for the entry at one place, if there is one.
func (r repository) foreignStashAt(at int) []foreignStash {
	if at < 0 {
		return nil
	}
	entries := r.stashes()
	return r.foreignStashes(entries[min(at, len(entries)):min(at+1, len(entries))])
}

// foreignStashes returns one of the entries for each other worktree that made any. Git records only an entry's branch
// and time, so its maker is the worktree that was on that branch then. If this one may have been, the entry is its own.
func (r repository) foreignStashes(entries []logEntry) (found []foreignStash) {
	if len(entries) == 0 {
		return nil
	}
	entries = slices.DeleteFunc(entries, r.madeIn(r.gitDir()))
	if len(entries) == 0 {
		return nil
	}
	for _, top := range r.worktrees() {
		if !known(top) {
			continue
		}
		if at := slices.IndexFunc(entries, r.madeIn(r.gitDirOf(top))); at >= 0 {
			found = append(found, foreignStash{message: entries[at].message, top: top})
		}
	}
	return found
}

// madeIn returns a test for the stash entries that the worktree with this git folder may have made.
func (r repository) madeIn(gitDir string) func(logEntry) bool {
	current, moves := r.branchAt(gitDir), r.readLog(paths.Join(gitDir, "logs/HEAD"))
	return func(stash logEntry) bool {
		r.spend(len(moves)/64, 0)
		branch, _, _ := strings.Cut(strings.TrimPrefix(stash.message, "WIP "), ":")
		branch = strings.TrimPrefix(strings.TrimPrefix(branch, "on "), "On ")
		return slices.Contains(branchesAt(stash.time, moves, current), branch)
	}
}

// branchesAt lists the branches that a worktree was on during one second, going by the moves of its HEAD since.
func branchesAt(time int, moves []logEntry, current string) (branches []string) {
	for _, move := range moves {
		route, isCheckout := strings.CutPrefix(move.message, "checkout: moving from ")
		if !isCheckout || move.time < time {
			continue
		}
		from, _, _ := strings.Cut(route, " ")
		if len(from) >= 40 && strings.Trim(from, "0123456789abcdef") == "" {
			from = noBranch
		}
		branches = append(branches, from)
		if move.time > time {
			return branches
		}
	}
	if current == "" {
		current = noBranch
	}
	return append(branches, current)
}
