package guard

import (
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"

	"turngate/checks"
	"turngate/checks/checkout"
	"turngate/guard/shell"
)

// A neighbour is a checkout, other than the root, that holds a path of the call: a repository below the
// starting folder or in an added one, a nested clone, a submodule or a worktree.
//
// Its rules can only refuse more than the root's do, and only for what it holds. So the checks.toml of a
// stranger's clone can neither open a path nor stop work elsewhere.
type neighbour struct {
	checkout.Checkout
	top   string // Top with slashes
	rules *judge // nil until rulesOf is called
	// gated says that there is a gate to guard: a checks.toml, or an installation.
	gated bool
	// programs are those of the call that act in it, as in Effect.By.
	programs []string

	installed lazy[bool]
	followed  int // paths in it that a recursive command was followed to
}

func (n *neighbour) isInstalled() bool { return n.installed.get(n.Installed) }

// isDisposable says whether the checkout may be removed as a whole, whatever it protects: a worktree,
// a jj workspace, or a clone in which the user installed nothing.
func (n *neighbour) isDisposable() bool { return n.Linked() || !n.InGit() || !n.isInstalled() }

// neighboursOf lists the checkouts that hold a path, the innermost first. For a path in the root or in a
// temp folder, it looks no higher than that.
func (j *judge) neighboursOf(name string, isDir, inRoot bool) []*neighbour {
	// A linked worktree's own index lies in the main checkout's folder.
	if j.style.Holds(j.style.Slash(j.Root.CommonDir), name) {
		return nil
	}
	dir, end := name, j.top
	if !isDir && !j.style.Same(name, j.top) {
		dir = j.style.Parent(name)
	}
	if !inRoot {
		if temporary := j.temporaryDir(name); temporary != "" {
			end = j.style.Parent(temporary)
		}
	}
	var found []*neighbour
	for !j.style.Same(dir, end) {
		// A worktree is no part of the one in whose folder it lies.
		if n := j.neighbourAt(dir); n != nil && !slices.ContainsFunc(found, n.sameRepository) {
			found = append(found, n)
		}
		parent := j.style.Parent(dir)
		if parent == dir {
			break
		}
		dir = parent
	}
	return found
}

func (n *neighbour) sameRepository(other *neighbour) bool { return n.SameRepository(other.Checkout) }

// neighbourAt returns the checkout whose top is dir, or nil. It asks the disk once for each folder.
func (j *judge) neighbourAt(dir string) *neighbour {
	n, known := j.probed[dir]
	if known {
		return n
	}
	if c, ok := checkout.At(j.native(dir)); ok {
		n = &neighbour{Checkout: c, top: dir}
	}
	if j.probed == nil {
		j.probed = map[string]*neighbour{}
	}
	j.probed[dir] = n
	return n
}

// rulesOf returns a judge that has the neighbour as its root.
func (j *judge) rulesOf(n *neighbour) *judge {
	if n.rules != nil {
		return n.rules
	}
	rules, err := checks.GuardOf(n.Checkout)
	hasConfig := !errors.Is(err, fs.ErrNotExist)
	n.gated = hasConfig || n.isInstalled()

	policy := j.Policy
	policy.Root, policy.Rules, policy.Broken = n.Checkout, checks.Guard{}, nil
	policy.IgnoresCase = func() bool { return j.style.Fold }
	policy.Places = j.clientPlaces
	if err == nil {
		policy.Rules = checks.Guard{Rules: rules.Rules, NoVerify: rules.NoVerify}
		// The root's rules speak for its own main checkout, and a stranger's clone has no worktrees to go to.
		policy.Rules.ReadOnlyMain = rules.ReadOnlyMain && !n.SameRepository(j.Root) && n.isInstalled()
	} else if hasConfig && n.isInstalled() { // a stranger's file of that name may be another tool's
		policy.Broken = err
	}
	n.rules = newJudge(Call{Action: j.Action, Command: j.Command, Cwd: j.Cwd}, policy)
	n.rules.isNeighbour, n.rules.added = true, j.added
	n.rules.detectCase()
	return n.rules
}

// locateIn gives the place of a path as a session in the neighbour would see it.
func (j *judge) locateIn(n *neighbour, name string) location {
	rel, _ := j.style.Rel(n.top, name)
	return location{zone: root, top: n.top, rel: rel}
}

// concerned lists the neighbours that have a say in an effect.
func (j *judge) concerned(e shell.Effect, at location) []*neighbour {
	var concerned []*neighbour
	for _, n := range at.neighbours {
		inside := j.locateIn(n, e.Path)
		if j.removesWhole(e, inside) && n.isDisposable() {
			continue
		}
		// The client's plan or memory folder may lie in a checkout, such as the main one.
		if at.inRoot() || j.isOpenedWork(e, at) || !j.isScratch(e.Path, inside) {
			concerned = append(concerned, n)
		}
	}
	return concerned
}

// consult applies a neighbour's rules to an effect, and returns their ruling.
func (j *judge) consult(n *neighbour, e shell.Effect) Ruling {
	if !slices.Contains(n.programs, e.By) {
		n.programs = append(n.programs, e.By)
	}
	if !slices.Contains(j.consulted, n) {
		j.consulted = append(j.consulted, n)
	}
	rules, at := j.rulesOf(n), j.locateIn(n, e.Path)
	ruling := rules.decide(e, at)
	ofGate := ruling.Rule == RuleGate || ruling.Rule == RuleNoVerify
	if ofGate && !n.gated || ruling.Rule == RuleInstructions {
		return Ruling{}
	}
	j.record(ruling, func() string { return rules.reason(e, at, ruling) })
	return ruling
}

// applyNeighboursCommands compares the commands that act in a neighbour with its rules. It reads the
// command line again, since the first reading is what showed which neighbours matter.
func (j *judge) applyNeighboursCommands() {
	denying := slices.DeleteFunc(slices.Clone(j.consulted), func(n *neighbour) bool { return n.rules.watch() == nil })
	if len(denying) == 0 || j.Action != RunsShell {
		return
	}
	shell.Analyse(j.Command, j.env(j.Cwd, func(command []string) {
		for _, n := range denying {
			if n.isPlaceOf(command) {
				j.applyCommandRules(n.rules, command)
			}
		}
	}))
}

// isPlaceOf says whether a command is, or wraps, one of the programs that act in the neighbour.
func (n *neighbour) isPlaceOf(command []string) bool {
	lacks := func(word string) bool {
		return !slices.ContainsFunc(command, func(arg string) bool { return path.Base(arg) == path.Base(word) })
	}
	return slices.ContainsFunc(n.programs, func(program string) bool {
		return program != "" && !slices.ContainsFunc(strings.Fields(program), lacks)
	})
}
