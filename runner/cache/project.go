package cache

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"sync"

	"github.com/sourcegraph/conc"

	"turngate/checks"
	"turngate/checks/checkout"
	"turngate/runner/journal"
	"turngate/runner/tree"
)

// A Place is where checks run, and with what.
type Place struct {
	// Checkout holds the files: the user's checkout, or a commit's copy of it.
	Checkout checkout.Checkout
	// Home is the user's checkout. Its ignored files, programs and git state count, in a copy too.
	Home   checkout.Checkout
	Config checks.Config
	// IndexFile is the index that is being committed. It is empty for the usual one.
	IndexFile string
	// Commit is what HEAD names for the checks, if that may not be Home's.
	Commit string
	// Environment gives the variables that a check gets in Home.
	Environment func(checks.Check) []string
}

func (p Place) isCopy() bool { return p.Checkout.Top != p.Home.Top }

// A Project is a Place at one moment. It works out each thing once, when first asked, and is safe for
// concurrent use.
type Project struct {
	Place
	Tree *tree.Snapshot

	sources    memo[*Sources]
	selections memo[tree.Digest]
	toolchains memo[[]tree.Root]
	outside    memo[outside]
	journal    memo[*journal.Journal]
	mentions   memo[bool]
	gitState   memo[tree.Digest]

	// earlier, unless nil, is a scan of the same files in the same run.
	earlier *Project
	// stamped, unless nil, is the first scan of the same copy in the same run.
	stamped *Project
}

// Scan fingerprints a place. It fails outside git.
func Scan(ctx context.Context, place Place) (*Project, error) {
	snapshot, err := tree.Scan(ctx, place.Checkout)
	if err != nil {
		return nil, err
	}
	return &Project{Place: place, Tree: snapshot}, nil
}

// Follow lets a new scan, before it is used, take from an earlier one of the same files what the checks read
// outside them. Otherwise each check's end would read every check's scripts again. A root that is missed so
// counts as a change when a later run finds it.
//
// A copy also keeps the first scan's journal, since it has the ignored files as they were then.
func (p *Project) Follow(earlier *Project) {
	if p.isCopy() {
		p.stamped = cmp.Or(earlier.stamped, earlier)
	}
	if p.Tree.ID() == earlier.Tree.ID() {
		p.earlier = cmp.Or(earlier.earlier, earlier)
	}
}

// Marks returns the mark of each check for Stop whose inputs can be read.
func (p *Project) Marks(ctx context.Context) map[string]Mark {
	due := p.Config.On(checks.OnStop)
	var workers conc.WaitGroup
	for _, check := range due {
		workers.Go(func() { _, _ = p.Sources(ctx, check) })
	}
	workers.Wait()
	marks := map[string]Mark{}
	for _, check := range due {
		if sources, err := p.Sources(ctx, check); err == nil {
			marks[check.Name] = sources.Mark
		}
	}
	return marks
}

// Journal stamps Home's ignored files and what the checks read outside it, once for all of them.
func (p *Project) Journal(ctx context.Context) (*journal.Journal, error) {
	if p.stamped != nil {
		return p.stamped.Journal(ctx)
	}
	return p.journal.get("", func() (*journal.Journal, error) {
		roots := p.outsideRoots(ctx)
		home, err := p.homeTree(ctx)
		if err != nil {
			return nil, err
		}
		return journal.Update(ctx, p.Home, home, roots)
	})
}

// outsideRoots lists what the cached checks read outside the checkout.
func (p *Project) outsideRoots(ctx context.Context) []tree.Root {
	if p.earlier == nil {
		return p.allOutside(ctx).roots
	}
	// A named file that appears during the run must be seen now, to be known for the checks' own output.
	before := p.earlier.allOutside(ctx)
	appeared := outside{paths: map[string]bool{}}
	for _, file := range before.missing {
		appeared.addNamed(p.Home.Top, file)
	}
	return slices.Concat(before.roots, appeared.roots)
}

// allOutside joins the roots and the missing files of the cached checks, each once.
func (p *Project) allOutside(ctx context.Context) outside {
	all, _ := p.outside.get("", func() (outside, error) {
		roots, missing := map[tree.Root]bool{}, map[string]bool{}
		for _, check := range p.Config.Checks {
			sources, err := p.Sources(ctx, check)
			if err != nil || !check.Cache {
				continue
			}
			for _, root := range sources.outside().roots {
				roots[root] = true
			}
			for _, file := range sources.outside().missing {
				missing[file] = true
			}
		}
		return outside{roots: slices.Collect(maps.Keys(roots)), missing: slices.Collect(maps.Keys(missing))}, nil
	})
	return all
}

// homeTree gives a scan that knows what Home ignores. Under a copy, what its files hold does not matter.
func (p *Project) homeTree(ctx context.Context) (*tree.Snapshot, error) {
	if !p.isCopy() {
		return p.Tree, nil
	}
	return tree.ScanTrusting(ctx, p.Home, func(string) bool { return true })
}

// A memo works out each of its values once. Its zero value is ready.
type memo[T any] struct {
	mu     sync.Mutex
	values map[string]func() (T, error)
}

func (m *memo[T]) get(key string, compute func() (T, error)) (T, error) {
	m.mu.Lock()
	if m.values == nil {
		m.values = map[string]func() (T, error){}
	}
	once := m.values[key]
	if once == nil {
		once = sync.OnceValues(compute)
		m.values[key] = once
	}
	m.mu.Unlock()
	return once()
}
