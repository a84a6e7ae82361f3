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
	"path/filepath"
	"slices"
	"strings"

	"turngate/checks/checkout"
	"turngate/checks/ecosystem"
	"turngate/checks/fspath"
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
func (p Place) own(rel string) string { return fspath.Under(p.here.Top, rel) }

// A Foreign is a path in another checkout.
type Foreign struct {
	Top string // that checkout's
	Rel string // the slash path from there
}

func (f Foreign) path() string { return fspath.Under(f.Top, f.Rel) }

// foreign says which other checkout holds a path, as it is written or else with its links resolved.
func (p Place) foreign(absolute string) (Foreign, bool) {
	if !filepath.IsAbs(absolute) {
		return Foreign{}, false
	}
	holder := p.holder(absolute)
	if holder.Top == "" {
		holder = p.holder(fspath.Resolve(absolute))
	}
	return holder, holder.Top != "" && holder.Top != p.here.Top
}

// mayBeNamedIn is a quick test of whether a text has a path in another checkout.
func (p Place) mayBeNamedIn(text string) bool {
	return slices.ContainsFunc(p.others, func(top string) bool { return strings.Contains(text, filepath.Base(top)) })
}

// leadsAway says which other checkout a path ends in, once its links are followed.
func (p Place) leadsAway(absolute string) (Foreign, bool) {
	holder := p.holder(fspath.Resolve(absolute))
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
		if part == nodeModules || part == "site-packages" || ecosystem.IsVirtualEnv(dir) {
			return true
		}
	}
	return false
}
