package cache

import (
	"context"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/sourcegraph/conc"

	"turngate/checks"
	"turngate/checks/checkout"
	"turngate/runner/tree"
)

// A Survey is a checkout at one moment. It is safe for concurrent use.
type Survey struct {
	Tree     *tree.Snapshot
	checkout checkout.Checkout
	// Home is where programs and installed dependencies are looked up:
	// the user's checkout, also when the tree is a copy of it.
	Home string

	mu      sync.Mutex
	folders map[string][]fact
	digests map[string]func() tree.Digest
}

// NewSurvey fingerprints a checkout. It fails outside git.
func NewSurvey(ctx context.Context, c checkout.Checkout) (*Survey, error) {
	snapshot, err := tree.Scan(ctx, c)
	if err != nil {
		return nil, err
	}
	return SurveyOf(snapshot, c, c.Top), nil
}

// SurveyOf wraps a snapshot that has just been taken of a checkout.
func SurveyOf(snapshot *tree.Snapshot, c checkout.Checkout, home string) *Survey {
	return &Survey{Tree: snapshot, checkout: c, Home: home, folders: map[string][]fact{}, digests: map[string]func() tree.Digest{}}
}

// A Mark stands for all that a check depends on in the project. It is the same in any copy of the project.
type Mark struct {
	Files  tree.Digest // the files that it checks
	Inputs tree.Digest // its definition, and everything else
}

// Sources are what one check depends on in a Survey.
type Sources struct {
	Mark
	check  checks.Check
	survey *Survey
	beyond *tree.Snapshot
	facts  []fact
}

// Sources gathers what a check depends on.
func (s *Survey) Sources(ctx context.Context, check checks.Check) (Sources, error) {
	beyond, err := s.Tree.Beyond(ctx, check.Inputs)
	if err != nil {
		return Sources{}, fmt.Errorf("reading the inputs of %s: %w", check.Name, err)
	}
	sources := Sources{check: check, survey: s, beyond: beyond}
	for _, dir := range folders(check) {
		sources.facts = append(sources.facts, s.folderFacts(dir)...)
	}
	// An argument may name what the check writes, so it counts in the key without being watched.
	var arguments []fact
	for _, word := range Words(check, nil) {
		file := word.projectPath(check)
		if sum, ok := s.Tree.Sum(file); ok && word.Role == Argument {
			arguments = append(arguments, fact{name: file, sum: sum})
		} else if ok {
			sources.facts = append(sources.facts, fact{name: file, sum: sum})
		}
	}
	sources.Files = s.filesDigest(check)
	sources.Inputs = digest(Definition(check), beyond.ID(), sumOf(sources.facts), sumOf(arguments))
	return sources, nil
}

// Marks returns the mark of each check whose inputs can be read. A check reads what those that it needs
// have built, so their marks count among its files.
func (s *Survey) Marks(ctx context.Context, config checks.Config) map[string]Mark {
	due := config.On(checks.OnStop)
	var slowPart conc.WaitGroup
	for _, check := range due {
		slowPart.Go(func() { s.filesDigest(check) })
	}
	slowPart.Wait()
	marks, tried := map[string]Mark{}, map[string]bool{}
	var mark func(check checks.Check) bool
	mark = func(check checks.Check) bool {
		if _, ok := marks[check.Name]; tried[check.Name] {
			return ok
		}
		tried[check.Name] = true
		sources, err := s.Sources(ctx, check)
		for _, name := range check.Needs {
			if need, _ := config.Check(name); !mark(need) {
				return false
			}
			sources.Files = digest(sources.Files, marks[name].Files, marks[name].Inputs)
		}
		if err == nil {
			marks[check.Name] = sources.Mark
		}
		return err == nil
	}
	for _, check := range due {
		mark(check)
	}
	return marks
}

// Disturbed names what was touched between two surveys, even if it was changed back.
func (s Sources) Disturbed(later Sources) []string {
	names := s.survey.Tree.Disturbed(later.survey.Tree, func(file string) bool {
		return s.check.Covers(file) || slices.ContainsFunc(s.facts, func(f fact) bool { return f.name == file })
	})
	names = slices.DeleteFunc(names, func(name string) bool {
		folder, isFolder := strings.CutSuffix(name, "/")
		return isFolder && (s.check.Exclude.MatchDir(folder) || !s.check.Glob.Empty() && !s.check.Glob.MayMatchUnder(folder))
	})
	names = append(names, s.beyond.Disturbed(later.beyond, nil)...)
	for _, f := range slices.Concat(s.facts, later.facts) {
		if !slices.Contains(s.facts, f) || !slices.Contains(later.facts, f) {
			names = append(names, f.name)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// Definition is the same for two checks that would do the same thing.
func Definition(c checks.Check) tree.Digest {
	return sha256.Sum256(fmt.Appendf(nil, "%q %q %q %q %q %q %q %v %v",
		c.Run, c.Dir, c.Env, c.Glob.Lines(), c.Exclude.Lines(), c.Inputs.Lines(), c.Needs, c.FailOnOutput, c.Timeout))
}

func sumOfNames(names []string) tree.Digest {
	return sha256.Sum256([]byte(strings.Join(names, "\x00")))
}

func sumOf(facts []fact) tree.Digest {
	var text []byte
	for _, f := range facts {
		text = append(append(append(text, f.name...), 0), f.sum[:]...)
	}
	return sha256.Sum256(text)
}

func digest(parts ...tree.Digest) tree.Digest {
	var text []byte
	for _, part := range parts {
		text = append(text, part[:]...)
	}
	return sha256.Sum256(text)
}
