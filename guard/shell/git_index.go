package shell

import (
	"crypto/sha1"
	"encoding/binary"
	"path"
	"strconv"
	"strings"

	"turngate/checks"
	"turngate/guard/paths"
)

// An index is git's list of tracked files. Only the few commands that discard changes, or list
// files for another command, have it read. A nil one could not be read.
type index struct {
	repository
	top   string
	files map[string]string // from a path to its entry's fixed part
}

// The fixed part of an entry, for SHA-1 repositories.
const (
	entryMtime, entrySize, entryHash, entryFlags, entryName = 8, 36, 40, 60, 62

	flagStage, flagExtended, flagAssumeValid = 0x3000, 0x4000, 0x8000
)

func (r repository) index() *index {
	file := paths.Join(r.gitDir(), "index")
	if r.kind(file, true) != paths.File {
		return nil
	}
	_, node := r.resolve(file, true)
	data, _ := node.Read()
	r.spend(len(data)/256, len(data))
	files, ok := parseIndex(data)
	if !ok {
		return nil
	}
	return &index{r, r.top(), files}
}

func number(data string, at int) uint32 { return binary.BigEndian.Uint32([]byte(data[at : at+4])) }

func flagsOf(entry string) uint32 { return number(entry, entryFlags-2) & 0xffff }

// parseIndex reads versions 2 to 4. It gives up on a split or sparse index, whose list is not whole.
func parseIndex(data string) (files map[string]string, ok bool) {
	if len(data) < 12 || data[:4] != "DIRC" {
		return nil, false
	}
	version, count, rest := number(data, 4), number(data, 8), data[12:]
	files = map[string]string{}
	name := ""
	for range count {
		if len(rest) < entryName+3 {
			return nil, false
		}
		start, flags := entryName, flagsOf(rest)
		if flags&flagExtended != 0 {
			start += 2
		}
		prefix := ""
		if version == 4 { // each name starts with the one before, less so many bytes
			drop := int(rest[start] & 0x7f)
			for ; rest[start]&0x80 != 0 && start+1 < len(rest) && drop <= len(name); start++ {
				drop = (drop+1)<<7 | int(rest[start+1]&0x7f)
			}
			prefix, start = name[:max(len(name)-drop, 0)], start+1
		}
		suffix, _, _ := strings.Cut(rest[start:], "\x00")
		end := start + len(suffix) + 1
		if version != 4 {
			end = (end + 7) &^ 7
		}
		if name = prefix + suffix; end > len(rest) || len(name) != int(flags&0xfff) || strings.HasSuffix(name, "/") {
			return nil, false
		}
		files[name], rest = rest[:entryName], rest[end:]
	}
	return files, !strings.HasPrefix(rest, "link")
}

// has says whether a file may be tracked.
func (x *index) has(e entry) bool {
	if x == nil {
		return true
	}
	rel, _ := x.Disk.Rel(x.top, e.path)
	return x.files[rel] != ""
}

// differs says whether a tracked file is known to have changes that are not staged. One in conflict does not count.
func (x *index) differs(e entry) bool {
	if x == nil {
		return false
	}
	rel, _ := x.Disk.Rel(x.top, e.path)
	staged, info := x.files[rel], e.Info()
	if staged == "" || info == nil || flagsOf(staged)&(flagStage|flagExtended|flagAssumeValid) != 0 {
		return false
	}
	// The stamp comes first, since with CRLF conversion or a filter the hash of a clean file differs too.
	if number(staged, entrySize) == uint32(info.Size()) && number(staged, entryMtime) == uint32(info.ModTime().Unix()) &&
		number(staged, entryMtime+4) == uint32(info.ModTime().Nanosecond()) {
		return false
	}
	text, ok := e.Read()
	x.spend(8, len(text))
	hash := sha1.Sum([]byte("blob " + strconv.Itoa(len(text)) + "\x00" + text))
	return ok && string(hash[:]) != staged[entryHash:entryFlags]
}

// ignored reads the ignore files that bear on an entry, except one that core.excludesFile names.
func (r repository) ignored(e entry) bool {
	top := r.top()
	covers := func(file, dir string) bool {
		if r.kind(file, true) != paths.File {
			return false
		}
		_, node := r.resolve(file, true)
		text, _ := node.Read()
		var lines []string
		for _, row := range r.lines(text) {
			if row = strings.TrimSpace(row); row != "" && row[0] != '#' && !strings.Contains(row, `\`) {
				lines = append(lines, row)
			}
		}
		patterns, _ := checks.Compile(lines...) // matches nothing on an error
		rel, _ := r.Disk.Rel(dir, e.path)
		return patterns.Match(rel) || e.Node != nil && e.Kind == paths.Dir && patterns.MatchDir(rel)
	}
	for dir := e.path; dir != top && r.Disk.Holds(top, dir); {
		if dir = r.Disk.Parent(dir); covers(path.Join(dir, ".gitignore"), dir) {
			return true
		}
	}
	return covers(r.commonDir()+"/info/exclude", top) || covers(r.value("HOME")+"/.config/git/ignore", top)
}
