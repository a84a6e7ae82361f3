package tree

import (
	"maps"
	"slices"

	"turngate/checks/checkout"
	"turngate/checks/ecosystem"
)

// A walk lists a checkout as git would. It reads the names itself and asks git for a verdict on each one
// that has none yet, so that no name can fall between git's reading of a folder and the folder's stamp.
type walk struct {
	*disk
	checkout     checkout.Checkout
	environment  Digest
	old          *table
	repositories map[string]*repository // by folder
	questions    []question
	asked        map[*node]bool // folders whose .gitignore git may have read
	size         int
	private      []string // as privateFolders gives them
	once         bool     // the verdicts will not be stored, so what they rest on does not matter
}

// A node is a folder that is not ignored.
type node struct {
	*entry
	parent     *node
	repository *repository
	trusted    bool // the roles that old gives its children still hold
	children   []entry
	inner      []*node
	respelled  bool // the repository's tracked names in this folder are spelled as on disk
}

// A question is an untracked name that git has yet to judge.
type question struct {
	*entry
	in *node
}

// errRulesMoved means that git's answers may not belong to the rules that were stamped.
type errRulesMoved struct{}

func (errRulesMoved) Error() string { return "git's index or ignore rules keep changing" }

// run returns the entries, of which the doubted ones still have to be examined.
func (w *walk) run() (table, error) {
	w.private = privateFolders(w.checkout)
	first := w.old.get("")
	top := &node{entry: &first, trusted: !first.is(unsorted)}
	top.role = 0
	for level := []*node{top}; len(level) > 0; {
		err := w.each(len(level), 32, func(c *cursor, i int) (err error) {
			n := level[i]
			n.children, err = w.list(c, n.entry, w.old)
			if err == nil {
				err = w.readIgnoreFile(c, n)
			}
			return err
		})
		var next []*node
		for i := 0; i < len(level) && err == nil; i++ {
			err = w.sort(level[i])
			next = append(next, level[i].inner...)
		}
		// Questions wait until all else is done, so that few git processes answer them all.
		if err == nil && len(next) == 0 {
			next, err = w.ask()
		}
		if err != nil {
			return table{}, err
		}
		level = next
	}
	maps.DeleteFunc(w.repositories, func(_ string, r *repository) bool { return !r.met })
	entries := newTable(w.size + 1)
	top.flatten(&entries)
	return entries, nil
}

// privateFolders lists git's and turngate's own folders, if they lie in the checkout. They do in one that
// keeps a home folder's dotfiles, and no ignore rule need name them.
func privateFolders(c checkout.Checkout) []string {
	var folders []string
	for _, dir := range []string{c.CommonDir, checkout.CacheDir()} {
		if rel, inside := checkout.Within(c.Top, dir); inside {
			folders = append(folders, rel+"/")
		}
	}
	return folders
}

// readIgnoreFile comes before any question about the folder, and withdraws trust if the rules changed.
func (w *walk) readIgnoreFile(c *cursor, n *node) error {
	var before, after fact
	if e := child(n.children, n.path, ".gitignore"); e != nil && !isFolder(e.path) {
		e.assign(e.role | watched)
		if !e.doubted {
			return nil
		}
		if err := w.examine(c, e.path, &e.fact); err != nil {
			return err
		}
		after = e.fact
	}
	before = w.old.get(n.path + ".gitignore").fact
	n.trusted = n.trusted && before.sum == after.sum
	return nil
}

// sort gives a role to each of a folder's children, or leaves a question about it.
func (w *walk) sort(n *node) error {
	w.size += len(n.children)
	if err := w.findRepository(n); err != nil {
		return err
	}
	for i := range n.children {
		e := &n.children[i]
		switch {
		case n.is(transit) || baseName(e.path) == ".git" || slices.Contains(w.private, e.path):
			n.decide(e, ignored)
		case n.trusted && !e.is(unsorted):
			n.decide(e, e.role)
		default:
			r, tracked, err := w.tracks(n, e.path)
			if err != nil {
				return err
			}
			switch {
			case tracked:
				n.decide(e, r)
			case isPythonCache(e.path) || ecosystem.IsVersionStore(baseName(e.path)):
				n.decide(e, ignored)
			default:
				w.questions = append(w.questions, question{e, n})
			}
		}
	}
	return nil
}

// findRepository settles whose rules hold in a folder.
func (w *walk) findRepository(n *node) error {
	// A store gets here only if git tracks it, as a test's fixture. It counts, but is no tool's to rewrite.
	if n.is(submodule) || ecosystem.IsVersionStore(baseName(n.path)) {
		n.role |= nested
	}
	r := w.repositories[n.path]
	if n.parent != nil && child(n.children, n.path, ".git") == nil && child(n.children, n.path, ".jj") == nil {
		n.trusted = n.trusted && r == nil
		return nil
	}
	if r == nil || !r.sameRules {
		r = w.locate(n.path)
		w.repositories[n.path] = r
	}
	r.met = true
	n.trusted = n.trusted && r.unchanged()
	switch {
	case n.parent == nil:
	case r.Top == "" || n.is(holdsTracked):
		return nil
	case !r.InGit() || r.CommonDir == w.checkout.CommonDir: // a jj workspace, or another worktree
		n.role |= transit
		return nil
	default:
		n.role |= nested
	}
	n.repository = r
	if w.once {
		return nil
	}
	return r.findSources(w.disk)
}

// decide returns the child's node, if it is a folder to walk.
func (n *node) decide(e *entry, r role) *node {
	e.assign(r&^(nested|transit) | e.role&watched | n.role&nested)
	if !isFolder(e.path) || e.is(ignored) {
		return nil
	}
	inner := &node{entry: e, parent: n, repository: n.repository, trusted: n.trusted}
	n.inner = append(n.inner, inner)
	return inner
}

// ask puts the open questions to git, and returns the folders that turn out to need walking.
func (w *walk) ask() ([]*node, error) {
	paths := map[*repository][]string{}
	if w.asked == nil {
		w.asked = map[*node]bool{}
	}
	for _, q := range w.questions {
		paths[q.in.repository] = append(paths[q.in.repository], q.path)
		for n := q.in; n != nil && !w.asked[n]; n = n.parent {
			w.asked[n] = true
		}
	}
	isIgnored := map[string]bool{}
	for r, paths := range paths {
		if err := r.checkIgnore(w.ctx, paths, isIgnored); err != nil {
			return nil, err
		}
	}
	var next []*node
	for _, q := range w.questions {
		var r role
		if isIgnored[q.path] {
			r = ignored
		}
		if inner := q.in.decide(q.entry, r); inner != nil {
			next = append(next, inner)
		}
	}
	w.questions = nil
	return next, nil
}

// confirm makes sure that nothing which git read has moved since it was stamped. Otherwise a rule that
// was changed and changed back, as by a switch of branches, would leave a wrong verdict for good.
func (w *walk) confirm() error {
	var read []entry
	for n := range w.asked {
		if e := child(n.children, n.path, ".gitignore"); e == nil {
			read = append(read, entry{path: n.path + ".gitignore"})
		} else if e.is(watched) {
			read = append(read, *e)
		}
	}
	for _, r := range w.repositories {
		if r.consulted {
			read = append(read, r.sources...)
		}
	}
	return w.each(len(read), 256, func(c *cursor, i int) error {
		found, err := c.look(read[i].path, 0)
		if err == nil && found.kind != folder && !found.sameStamp(&read[i].fact) {
			return errRulesMoved{}
		}
		return err
	})
}

func (n *node) flatten(into *table) {
	into.add(*n.entry)
	slices.SortFunc(n.inner, func(a, b *node) int { return byPath(*a.entry, *b.entry) })
	inner := n.inner
	for i := range n.children {
		if len(inner) > 0 && inner[0].entry == &n.children[i] {
			inner[0].flatten(into)
			inner = inner[1:]
		} else {
			into.add(n.children[i])
		}
	}
}

// sources lays the repositories out for storing: each one's heading, then its sources.
func (w *walk) sources() table {
	var t table
	for _, dir := range slices.Sorted(maps.Keys(w.repositories)) {
		r := w.repositories[dir]
		t.add(entry{w.heading(r), fact{role: root, sum: r.names}})
		for _, source := range r.sources {
			t.add(source)
		}
	}
	return t
}
