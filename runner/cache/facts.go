package cache

import (
	"crypto/sha256"
	"io"
	"os"
	"path"
	"path/filepath"
	"slices"

	"turngate/runner/tree"
)

// A fact is one thing that a check depends on beside its own files.
type fact struct {
	name  string
	sum   tree.Digest
	stamp tree.Stamp // tells a change that was taken back; zero where the snapshot has it
}

// folderFacts covers a folder's manifests, and the markers of the dependencies that are installed in it.
func (s *Survey) folderFacts(dir string) []fact {
	s.mu.Lock()
	defer s.mu.Unlock()
	if facts, ok := s.folders[dir]; ok {
		return facts
	}
	var facts []fact
	names := listing(filepath.Join(s.checkout.Top, dir))
	if s.Home != s.checkout.Top {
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
			facts = appendFile(facts, s.Home, file+"/composer/installed.json")
			facts = appendFile(facts, s.Home, file+"/modules.txt")
		case name == ".venv" || name == "venv" || name == "env" || name == ".env":
			facts = append(appendFile(facts, s.checkout.Top, file), pythonFacts(file, filepath.Join(s.Home, file))...)
		case IsSetting(name):
			// The one that the check reads: a copy lacks a setting that is merely untracked.
			facts = appendFile(facts, s.checkout.Top, file)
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
		facts = appendFile(facts, s.Home, modules+"/"+marker)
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
func appendFile(facts []fact, top, name string) []fact {
	full := filepath.Join(top, name)
	if info, err := os.Stat(full); err != nil || !info.Mode().IsRegular() {
		return facts
	}
	f := fact{name: name}
	f.stamp, _ = tree.StampOf(full)
	hash := sha256.New()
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
