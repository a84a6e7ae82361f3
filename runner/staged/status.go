package staged

import (
	"fmt"
	"strings"

	"turngate/runner/git"
)

// status is what git status says of HEAD, the index and the working tree. A folder's path ends in a slash.
type status struct {
	commit, branch string // either may be empty: before the first commit, or when HEAD is detached

	staged      []string // differ between HEAD and the index
	removed     []string // those of staged that the index lacks
	unstaged    []string // differ between the index and the working tree
	intentToAdd []string // by git add --intent-to-add: in the index, but not in the commit
	vanished    []string // those of unstaged that the working tree lacks
	conflicted  []string
	untracked   []string
	ignored     []string
}

// parseStatus reads git status --porcelain=v2 -z --branch --no-renames.
func parseStatus(out []byte) (status, error) {
	var s status
	for _, record := range git.Fields(out) {
		kind, rest, _ := strings.Cut(record, " ")
		fields := strings.SplitN(rest, " ", 8)
		switch {
		case kind == "#":
			s.readHeader(rest)
		case kind == "?":
			s.untracked = append(s.untracked, rest)
		case kind == "!":
			s.ignored = append(s.ignored, rest)
		case kind == "u" && strings.Count(rest, " ") >= 9:
			s.conflicted = append(s.conflicted, strings.SplitN(rest, " ", 10)[9])
		case kind == "1" && len(fields) == 8 && len(fields[0]) == 2:
			s.readChange(fields[0][0], fields[0][1], fields[7])
		default:
			return status{}, fmt.Errorf("cannot read git status at %q", record)
		}
	}
	return s, nil
}

func (s *status) readHeader(header string) {
	switch name, value, _ := strings.Cut(header, " "); {
	case name == "branch.oid" && value != "(initial)":
		s.commit = value
	case name == "branch.head" && value != "(detached)":
		s.branch = value
	}
}

func (s *status) readChange(inIndex, inTree byte, path string) {
	if inIndex != '.' {
		s.staged = append(s.staged, path)
	}
	if inIndex == 'D' {
		s.removed = append(s.removed, path)
	}
	switch inTree {
	case '.':
	case 'A':
		s.intentToAdd = append(s.intentToAdd, path)
	case 'D':
		s.vanished = append(s.vanished, path)
		fallthrough
	default:
		s.unstaged = append(s.unstaged, path)
	}
}
