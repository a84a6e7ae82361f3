// Package worktree keeps checks on the code of the checkout in which they run.
//
// A route is a way by which a check could load another checkout's code: a parent's node_modules, an editable
// install, a variable. The package finds the routes of a linked worktree, of the main checkout and of the commit's
// copy, and corrects them through the environment. It writes in no working tree.
//
// Just before a check's command starts, ask PlaceOf(checkout, workplace).Routes. If the check does not pass, ask
// Missing.
package worktree

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"turngate/checks/checkout"
)

// A Place is the folder in which checks run, among the other checkouts of its repository.
type Place struct {
	user   checkout.Checkout
	here   checkout.Checkout // user, or its copy
	others []string          // the tops of all checkouts but here
}

// PlaceOf describes a checkout. workplace is where its checks run: the checkout itself, or the commit's copy.
func PlaceOf(user, workplace checkout.Checkout) Place {
	p := Place{user: user, here: workplace}
	for _, other := range user.Worktrees() {
		if other.Top != workplace.Top {
			p.others = append(p.others, other.Top)
		}
	}
	return p
}

func (p Place) isCopy() bool { return p.here.Top != p.user.Top }

// own gives this place's counterpart of a path from the top of a checkout.
func (p Place) own(rel string) string { return under(p.here.Top, rel) }

// A Foreign is a path in another checkout.
type Foreign struct {
	Top string // that checkout's
	Rel string // the slash path from there
}

func (f Foreign) path() string { return under(f.Top, f.Rel) }

// foreign says which other checkout holds a path, as it is written or else with its links resolved.
func (p Place) foreign(absolute string) (Foreign, bool) {
	if !filepath.IsAbs(absolute) {
		return Foreign{}, false
	}
	holder := p.holder(absolute)
	if holder.Top == "" {
		holder = p.holder(resolve(absolute))
	}
	return holder, holder.Top != "" && holder.Top != p.here.Top
}

// mayBeNamedIn is a quick test of whether a text has a path in another checkout.
func (p Place) mayBeNamedIn(text string) bool {
	return slices.ContainsFunc(p.others, func(top string) bool { return strings.Contains(text, filepath.Base(top)) })
}

// leadsAway says which other checkout a path ends in, once its links are followed.
func (p Place) leadsAway(absolute string) (Foreign, bool) {
	holder := p.holder(resolve(absolute))
	return holder, holder.Top != "" && holder.Top != p.here.Top
}

// holder finds the innermost checkout around a path, since a worktree may lie inside the main checkout.
func (p Place) holder(absolute string) Foreign {
	var innermost Foreign
	for _, top := range slices.Concat(p.others, []string{p.here.Top}) {
		rel, inside := checkout.Within(top, absolute)
		if inside && len(top) > len(innermost.Top) {
			innermost = Foreign{Top: top, Rel: rel}
		}
	}
	return innermost
}

// isInstalled knows a path among packages that a package manager fetched, which are no checkout's code.
func (f Foreign) isInstalled() bool {
	dir := f.Top
	for part := range strings.SplitSeq(f.Rel, "/") {
		dir = filepath.Join(dir, part)
		if part == nodeModules || part == "site-packages" || isVirtualEnv(dir) {
			return true
		}
	}
	return false
}

func under(top, rel string) string { return filepath.Join(top, filepath.FromSlash(rel)) }

// from resolves a path that may be relative to a folder.
func from(dir, name string) string {
	if filepath.IsAbs(name) {
		return filepath.Clean(name)
	}
	return filepath.Join(dir, name)
}

// resolve follows links, and leaves a path that leads nowhere as it is.
func resolve(name string) string {
	if resolved, err := filepath.EvalSymlinks(name); err == nil {
		return resolved
	}
	return name
}

func exists(name string) bool {
	_, err := os.Stat(name)
	return err == nil
}

// readFolder takes what cannot be read for empty, as it is for a check too.
func readFolder(dir string) []os.DirEntry {
	entries, _ := os.ReadDir(dir)
	return entries
}

// matches is filepath.Glob below a folder whose own name is no pattern.
func matches(dir, pattern string) []string {
	found := []string{dir}
	for part := range strings.SplitSeq(pattern, "/") {
		var next []string
		for _, parent := range found {
			if !strings.ContainsAny(part, "*?[") {
				next = append(next, filepath.Join(parent, part))
				continue
			}
			for _, entry := range readFolder(parent) {
				if matched, _ := filepath.Match(part, entry.Name()); matched {
					next = append(next, filepath.Join(parent, entry.Name()))
				}
			}
		}
		found = next
	}
	return slices.DeleteFunc(found, func(name string) bool { return !exists(name) })
}

// readText gives a manifest or a script without its byte order mark, or "" if there is none.
func readText(name string) string {
	const largest = 4 << 20
	text, _ := checkout.ReadSmall(name, largest)
	return strings.TrimPrefix(text, "\ufeff")
}

// upwards lists a folder and all above it, nearest first.
func upwards(dir string) []string {
	dirs := []string{dir}
	for dir != filepath.Dir(dir) {
		dir = filepath.Dir(dir)
		dirs = append(dirs, dir)
	}
	return dirs
}

// nearest finds a name in a folder or above it, as tools find their manifests. It returns "" if there is none.
func nearest(dir, name string) string {
	for _, above := range upwards(dir) {
		if found := filepath.Join(above, name); exists(found) {
			return found
		}
	}
	return ""
}

// appendNew adds the items that a list does not have yet.
func appendNew(list []string, items ...string) []string {
	for _, item := range items {
		if !slices.Contains(list, item) {
			list = append(list, item)
		}
	}
	return list
}
