package shell

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"turngate/guard/paths"
)

// changeFiles runs the git commands that change files in the working tree by name.
func (r repository) changeFiles(name string, l commandLine) {
	if name == "apply" && l.has("--stat --numstat --summary") && !l.has("--apply") {
		return
	}
	discardsAll := name == "reset" && l.has("--hard")
	mends := discardsAll || l.has("--ours --theirs --merge --abort --continue --skip --quit")
	if name == "checkout-index" && l.has("--prefix") {
		// The prefix goes before each file's name, so "out/" is a folder and "out" is not.
		r.writeUnder(r.under(r.top(), dirName(l.last("--prefix", "")+"x")))
		return
	}
	if list := l.all("--pathspec-from-file"); len(list) > 0 {
		l.dashes = len(l.operands)
		l.operands = slices.Concat(l.operands, r.lines(r.input(list)))
	}
	var source string
	var specs []string
	if inList("checkout restore checkout-index", name) {
		source, specs = r.checkoutOperands(name, l)
	}
	// Taking files from git is one way to mend them, so there the files alone decide.
	r.changeState(mends || len(specs) > 0)
	rewrite := Effect{Op: Write, Mends: mends}
	// Where the content comes from the index or HEAD, only files with changes of their own can lose anything.
	edited := func(e entry, files *index) bool { return files.differs(e) }
	tracked := func(e entry, files *index) bool { return files.has(e) }
	switch name {
	case "checkout", "switch", "restore", "checkout-index":
		switch {
		case name == "restore" && l.has("-S --staged") && !l.has("-W --worktree"): // only the index changes
		case len(specs) == 0 && l.has("-f --force --discard-changes"):
			r.rewrite(rewrite, []string{":/"}, edited)
		case source == "" || source == "HEAD" || r.isWholeTree(specs):
			r.rewrite(rewrite, specs, edited)
		default:
			r.rewrite(rewrite, specs, tracked)
		}
	case "reset":
		if l.has("--hard") {
			r.rewrite(rewrite, []string{":/"}, edited)
		}
	case "stash", "stash push":
		r.rewrite(rewrite, l.operands, func(e entry, files *index) bool {
			return files.differs(e) || l.has("-u --include-untracked -a --all") && !files.has(e)
		})
	case "rm":
		if !l.has("--cached") {
			r.rewrite(Effect{Op: Remove}, l.operands, tracked)
		}
	case "mv":
		for _, p := range r.placements("mv", commandLine{operands: l.operands}) {
			r.move(p)
		}
	case "clean":
		r.clean(l)
	case "apply", "am":
		r.apply(name, l)
	default:
		r.unreadable(noRule)
	}
}

// checkoutOperands tells the commit that files are taken from, which is empty for the index, from the files.
func (r repository) checkoutOperands(name string, l commandLine) (source string, specs []string) {
	switch first := l.operand(0); {
	case name != "checkout":
		return l.last("-s --source", ""), l.operands
	case l.dashes >= 0:
		return strings.Join(l.beforeDashes(), ""), l.after(l.dashes)
	case l.has("-b -B --orphan --detach -t --track") || first == "":
		return "", nil
	case strings.ContainsAny(first, "*?") || first[0] == ':': // a pathspec
		return "", l.operands
	case r.kind(first, false) != paths.Missing && !r.isBranch(first):
		return "", l.operands
	default:
		return first, l.after(1)
	}
}

// isBranch says whether a branch has this name. It looks only at loose refs, so a packed branch that shares a
// folder's name is taken for the folder.
func (r repository) isBranch(name string) bool {
	return !strings.Contains(name, "..") && r.kind(r.commonDir()+"/refs/heads/"+name, false) == paths.File
}

// isWholeTree says whether pathspecs ask for no more than a switch of branch would do.
func (r repository) isWholeTree(operands []string) bool {
	specs, _ := r.pathspecs(operands)
	return len(specs) == 1 && specs[0].pattern == "" && r.realPath(specs[0].base) == r.top()
}

// rewrite notes an effect on each file that a pathspec names, and on the guarded files in a folder or
// a pattern that affects accepts.
func (r repository) rewrite(e Effect, operands []string, affects func(entry, *index) bool) {
	specs, excluded := r.pathspecs(operands)
	var files *index // read once a guarded file needs it
	for _, spec := range specs {
		if r.kind(spec.base, false) != paths.Dir {
			r.note(e, spec.base, false)
			continue
		}
		r.note(Effect{Op: WriteUnder, Mends: e.Mends, Unmatched: spec.pattern != ""}, spec.base, false)
		r.guardedUnder(spec.base, func(found entry) bool {
			if !r.covers(spec, found) || excluded(found) {
				return false
			}
			if found.Kind == paths.Dir {
				return true
			}
			if files == nil {
				files = r.index()
			}
			if !affects(found, files) {
				return false
			}
			r.note(e, found.path, false)
			return true
		})
	}
}

// clean notes the guarded files that "git clean" removes: those that are not tracked, going by -x and -X for the
// ignored ones.
func (r repository) clean(l commandLine) {
	r.rewrite(Effect{Op: Remove}, orDot(l.operands), func(e entry, files *index) bool {
		kept := slices.ContainsFunc(l.all("-e --exclude"), func(pattern string) bool {
			anywhere := "*/" + strings.Trim(pattern, "/")
			return r.match(anywhere, e.path) || r.match(anywhere+"/*", e.path)
		})
		if files.has(e) || kept {
			return false
		}
		return l.has("-x") || r.ignored(e) == l.has("-X")
	})
	// Forced twice, it also takes the checkouts that lie inside.
	if len(l.all("-f --force")) < 2 {
		return
	}
	for _, dir := range orDot(l.operands) {
		for _, top := range r.worktrees() {
			rel, inside := r.Disk.Rel(r.realPath(dir), top)
			if !inside || rel == "" {
				continue
			}
			if l.has("-x -X") || !r.ignored(entry{path: top + "/.git"}) {
				r.note(Effect{Op: Remove}, top, false)
			}
		}
	}
}

// apply runs "git apply" and "git am". The names in a diff that git made start at the top of the checkout.
func (r repository) apply(name string, l commandLine) {
	if l.has("--cached --abort --continue --skip --quit --include --exclude") {
		return
	}
	diff, dir := r.input(l.operands), "."
	if name == "am" || strings.Contains(diff, "diff --git ") {
		dir = r.top()
	}
	strip, _ := strconv.Atoi(cmp.Or(l.last("-p", ""), "1"))
	r.applyDiff(diff, r.under(dir, l.last("--directory", ".")), strip, true)
}
