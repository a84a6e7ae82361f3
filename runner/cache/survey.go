package cache

import (
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"turngate/checks"
	"turngate/checks/checkout"
	"turngate/runner/tree"
)

// A Survey is a checkout at one moment. It is safe for concurrent use.
type Survey struct {
	Tree *tree.Snapshot
	top  string
	// Home is where programs, installed dependencies and ignored settings are looked up:
	// the user's checkout, also when the tree is a copy of it.
	Home string

	mu      sync.Mutex
	folders map[string][]fact
}

// NewSurvey fingerprints a checkout. It fails outside git.
func NewSurvey(ctx context.Context, c checkout.Checkout) (*Survey, error) {
	snapshot, err := tree.Scan(ctx, c)
	if err != nil {
		return nil, err
	}
	return SurveyOf(snapshot, c.Top, c.Top), nil
}

// SurveyOf wraps a snapshot that has just been taken of top.
func SurveyOf(snapshot *tree.Snapshot, top, home string) *Survey {
	return &Survey{Tree: snapshot, top: top, Home: home, folders: map[string][]fact{}}
}

// A fact is one thing that a check depends on beside its own files.
type fact struct {
	name  string
	sum   tree.Digest
	stamp tree.Stamp // tells a change that was taken back; zero where the snapshot has it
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
	if check.Glob.Empty() && check.Exclude.Empty() {
		sources.Files = s.Tree.ID()
	} else {
		sources.Files = s.Tree.Digest(check.Covers)
	}
	sources.Inputs = digest(Definition(check), beyond.ID(), sumOf(sources.facts), sumOf(arguments))
	return sources, nil
}

// Marks returns the mark of each check whose inputs can be read. A check reads what those that it needs
// have built, so their marks count among its files.
func (s *Survey) Marks(ctx context.Context, config checks.Config) map[string]Mark {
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
	for _, check := range config.On(checks.OnStop) {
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

// folderFacts covers a folder's manifests, and the markers of the dependencies that are installed in it.
func (s *Survey) folderFacts(dir string) []fact {
	s.mu.Lock()
	defer s.mu.Unlock()
	if facts, ok := s.folders[dir]; ok {
		return facts
	}
	var facts []fact
	names := listing(filepath.Join(s.top, dir))
	if s.Home != s.top {
		names = append(names, listing(filepath.Join(s.Home, dir))...)
		slices.Sort(names)
	}
	for _, name := range slices.Compact(names) {
		file := path.Join(dir, name)
		sum, listed := s.Tree.Sum(file)
		switch {
		case listed && isManifest(name):
			facts = append(facts, fact{name: file, sum: sum})
		case listed:
		case name == "node_modules":
			facts = append(facts, s.nodeFacts(file)...)
		case name == "vendor":
			facts = s.appendFile(facts, file+"/composer/installed.json")
			facts = s.appendFile(facts, file+"/modules.txt")
		case name == ".venv" || name == "venv" || name == "env" || name == ".env":
			facts = append(s.appendFile(facts, file), pythonFacts(file, filepath.Join(s.Home, file))...)
		case IsSetting(name):
			facts = s.appendFile(facts, file)
		}
	}
	s.folders[dir] = facts
	return facts
}

// Tools keep caches in node_modules under names that start with a dot, so those say nothing.
func (s *Survey) nodeFacts(modules string) []fact {
	packages := slices.DeleteFunc(listing(filepath.Join(s.Home, modules)), func(name string) bool { return name[0] == '.' })
	if len(packages) == 0 {
		return nil
	}
	facts := []fact{{name: modules, sum: sumOfNames(packages)}}
	for _, marker := range [...]string{".package-lock.json", ".modules.yaml", ".pnpm/lock.yaml", ".yarn-integrity", ".yarn-state.yml"} {
		facts = s.appendFile(facts, modules+"/"+marker)
	}
	return facts
}

// pythonFacts reads what a virtual environment holds from its folder names, which carry the versions.
func pythonFacts(name, venv string) []fact {
	sites := []string{filepath.Join(venv, "Lib", "site-packages")}
	for _, python := range listing(filepath.Join(venv, "lib")) {
		sites = append(sites, filepath.Join(venv, "lib", python, "site-packages"))
	}
	var installed []string
	for _, site := range sites {
		installed = append(installed, slices.DeleteFunc(listing(site), func(name string) bool { return name == "__pycache__" })...)
	}
	if len(installed) == 0 {
		return nil
	}
	return []fact{{name: name, sum: sumOfNames(installed)}}
}

// appendFile adds a file that the snapshot lacks. Secret managers serve .env as a pipe, which must not be opened.
func (s *Survey) appendFile(facts []fact, name string) []fact {
	full := filepath.Join(s.Home, name)
	if info, err := os.Stat(full); err != nil || !info.Mode().IsRegular() {
		return facts
	}
	f := fact{name: name}
	f.stamp, _ = tree.StampOf(full)
	hash := sha256.New()
	hash.Write([]byte("unlisted")) // a file that a copy lacks must not count as the file itself
	if file, err := os.Open(full); err == nil {
		_, _ = io.Copy(hash, file) // what cannot be read here cannot be read by the check either
		file.Close()
	}
	hash.Sum(f.sum[:0])
	return append(facts, f)
}

// listing returns a folder's sorted names, or none if it is no folder.
func listing(dir string) []string {
	entries, _ := os.ReadDir(dir)
	names := make([]string, len(entries))
	for i, entry := range entries {
		names[i] = entry.Name()
	}
	return names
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
