package cache

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
	"sync"

	"turngate/checks"
	"turngate/runner/tree"
)

// A Mark stands for what a check depends on by content. It is the same in any copy of the project.
type Mark struct {
	Files  tree.Digest // the files that it checks, and the configs and scripts that go with them
	Inputs tree.Digest // its definition, and the files that its inputs name
	Needs  tree.Digest // the marks of the checks that it needs, since it reads what they build
}

// Sources are what one check depends on in a Project.
type Sources struct {
	Mark
	check   checks.Check
	project *Project
	needs   []*Sources
	inputs  *tree.Snapshot

	// Scope and outside read the check's scripts, which a check of every file can do without at a prompt.
	Scope   func() *Scope
	outside func() outside
}

// Sources gathers what a check depends on.
func (p *Project) Sources(ctx context.Context, check checks.Check) (*Sources, error) {
	return p.sources.get(check.Name, func() (*Sources, error) {
		inputs, err := p.Tree.ScanMatching(ctx, check.Inputs)
		if err != nil {
			return nil, fmt.Errorf("reading the inputs of %s: %w", check.Name, err)
		}
		s := &Sources{check: check, project: p, inputs: inputs}
		s.Scope = sync.OnceValue(func() *Scope { return p.scopeOf(check) })
		s.outside = sync.OnceValue(func() outside { return cmp.Or(p.earlier, p).outsideOf(check) })
		for _, name := range check.Needs {
			needed, _ := p.Config.Check(name) // validated when the config was read
			need, err := p.Sources(ctx, needed)
			if err != nil {
				return nil, err
			}
			s.needs = append(s.needs, need)
			s.Needs = digest(s.Needs, need.Files, need.Inputs, need.Needs)
		}
		s.Files = s.filesDigest()
		s.Inputs = digest(Definition(check), inputs.ID())
		return s, nil
	})
}

// Reads picks, from the paths in a journal, those that could change the verdict of the check or of one that it needs.
func (s *Sources) Reads(paths []string) []string {
	if len(paths) == 0 {
		return nil
	}
	all := s.withNeeds()
	return slices.DeleteFunc(slices.Clone(paths), func(name string) bool {
		return !slices.ContainsFunc(all, func(one *Sources) bool { return one.reads(name) })
	})
}

func (s *Sources) reads(name string) bool {
	if IsOutside(name) {
		return s.outside().holds(name)
	}
	return s.Scope().readsIgnored(name)
}

// ConcernsAny says whether a change to one of the project's files could change the verdict of the check or of one
// that it needs.
func (s *Sources) ConcernsAny(files []string) bool {
	return slices.ContainsFunc(s.withNeeds(), func(one *Sources) bool { return one.Scope().ConcernsAny(files) })
}

// IsCacheable is false if the check, or one that it needs, depends on what no key can hold.
func (s *Sources) IsCacheable() bool {
	return !slices.ContainsFunc(s.withNeeds(), func(one *Sources) bool { return !one.check.Cache })
}

// MentionsGit says that the check's command or one of its scripts names git.
func (s *Sources) MentionsGit() bool { return s.outside().mentionsGit }

// withNeeds lists s and the sources of every check that it needs, however indirectly.
func (s *Sources) withNeeds() []*Sources {
	all := []*Sources{s}
	for i := 0; i < len(all); i++ {
		for _, need := range all[i].needs {
			if !slices.Contains(all, need) {
				all = append(all, need)
			}
		}
	}
	return all
}

// Disturbed names what was touched between two scans, even if it was changed back.
// A name that ends in a slash is a folder in which something came and went.
func (s *Sources) Disturbed(later *Sources) []string {
	names := s.project.Tree.Disturbed(later.project.Tree, func(file string) bool {
		return s.check.Covers(file) || s.Scope().isInput(file) && !s.Scope().mayBeOutput(file)
	})
	names = slices.DeleteFunc(names, func(name string) bool {
		folder, isFolder := strings.CutSuffix(name, "/")
		return isFolder && !mayCheckUnder(s.check, folder)
	})
	names = append(names, s.inputs.Disturbed(later.inputs, nil)...)
	slices.Sort(names)
	return slices.Compact(names)
}

// Definition is the same for two checks that would do the same thing.
func Definition(c checks.Check) tree.Digest {
	return sha256.Sum256(fmt.Appendf(nil, "%q %q %q %q %q %q %q %v %v",
		c.Run, c.Dir, c.Env, c.Glob.Lines(), c.Exclude.Lines(), c.Inputs.Lines(), c.Needs, c.FailOnOutput, c.Timeout))
}

// SumOfNames stands for a list of names.
func SumOfNames(names []string) tree.Digest {
	return sha256.Sum256([]byte(strings.Join(names, "\x00")))
}

func digest(parts ...tree.Digest) tree.Digest {
	var text []byte
	for _, part := range parts {
		text = append(text, part[:]...)
	}
	return sha256.Sum256(text)
}
