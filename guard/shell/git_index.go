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
	top   string            // the folder that the paths start from
	files map[string]string // from a path to its entry's fixed part
}

// Offsets in the fixed part of an entry, for SHA-1 repositories. See gitformat-index(5).
const (
	entryMtime = 8 // seconds, then nanoseconds
	entrySize  = 36
	entryHash  = 40
	entryFlags = 60
	entryName  = 62
)

// The bits of an entry's flags.
const (
	flagNameLength  = 0x0fff
	flagStage       = 0x3000 // not zero for a file in conflict
	flagExtended    = 0x4000 // two more bytes of flags follow, as after "git add -N"
	flagAssumeValid = 0x8000
)

// index reads the checkout's index. It returns nil if there is none, or if it cannot be read.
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
	return &index{repository: r, top: r.top(), files: files}
}

// uint32At reads the big-endian number at an offset.
func uint32At(data string, at int) uint32 { return binary.BigEndian.Uint32([]byte(data[at : at+4])) }

// flagsOf returns the 16 bits of an entry's flags.
func flagsOf(entry string) uint32 { return uint32At(entry, entryFlags-2) & 0xffff }

// parseIndex reads versions 2 to 4. It gives up on a split or sparse index, whose list is not whole.
func parseIndex(data string) (files map[string]string, ok bool) {
	if len(data) < 12 || data[:4] != "DIRC" {
		return nil, false
	}
	version, count, rest := uint32At(data, 4), uint32At(data, 8), data[12:]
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
			// That number comes seven bits to a byte. The top bit says that another byte follows.
			drop := int(rest[start] & 0x7f)
			for ; rest[start]&0x80 != 0 && start+1 < len(rest) && drop <= len(name); start++ {
				drop = (drop+1)<<7 | int(rest[start+1]&0x7f)
			}
			prefix = name[:max(len(name)-drop, 0)]
			start++
		}
		suffix, _, _ := strings.Cut(rest[start:], "\x00")
		end := start + len(suffix) + 1
		if version != 4 { // entries are padded to a multiple of eight bytes
			end = (end + 7) &^ 7
		}
		name = prefix + suffix
		isMalformed := end > len(rest) || len(name) != int(flags&flagNameLength)
		isSparseFolder := strings.HasSuffix(name, "/")
		if isMalformed || isSparseFolder {
			return nil, false
		}
		files[name] = rest[:entryName]
		rest = rest[end:]
	}
	isSplit := strings.HasPrefix(rest, "link")
	return files, !isSplit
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
	// Size and time come first, since with CRLF conversion or a filter the hash of a clean file differs too.
	sameSize := uint32At(staged, entrySize) == uint32(info.Size())
	sameTime := uint32At(staged, entryMtime) == uint32(info.ModTime().Unix()) &&
		uint32At(staged, entryMtime+4) == uint32(info.ModTime().Nanosecond())
	if sameSize && sameTime {
		return false
	}
	text, ok := e.Read()
	x.spend(8, len(text))
	hash := sha1.Sum([]byte("blob " + strconv.Itoa(len(text)) + "\x00" + text))
	return ok && string(hash[:]) != staged[entryHash:entryFlags]
}

// ignored says whether git ignores an entry. It reads every ignore file except one that core.excludesFile names.
func (r repository) ignored(e entry) bool {
	top := r.top()
	for dir := e.path; dir != top && r.Disk.Holds(top, dir); {
		dir = r.Disk.Parent(dir)
		if r.ignoredBy(path.Join(dir, ".gitignore"), dir, e) {
			return true
		}
	}
	return r.ignoredBy(r.commonDir()+"/info/exclude", top, e) ||
		r.ignoredBy(r.value("HOME")+"/.config/git/ignore", top, e)
}

// ignoredBy says whether one ignore file, whose patterns start from dir, matches an entry.
func (r repository) ignoredBy(file, dir string, e entry) bool {
	text := r.gitFile(file)
	r.spend(strings.Count(text, "\n"), 0)
	patterns := checks.CompileGitignore(text)
	rel, _ := r.Disk.Rel(dir, e.path)
	isDir := e.Node != nil && e.Kind == paths.Dir
	return patterns.Match(rel) || isDir && patterns.MatchDir(rel)
}
