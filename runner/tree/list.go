package tree

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"turngate/checks/checkout"
	"turngate/checks/ecosystem"
)

// List returns what a scan's Files(nil) would, without a stat cache and without hashing the files.
// Outside git it returns every regular file that is not among dependencies, in a version control system's store
// or in a nested jj workspace.
func List(ctx context.Context, c checkout.Checkout) ([]string, error) {
	d := &disk{ctx: ctx, top: c.Top}
	at := cursor{top: c.Top}
	defer at.close()
	var entries table
	var err error
	if c.InGit() {
		w := walk{disk: d, checkout: c, old: &table{}, repositories: map[string]*repository{}, once: true}
		entries, err = w.run()
	} else {
		err = d.listPlain(&at, entry{fact: fact{doubted: true}}, &entries)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot list the files in %s: %w", c.Top, err)
	}
	return entries.files(nil), nil
}

func (d *disk) listPlain(c *cursor, dir entry, into *table) error {
	if err := d.ctx.Err(); err != nil {
		return err
	}
	children, err := d.list(c, &dir, &table{})
	isWorkspace := child(children, dir.path, ".jj") != nil && child(children, dir.path, ".git") == nil
	if dir.path != "" && (isWorkspace || slices.ContainsFunc(children, marksDependencies)) {
		return nil
	}
	for i := 0; i < len(children) && err == nil; i++ {
		switch e := children[i]; {
		case namesDependencies(e):
		case isFolder(e.path):
			err = d.listPlain(c, e, into)
		default:
			into.add(e)
		}
	}
	return err
}

// namesDependencies says whether the name alone tells that an entry holds nothing of the project's own.
func namesDependencies(e entry) bool {
	name := baseName(e.path)
	return name == ".git" || name == "node_modules" || ecosystem.IsVersionStore(name) || isPythonCache(e.path)
}

// isPythonCache knows the folders that Python's tools fill while they check. They never count unless they
// are tracked: some get a .gitignore of their own only when the tool ends, and some never do.
func isPythonCache(path string) bool {
	switch name := baseName(path); name {
	case "__pycache__", ".mypy_cache", ".pytest_cache", ".ruff_cache":
		return isFolder(path)
	default:
		return isFolder(path) && strings.HasPrefix(name, "pytest-cache-files-")
	}
}

// marksDependencies says whether an entry shows its folder to be a virtual environment or a tool's cache.
func marksDependencies(e entry) bool {
	name := baseName(e.path)
	return name == "pyvenv.cfg" || name == "conda-meta" || name == "CACHEDIR.TAG"
}
