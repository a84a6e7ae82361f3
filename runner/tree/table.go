package tree

import (
	"crypto/sha256"
	"slices"
	"sort"
	"strings"
)

// A table holds entries, in the order of their paths if it is to be searched. The facts lie apart from
// the paths so that they can be used where they were loaded.
type table struct {
	paths []string
	facts []fact
}

func newTable(capacity int) table {
	return table{make([]string, 0, capacity), make([]fact, 0, capacity)}
}

func (t *table) add(e entry) {
	t.paths, t.facts = append(t.paths, e.path), append(t.facts, e.fact)
}

func (t *table) at(i int) entry { return entry{t.paths[i], t.facts[i]} }

// get returns an absent, unsorted and doubted entry for a path that is not in the table.
func (t *table) get(path string) entry {
	if i, ok := slices.BinarySearch(t.paths, path); ok {
		return t.at(i)
	}
	return entry{path, fact{role: unsorted, doubted: true}}
}

// children returns what a folder holds directly.
func (t *table) children(dir string) []entry {
	var buffer [64]int
	found := buffer[:0]
	i, _ := slices.BinarySearch(t.paths, dir)
	for i < len(t.paths) && strings.HasPrefix(t.paths[i], dir) {
		name := t.paths[i][len(dir):]
		slash := strings.IndexByte(name, '/')
		missingRoot := t.facts[i].is(root) && t.facts[i].kind == absent
		isDirect := slash < 0 || slash == len(name)-1
		if name != "" && name != "../" && isDirect && !missingRoot {
			found = append(found, i)
		}
		if slash < 0 {
			i++
			continue
		}
		inner, rest := t.paths[i][:len(dir)+slash+1], t.paths[i:]
		i += sort.Search(len(rest), func(j int) bool { return !strings.HasPrefix(rest[j], inner) })
	}
	children := make([]entry, len(found))
	for n, i := range found {
		children[n] = t.at(i)
	}
	return children
}

// files lists the project's own regular files. A tool that is given a symlink refuses it, replaces it, or
// writes through it to a file that it was not given.
func (t *table) files(keep func(string) bool) []string {
	var paths []string
	for i, path := range t.paths {
		f := &t.facts[i]
		regular := f.kind == file || f.kind == program
		if regular && !f.is(ignored|nested) && (keep == nil || keep(path)) {
			paths = append(paths, path)
		}
	}
	return paths
}

func (t *table) digest(keep func(string) bool) Digest {
	return t.hash(func(to []byte, path string, f *fact) []byte {
		if !f.counts() || keep != nil && !keep(path) {
			return to
		}
		mode := f.mode()
		return append(append(append(to, path...), 0, mode[0], mode[1]), f.sum[:]...)
	})
}

// hash digests what describe appends for each entry.
func (t *table) hash(describe func(to []byte, path string, f *fact) []byte) Digest {
	const batch = 8 << 10
	hash := sha256.New()
	var pending []byte
	for i, path := range t.paths {
		pending = describe(pending, path, &t.facts[i])
		if len(pending) > batch {
			hash.Write(pending)
			pending = pending[:0]
		}
	}
	hash.Write(pending)
	return Digest(hash.Sum(pending[:0]))
}

// pair visits every path of either table, with an absent fact for the one that lacks it.
func pair(a, b *table, visit func(path string, inA, inB *fact)) {
	var none fact
	for i, j := 0, 0; i < len(a.paths) || j < len(b.paths); {
		switch {
		case i < len(a.paths) && j < len(b.paths) && a.paths[i] == b.paths[j]:
			visit(a.paths[i], &a.facts[i], &b.facts[j])
			i, j = i+1, j+1
		case j == len(b.paths) || i < len(a.paths) && a.paths[i] < b.paths[j]:
			visit(a.paths[i], &a.facts[i], &none)
			i++
		default:
			visit(b.paths[j], &none, &b.facts[j])
			j++
		}
	}
}

func byPath(a, b entry) int { return strings.Compare(a.path, b.path) }

// child finds a file or a folder by its name among a folder's entries.
func child(children []entry, dir, name string) *entry {
	for i := range children {
		if strings.TrimSuffix(children[i].path[len(dir):], "/") == name {
			return &children[i]
		}
	}
	return nil
}

// digestOf keeps its parts apart with a byte that no path or variable holds.
func digestOf(parts ...string) Digest { return sha256.Sum256([]byte(strings.Join(parts, "\x00"))) }
