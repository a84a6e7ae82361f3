package staged

import (
	"bufio"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
)

const (
	modeExecutable = "100755"
	modeSymlink    = "120000"
	modeSubmodule  = "160000"
	modeNone       = "000000"
)

// An entry is one path of an index or a commit.
type entry struct {
	mode, object, path string
	flag               marker
}

// A marker is the letter that git ls-files -v gives an entry. Lower case means assume-unchanged.
type marker byte

const (
	flagPlain  marker = 'H'
	flagSparse marker = 'S' // skip-worktree
)

func (m marker) skipsWorktree() bool { return m == flagSparse || m == 's' }

func (e entry) isRegular() bool { return strings.HasPrefix(e.mode, "100") }

// entries are in git's order, which is that of their paths' bytes.
type entries []entry

// parseEntries reads "FLAG MODE OBJECT STAGE\tPATH" from git ls-files -z -s -v,
// or "MODE TYPE OBJECT\tPATH" from git ls-tree -z.
func parseEntries(listing string) (entries, error) {
	list := make(entries, 0, strings.Count(listing, "\x00"))
	for record := range strings.SplitSeq(listing, "\x00") {
		if record == "" {
			continue
		}
		head, path, _ := strings.Cut(record, "\t")
		first, head, _ := strings.Cut(head, " ")
		second, head, _ := strings.Cut(head, " ")
		object, _, _ := strings.Cut(head, " ")
		e := entry{mode: first, object: object, path: path, flag: flagPlain}
		if len(first) == 1 {
			e.flag, e.mode = marker(first[0]), second
		}
		if len(e.mode) != len(modeNone) || object == "" || path == "" {
			return nil, fmt.Errorf("cannot read git's list of files at %q", record)
		}
		list = append(list, e)
	}
	return list, nil
}

// format is the inverse of parseEntries.
func (list entries) format() string {
	text := make([]byte, 0, 100*len(list))
	for _, e := range list {
		text = e.appendIndexInfo(append(text, byte(e.flag), ' '))
	}
	return string(text)
}

// appendIndexInfo adds a record for git update-index -z --index-info.
func (e entry) appendIndexInfo(text []byte) []byte {
	for _, part := range [...]string{e.mode, " ", e.object, " 0\t", e.path, "\x00"} {
		text = append(text, part...)
	}
	return text
}

// namesDigest changes with the paths, and with which of them are submodules.
func (list entries) namesDigest() []byte {
	hash := sha256.New()
	buffered := bufio.NewWriter(hash)
	for _, e := range list {
		_, _ = buffered.WriteString(e.path)
		if e.mode == modeSubmodule {
			_ = buffered.WriteByte('/')
		}
		_ = buffered.WriteByte(0)
	}
	_ = buffered.Flush()
	return hash.Sum(nil)
}

func (list entries) search(path string) (int, bool) {
	return slices.BinarySearchFunc(list, path, func(e entry, path string) int { return strings.Compare(e.path, path) })
}

func (list entries) find(path string) (entry, bool) {
	if i, found := list.search(path); found {
		return list[i], true
	}
	return entry{}, false
}

// since lists the entries that are new or different, and those of the older list whose path is gone.
func (list entries) since(older entries) (changed, removed entries) {
	for len(list) > 0 && len(older) > 0 {
		switch order := strings.Compare(list[0].path, older[0].path); {
		case order < 0:
			changed, list = append(changed, list[0]), list[1:]
		case order > 0:
			removed, older = append(removed, older[0]), older[1:]
		default:
			if list[0] != older[0] {
				changed = append(changed, list[0])
			}
			list, older = list[1:], older[1:]
		}
	}
	return append(changed, list...), append(removed, older...)
}
