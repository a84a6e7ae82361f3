package git

import (
	"bufio"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"turngate/checks/checkout"
)

// A Trace is a file to which every git that a command starts, however indirectly, reports its repository.
type Trace struct {
	file string
}

// NewTrace names the file, and makes its folder. Git makes the file, so a command that starts none leaves nothing.
func NewTrace(file string) Trace {
	_ = os.MkdirAll(filepath.Dir(file), 0o700) // where that fails, no pass can be kept either
	return Trace{file: file}
}

// Env lists the variables that make git report.
func (t Trace) Env() []string {
	return []string{"GIT_TRACE2_EVENT=" + t.file, "GIT_TRACE2_EVENT_BRIEF=1", "GIT_TRACE2_EVENT_NESTING=1"}
}

// IsTraceVariable says whether a variable belongs to a trace, which is new for every command.
func IsTraceVariable(name string) bool {
	return strings.HasPrefix(name, "GIT_TRACE2_EVENT") || strings.HasPrefix(name, "GIT_TRACE2_PARENT_")
}

// A traceEvent is one line of git's trace2 format.
type traceEvent struct {
	Event    string   `json:"event"`
	Process  string   `json:"sid"`
	Argv     []string `json:"argv"`
	Worktree string   `json:"worktree"`
}

// Finish removes the file. It says whether git was started at all, and whether on one of the checkouts.
func (t Trace) Finish(checkouts ...checkout.Checkout) (started, onCheckout bool) {
	file, err := os.Open(t.file)
	if err != nil {
		return false, false
	}
	defer os.Remove(t.file)
	defer file.Close()
	var places []string
	for _, c := range checkouts {
		places = append(places, c.Top, c.GitDir, c.CommonDir, c.Main().Top)
	}
	return true, readTrace(bufio.NewScanner(file), places)
}

// readTrace says whether a git in a trace read a repository at one of the places. In doubt it did.
func readTrace(lines *bufio.Scanner, places []string) bool {
	isPlace := func(path string) bool {
		path = filepath.Clean(strings.TrimPrefix(path, "--git-dir="))
		return slices.ContainsFunc(places, func(place string) bool { return strings.EqualFold(place, path) })
	}
	harmless := map[string]bool{}
	lines.Buffer(nil, 4<<20)
	for lines.Scan() {
		line := lines.Text()
		if !strings.HasPrefix(line, `{"event":"start"`) && !strings.HasPrefix(line, `{"event":"def_repo"`) {
			continue
		}
		var event traceEvent
		switch {
		case json.Unmarshal(lines.Bytes(), &event) != nil:
			return true
		case event.Event == "start" && readsNoState(event.Argv):
			harmless[event.Process] = true
		case slices.ContainsFunc(event.Argv, isPlace): // as when it is cloned
			return true
		case event.Worktree != "" && isPlace(event.Worktree) && !harmless[event.Process]:
			return true
		}
	}
	return lines.Err() != nil
}

// readsNoState knows the commands with which scripts find the top, and tests set up a home of their own.
func readsNoState(argv []string) bool {
	switch strings.Join(argv[min(1, len(argv)):], " ") {
	case "rev-parse --show-toplevel", "rev-parse --show-cdup", "rev-parse --show-prefix",
		"rev-parse --is-inside-work-tree":
		return true
	}
	return len(argv) > 2 && argv[1] == "config" && argv[2] == "--global"
}
