package tree

import (
	"os"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"turngate/checks/fspath"
)

// Respell returns git's names of files as the disk spells them. The two can differ where the file system
// ignores case or normalises Unicode: after "mv Components components", git keeps the old name.
//
// existing is a sorted list of files, as from Files. A name that is in it costs no system call, and one that
// leads to no file stays as it is.
func Respell(top string, names, existing []string) []string {
	s := speller{top: top, listings: map[string][]string{}}
	respelled := slices.Clone(names)
	for i, name := range names {
		if _, found := slices.BinarySearch(existing, name); found {
			continue
		}
		if fspath.Lexists(absolute(top, name)) {
			respelled[i] = s.spell(name)
		}
	}
	return respelled
}

// A speller looks names up in their folders, each of which it lists once.
type speller struct {
	top      string
	listings map[string][]string
}

func (s speller) spell(file string) string {
	spelled := ""
	for name := range strings.SplitSeq(file, "/") {
		spelled = path.Join(spelled, listedAs(absolute(s.top, spelled), name, s.list(spelled)))
	}
	return spelled
}

func (s speller) list(dir string) []string {
	names, known := s.listings[dir]
	if !known {
		entries, _ := os.ReadDir(absolute(s.top, dir)) // without a listing, git's spelling stands
		for _, entry := range entries {
			names = append(names, entry.Name())
		}
		s.listings[dir] = names
	}
	return names
}

// listedAs returns the name in a folder's sorted listing to which the file system takes a given name.
// It returns the given one if that is listed, or leads nowhere.
func listedAs(dir, name string, listing []string) string {
	if _, listed := slices.BinarySearch(listing, name); listed {
		return name
	}
	reached, err := os.Lstat(dir + "/" + name)
	if err != nil {
		return name
	}
	// A name that opens a file and is not listed is another spelling of one that is.
	if i := slices.IndexFunc(listing, func(other string) bool { return strings.EqualFold(other, name) }); i >= 0 {
		return listing[i]
	}
	// Unicode's normal forms take large tables, so the files are compared in place of their names.
	alike := name
	for _, other := range listing {
		if isASCII(other) {
			continue
		}
		info, err := os.Lstat(dir + "/" + other)
		switch {
		case err != nil:
		case os.SameFile(info, reached):
			return other
		case info.Mode() == reached.Mode() && info.Size() == reached.Size() && info.ModTime().Equal(reached.ModTime()):
			// Some file systems give each spelling of a name its own inode number.
			if alike == name || sharedLetters(other, name) > sharedLetters(alike, name) {
				alike = other
			}
		}
	}
	return alike
}

func isASCII(name string) bool {
	return !strings.ContainsFunc(name, func(r rune) bool { return r >= utf8.RuneSelf })
}

// sharedLetters counts the bytes that two names have in common at their starts and at their ends.
func sharedLetters(a, b string) int {
	shorter := min(len(a), len(b))
	start, end := 0, 0
	for start < shorter && a[start] == b[start] {
		start++
	}
	for start+end < shorter && a[len(a)-1-end] == b[len(b)-1-end] {
		end++
	}
	return start + end
}

// respellTracked gives the tracked names that lie in a folder, and the folders above it, the disk's spelling.
// Otherwise a tracked file would pass for an untracked one, and could be taken for ignored.
func (n *node) respellTracked(top string) {
	r := n.repository
	if n.respelled {
		return
	}
	n.respelled = true
	if n.path != r.dir {
		n.parent.respellTracked(top)
	}
	listing := make([]string, len(n.children))
	for i, e := range n.children {
		listing[i] = baseName(e.path)
	}
	slices.Sort(listing)

	dir := n.path[len(r.dir):]
	var name, listed string
	changed := false
	first, _ := slices.BinarySearch(r.tracked, dir)
	for i := first; i < len(r.tracked) && strings.HasPrefix(r.tracked[i], dir); i++ {
		tracked := r.tracked[i]
		if next, _, _ := strings.Cut(tracked[len(dir):], "/"); next != name {
			name, listed = next, listedAs(absolute(top, n.path), next, listing)
		}
		if listed != name {
			r.tracked[i], changed = dir+listed+tracked[len(dir)+len(name):], true
			r.submodules[r.tracked[i]] = r.submodules[tracked]
		}
	}
	if changed {
		slices.Sort(r.tracked)
	}
}
