package shell

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"turngate/guard/paths"
)

// changeFiles runs the git commands that change files in the working tree by name.
func (r repository) changeFiles(name string, l line) {
	if name == "apply" && l.has("--stat --numstat --summary") && !l.has("--apply") {
		return
	}
	mends := l.has("--ours --theirs --merge --abort --continue --skip --quit") || name == "reset" && l.has("--hard")
	if name == "checkout-index" && l.has("--prefix") {
		r.writeUnder(r.under(r.top(), dirName(l.last("--prefix", "")+"x")))
		return
	}
	if list := l.all("--pathspec-from-file"); len(list) > 0 {
		l.dashes, l.operands = len(l.operands), slices.Concat(l.operands, r.lines(r.input(list)))
	}
	var source string
	var specs []string
	if among("checkout restore checkout-index", name) {
		source, specs = r.checkoutOperands(name, l)
	}
	// Taking files from git is one way to mend them, so there the files alone decide.
	r.change(mends || len(specs) > 0)
	rewrite := Effect{Op: Write, Mends: mends}
	// Where the content comes from the index or HEAD, only files with changes of their own can lose anything.
	edited := func(e entry, files *index) bool { return files.differs(e) }
	tracked := func(e entry, files *index) bool { return files.has(e) }
	switch name {
	case "checkout", "switch", "restore", "checkout-index":
		switch {
		case name == "restore" && l.has("-S --staged") && !l.has("-W --worktree"):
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
		for _, p := range r.placements("mv", line{operands: l.operands}) {
			r.move(p)
		}
	case "clean":
		r.clean(l)
	default:
		r.apply(name, l)
	}
}

// checkoutOperands tells the commit that files are taken from, which is empty for the index, from the files.
func (r repository) checkoutOperands(name string, l line) (source string, specs []string) {
	switch first := l.operand(0); {
	case name != "checkout":
		return l.last("-s --source", ""), l.operands
	case l.dashes >= 0:
		return strings.Join(l.beforeDashes(), ""), l.after(l.dashes)
	case l.has("-b -B --orphan --detach -t --track") || first == "":
		return "", nil
	case strings.ContainsAny(first, "*?") || first[0] == ':' || r.kind(first, false) != paths.Missing && !r.isBranch(first):
		return "", l.operands
	default:
		return first, l.after(1)
	}
}

// isBranch looks only at loose refs. A packed branch that shares a folder's name is taken for the folder.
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
	var files *index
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

func (r repository) clean(l line) {
	r.rewrite(Effect{Op: Remove}, orDot(l.operands), func(e entry, files *index) bool {
		kept := slices.ContainsFunc(l.all("-e --exclude"), func(pattern string) bool {
			return r.match("*/"+strings.Trim(pattern, "/"), e.path) || r.match("*/"+strings.Trim(pattern, "/")+"/*", e.path)
		})
		return files != nil && !files.has(e) && !kept && (l.has("-x") || r.ignored(e) == l.has("-X"))
	})
	// Forced twice, it also takes the checkouts that lie inside.
	if len(l.all("-f --force")) < 2 {
		return
	}
	for _, dir := range orDot(l.operands) {
		for _, top := range r.worktrees() {
			if rel, inside := r.Disk.Rel(r.realPath(dir), top); inside && rel != "" && (l.has("-x -X") || !r.ignored(entry{path: top + "/.git"})) {
				r.note(Effect{Op: Remove}, top, false)
			}
		}
	}
}

func (r repository) apply(name string, l line) {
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
