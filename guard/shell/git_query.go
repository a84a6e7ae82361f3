package shell

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"turngate/guard/paths"
)

// readerOutput is the output of a git command that only reads.
func (r repository) readerOutput(name string, l commandLine) string {
	switch {
	case inList("describe symbolic-ref merge-base", name) || name == "branch" && l.has("--show-current"):
		return unknownName + "\n"
	case name == "status" && l.has("-s --short --porcelain"):
		return " M ./" + unknownName + "\n"
	case !inList("diff log show diff-tree diff-index diff-files", name) || !l.has("--name-only"):
		return unknown + "\n"
	}
	// Which files differ is not worked out; they lie under the paths that the command is limited to.
	names := []string{"./" + unknownName}
	if l.dashes >= 0 && l.dashes < len(l.operands) {
		names = slices.Clone(l.after(l.dashes))
		for i, spec := range names {
			switch r.kind(spec, true) {
			case paths.Dir:
				names[i] = paths.Join(spec, unknownName)
			case paths.Missing:
				names[i] = "./" + unknownName
			}
		}
	}
	return joinLines(names)
}

// revParse returns the output of "git rev-parse" for the options that print a folder. Anything else is a name that
// is not known, such as a hash.
func (r repository) revParse(l commandLine) string {
	top := r.top()
	if !known(top) {
		return unknown + "\n"
	}
	var lines []string
	for _, o := range l.options {
		switch o.name {
		case "--show-toplevel":
			lines = append(lines, top)
		case "--git-dir", "--absolute-git-dir":
			lines = append(lines, r.gitDir())
		case "--git-common-dir":
			lines = append(lines, r.commonDir())
		case "--git-path":
			// These are shared by all worktrees.
			if first, _, _ := strings.Cut(o.value, "/"); inList("hooks config info objects refs", first) {
				lines = append(lines, paths.Join(r.commonDir(), o.value))
			} else {
				lines = append(lines, paths.Join(r.gitDir(), o.value))
			}
		case "--show-cdup":
			lines = append(lines, paths.Join(r.Disk.Between(r.realPath("."), top), ""))
		case "--show-prefix":
			lines = append(lines, paths.Join(r.Disk.Between(top, r.realPath(".")), ""))
		case "--show-superproject-working-tree":
			lines = append(lines, unknown)
		}
	}
	return cmp.Or(joinLines(lines), unknownName+"\n")
}

// worktrees lists the tops of the repository's checkouts as git does, the main one first.
func (r repository) worktrees() []string {
	common := r.commonDir()
	if r.kind(common, true) != paths.Dir {
		return []string{unknown}
	}
	var linked []string
	_, dir := r.resolve(paths.Join(common, "worktrees"), true)
	for _, child := range dir.List() {
		if dotGit := r.followPathFile(common+"/worktrees/"+child.Name()+"/gitdir", ""); dotGit != "" {
			linked = append(linked, r.Disk.Parent(dotGit))
		}
	}
	slices.Sort(linked)
	return append([]string{strings.TrimSuffix(common, "/.git")}, linked...)
}

// listWorktrees returns the output of "git worktree list", with a made-up hash for each HEAD.
func (r repository) listWorktrees(l commandLine) string {
	var text strings.Builder
	for _, top := range r.worktrees() {
		branch := "HEAD"
		if known(top) {
			branch = cmp.Or(r.branchAt(r.gitDirOf(top)), branch)
		}
		if l.has("--porcelain") {
			text.WriteString("worktree " + top + "\nHEAD 0000000\nbranch refs/heads/" + branch + "\n\n")
		} else {
			text.WriteString(top + "  0000000 [" + branch + "]\n")
		}
	}
	return text.String()
}

// A pathspec is one of git's patterns: the folder that its matches lie under, and what they must match from there.
type pathspec struct{ base, pattern string }

// pathspecs reads operands, and returns with them a test for the entries that ":!" ones exclude.
func (r repository) pathspecs(operands []string) (specs []pathspec, excluded func(entry) bool) {
	var unwanted []string
	for _, operand := range operands {
		// Git calls the prefix of :(top,exclude)name or :/!name its magic.
		dir, magic := "", ""
		if rest, ok := strings.CutPrefix(operand, ":("); ok {
			magic, operand, _ = strings.Cut(rest, ")")
		} else if rest, ok := strings.CutPrefix(operand, ":"); ok {
			operand = strings.TrimLeft(rest, "/!^")
			magic = rest[:len(rest)-len(operand)]
		}
		top := r.top()
		fromTop := strings.Contains(magic, "/") || strings.Contains(magic, "top")
		// A --work-tree that does not hold the current folder also makes paths relative to its top.
		if fromTop || !r.Disk.Holds(top, r.realPath(".")) {
			dir = top
		}
		name := r.under(dir, cmp.Or(operand, "."))
		wild := strings.IndexAny(name, "*?[")
		switch {
		case strings.ContainsAny(magic, "!^") || strings.Contains(magic, "exclude"):
			unwanted = append(unwanted, r.Disk.Clean(r.under(r.realPath("."), name)))
		case wild < 0 || r.kind(name, false) != paths.Missing:
			specs = append(specs, pathspec{base: name})
		default:
			base, _ := path.Split(name[:wild])
			pattern := strings.ReplaceAll(name[len(base):], "**/", "*")
			specs = append(specs, pathspec{base: cmp.Or(base, "."), pattern: pattern})
		}
	}
	if len(specs) == 0 && len(unwanted) > 0 {
		specs = []pathspec{{base: "."}}
	}
	return specs, func(e entry) bool {
		return slices.ContainsFunc(unwanted, func(pattern string) bool { return r.match(pattern, e.path) })
	}
}

// covers says whether git would look at an entry under the pathspec's base.
func (r repository) covers(spec pathspec, e entry) bool {
	return !r.isCheckout(e) && (e.Kind == paths.Dir || spec.pattern == "" || r.match(spec.pattern, e.rel))
}

// tracked stands for the files that pathspecs match in the index, and that accepts lets through.
func (r repository) tracked(operands []string, accepts func(entry, *index) bool) string {
	specs, excluded := r.pathspecs(orDot(operands))
	files := r.index()
	var names []string
	for _, spec := range specs {
		if r.kind(spec.base, false) != paths.Dir {
			names = append(names, spec.base)
			continue
		}
		names = append(names, r.sampleFiles(spec.base, func(e entry) bool {
			return r.covers(spec, e) && !excluded(e) && (e.Kind == paths.Dir || accepts(e, files))
		})...)
	}
	return joinLines(names)
}

// listFiles returns the output of "git ls-files", where that is a plain list of names.
func (r repository) listFiles(l commandLine) string {
	if l.has("-s --stage -t -v -u --unmerged --eol --format") {
		return unknown + "\n"
	}
	return r.tracked(l.operands, func(e entry, files *index) bool {
		if l.has("-o --others") && !files.has(e) {
			return !l.has("--exclude-standard") || r.ignored(e) == l.has("-i --ignored")
		}
		if l.has("-m --modified") && files.differs(e) {
			return true
		}
		listsTracked := l.has("-c --cached") || !l.has("-o --others -m --modified -d --deleted")
		return listsTracked && files.has(e)
	})
}

// gitGrep returns the output of "git grep", where that is a list of files.
func (r repository) gitGrep(l commandLine) string {
	if !l.has("-l --files-with-matches --name-only") {
		return unknown + "\n"
	}
	patterns, specs := l.all("-e"), l.operands
	if len(patterns) == 0 {
		patterns, specs = []string{l.operand(0)}, l.after(1)
	}
	expr := r.grepExpr("grep", l, patterns)
	return r.tracked(specs, func(e entry, files *index) bool { return files.has(e) && r.mayMatch(e.Node, expr) })
}
