package staged

import (
	"cmp"
	"context"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"turngate/checks"
	"turngate/checks/checkout"
	"turngate/checks/ecosystem"
	"turngate/checks/fspath"
	"turngate/runner/git"
	"turngate/runner/tree"
)

// An edit is a file that differs from the commit, and may have gone into a build.
type edit struct {
	name   string
	object string // what is staged for it, if anything
	since  int64  // the earliest time at which it is known to have differed, in nanoseconds since 1970
}

// key stays the same while a file keeps differing from the same staged content.
func (e edit) key() string { return e.object + " " + e.name }

// edits are in order of time.
type edits []edit

// sourceOf names an edit that may have gone into a generated file, which was last written at the given time.
// Equal times count, as the clock ticks more slowly than a small build runs.
func (list edits) sourceOf(generated string, written int64) (string, bool) {
	for _, e := range list {
		if e.since > written {
			break
		}
		if ecosystem.MayBeBuiltFrom(generated, e.name) {
			return e.name, true
		}
	}
	return "", false
}

// lastWritten counts the change time too, since builds and their caches set the other as they like.
func lastWritten(stamp tree.Stamp) int64 { return max(stamp.Mtime, stamp.Ctime) }

// firstWritten is when a path got its content. For a deleted one, it is the last change to its folder.
func firstWritten(absolute string) int64 {
	info, err := os.Lstat(absolute)
	if err != nil {
		return firstWritten(filepath.Dir(absolute))
	}
	written := info.ModTime().UnixNano()
	if stamp, err := tree.StampOf(absolute); err == nil {
		written = min(written, stamp.Ctime) // its time may lie in the future
	}
	return written
}

// unstagedEdits lists the work that is not in the commit, and from which something could have been built
// up to the given time.
func (c *Copy) unstagedEdits(ctx context.Context, until int64) edits {
	list := slices.Concat(c.edited, c.untrackedSources(ctx, until))
	slices.SortFunc(list, func(a, b edit) int { return cmp.Compare(a.since, b.since) })
	return list
}

// editedFiles lists the tracked files with unstaged changes. earlier has the times that the last run found.
func (c *Copy) editedFiles(earlier map[string]int64) edits {
	x := c.index
	staged := setOf(x.staged)
	var list edits
	for _, name := range x.unstaged {
		e, _ := x.entries.find(name)
		if e.mode == modeSubmodule || ecosystem.IsProjectNote(name) && !staged[name] {
			continue
		}
		since := firstWritten(fspath.Under(x.user.Top, name))
		if staged[name] {
			// It may have been edited, built and edited again since git add wrote its object.
			object := filepath.Join(x.user.CommonDir, "objects", e.object[:2], e.object[2:])
			if added, err := tree.StampOf(object); err == nil {
				since = min(since, added.Mtime)
			}
		}
		found := edit{name: name, object: e.object, since: since}
		if then, known := earlier[found.key()]; known {
			found.since = min(since, then)
		}
		list = append(list, found)
	}
	for _, sub := range c.repositories[1:] {
		if sub.checkedOut != sub.commit {
			list = append(list, edit{name: sub.folder, since: firstWritten(filepath.Join(sub.source.GitDir, "HEAD"))})
		}
		for _, name := range sub.edited {
			list = append(list, edit{name: name, since: firstWritten(fspath.Under(x.user.Top, name))})
		}
	}
	return list
}

// untrackedSources lists the untracked files that a build could have found: by a pattern, as they lie among
// tracked files of their kind, or by their name, as a staged file holds it.
func (c *Copy) untrackedSources(ctx context.Context, until int64) edits {
	var sources edits
	byWord := map[string]edits{}
	for _, listed := range c.ignored.untracked {
		var kinds pathSet
		for _, name := range filesUnder(c.index.user.Top, listed) {
			found := edit{name: name, since: firstWritten(fspath.Under(c.index.user.Top, name))}
			if found.since > until {
				continue
			}
			if kinds == nil {
				kinds = c.index.entries.extensionsNear(path.Dir(strings.TrimSuffix(listed, "/")))
			}
			base, extension := path.Base(name), path.Ext(name)
			switch {
			case ecosystem.IsProjectNote(name), strings.Contains(base, "\n"):
			case kinds[extension]:
				sources = append(sources, found)
			case ecosystem.IsCode(base) && base != extension:
				module := strings.TrimSuffix(base, extension)
				if module == "index" || module == "__init__" || module == "mod" {
					module = path.Base(path.Dir(name))
				}
				byWord[module] = append(byWord[module], found)
			default:
				byWord[base] = append(byWord[base], found)
			}
		}
	}
	for word := range c.mentioned(ctx, slices.Collect(maps.Keys(byWord))) {
		sources = append(sources, byWord[word]...)
	}
	return sources
}

// filesUnder gives a file's own name, or the first files of a folder.
func filesUnder(top, listed string) []string {
	const enough = 500
	var names []string
	_ = filepath.WalkDir(fspath.Under(top, listed), func(absolute string, found fs.DirEntry, err error) error {
		name, _ := checkout.Within(top, absolute)
		switch {
		case len(names) == enough:
			return filepath.SkipAll
		case err != nil:
		case !found.IsDir():
			names = append(names, name)
		case ecosystem.IsLitter(name, true) || found.Name() == "node_modules" || isWorktreeOf(top, absolute):
			return filepath.SkipDir
		}
		return nil
	})
	return names
}

// extensionsNear gives the extensions of the files under a folder or, for the top, directly in it.
func (list entries) extensionsNear(dir string) pathSet {
	extensions := pathSet{}
	for _, e := range list {
		near := strings.HasPrefix(e.path, dir+"/") || dir == "." && !strings.Contains(e.path, "/")
		if near && !ecosystem.IsProjectNote(e.path) {
			extensions[path.Ext(e.path)] = true
		}
	}
	return extensions
}

// mentioned gives those of the words that a check's command or a staged file holds, rules for ignoring aside.
// If git cannot tell, it gives them all.
func (c *Copy) mentioned(ctx context.Context, words []string) pathSet {
	if len(words) == 0 {
		return nil
	}
	cmd := c.index.command(ctx, "grep", "--cached", "--no-color", "--no-line-number", "--no-column",
		"-I", "-h", "-o", "-w", "-F", "-f", "-", "--", ":(exclude)*.*ignore")
	cmd.Env = append(cmd.Env, "GIT_LITERAL_PATHSPECS=0")
	cmd.Stdin = strings.NewReader(strings.Join(words, "\n") + "\n")
	out, _, err := git.Search(cmd)
	if err != nil {
		return setOf(words)
	}
	found := setOf(strings.Split(string(out), "\n"))
	for _, word := range words {
		isInCommand := func(check checks.Check) bool { return strings.Contains(string(check.Run), word) }
		if slices.ContainsFunc(c.checks, isInCommand) {
			found[word] = true
		}
	}
	return found
}
