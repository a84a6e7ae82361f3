package clients

import (
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"
)

// Marker is the program's name, by which its entries are known.
const Marker = "turngate"

// A Hook is one registered handler of turngate's.
type Hook struct {
	Event        string
	Matcher      string
	Group, Index int // its place in the event's list, and in that group
	Command      string
	Args         []string // nil if the command is for a shell
	Timeout      time.Duration
	JSON         gjson.Result
}

func isTurngate(program string) bool {
	return strings.TrimSuffix(path.Base(strings.ReplaceAll(program, `\`, "/")), ".exe") == Marker
}

// Program is the full path that the hook starts, or "" if it leaves the search to PATH or a shell.
func (h Hook) Program() string {
	program := h.Command
	if h.Args == nil {
		program, _ = FirstWord(strings.TrimPrefix(h.Command, powerShellStart))
	}
	if !filepath.IsAbs(program) {
		return ""
	}
	return filepath.Clean(program)
}

// SeesEveryTool says whether the client waits for this hook's answer whichever tool is called.
func (h Hook) SeesEveryTool() bool {
	matchesAll := slices.Contains([]string{"", everyTool, ".*"}, h.Matcher)
	return matchesAll && !h.JSON.Get("if").Exists() && !h.Async()
}

// Async says that the client does not wait for the hook's answer.
func (h Hook) Async() bool { return h.JSON.Get("async").Bool() || h.JSON.Get("asyncRewake").Bool() }

// backgroundFlag marks the second handler of a Stop.
const backgroundFlag = "--background"

// IsBackground says that this is that second handler, which finishes slow checks.
func (h Hook) IsBackground() bool {
	return slices.Contains(h.Args, backgroundFlag) || strings.Contains(h.Command, "hook "+backgroundFlag)
}
