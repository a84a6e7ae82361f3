package install

import (
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"turngate/hookio"
)

// A Hook is one registered handler of turngate's.
type Hook struct {
	Event        string
	Matcher      string
	Group, Index int
	Command      string
	Args         []string // nil if the command is for a shell
	Timeout      time.Duration
	JSON         gjson.Result
}

func newHook(client hookio.Client, event string, group, handler gjson.Result, groupIndex, index int) Hook {
	h := Hook{Event: event, Matcher: group.Get("matcher").Str, Group: groupIndex, Index: index, Command: handler.Get("command").Str, JSON: handler}
	if args := handler.Get("args"); client == hookio.Claude && args.IsArray() {
		h.Args = []string{}
		for _, arg := range args.Array() {
			h.Args = append(h.Args, arg.String())
		}
	}
	h.Timeout = 10 * time.Minute
	if client == hookio.Gemini {
		h.Timeout = time.Minute
	}
	if timeout := handler.Get("timeout"); timeout.Type == gjson.Number {
		h.Timeout = time.Duration(timeout.Num * float64(timeoutUnit(client)))
	}
	return h
}

// ownHandler recognises what install wrote, and a plain "turngate hook" that was written by hand.
// A command that does anything besides belongs to the user.
func ownHandler(handler gjson.Result) bool {
	if handler.Get("name").Str == marker || strings.HasPrefix(handler.Get("statusMessage").Str, marker+": ") {
		return true
	}
	command := handler.Get("command").Str
	if handler.Get("args").IsArray() {
		return isTurngate(command) && (handler.Get("args.0").Str == "hook" || !handler.Get("args.0").Exists())
	}
	program, rest := firstWord(command)
	words := strings.Fields(rest)
	return isTurngate(program) && len(words) > 0 && words[0] == "hook" && !strings.ContainsAny(command, ";&|<>\n")
}

func isTurngate(program string) bool {
	return strings.TrimSuffix(path.Base(strings.ReplaceAll(program, `\`, "/")), ".exe") == marker
}

// firstWord splits the program off a shell command, and removes its quotes.
func firstWord(command string) (word, rest string) {
	command = strings.TrimPrefix(strings.TrimSpace(command), "exec ")
	var text strings.Builder
	var quote byte
	for i := 0; i < len(command); i++ {
		switch c := command[i]; {
		case quote != 0 && c == quote:
			quote = 0
		case quote != 0:
			text.WriteByte(c)
		case c == '\'' || c == '"':
			quote = c
		case c == '\\' && i+1 < len(command) && strings.IndexByte(` '"`, command[i+1]) >= 0:
			i++
			text.WriteByte(command[i])
		case c == ' ' || c == '\t':
			return text.String(), command[i:]
		default:
			text.WriteByte(c)
		}
	}
	return text.String(), ""
}

// Program is the full path that the hook starts, or "" if it leaves the search to PATH or a shell.
func (h Hook) Program() string {
	program := h.Command
	if h.Args == nil {
		program, _ = firstWord(strings.TrimPrefix(h.Command, "try { & "))
	}
	if !filepath.IsAbs(program) {
		return ""
	}
	return filepath.Clean(program)
}

// SeesEveryTool says whether the client waits for this hook's answer whichever tool is called.
func (h Hook) SeesEveryTool() bool {
	return slices.Contains([]string{"", everyTool, ".*"}, h.Matcher) && !h.JSON.Get("if").Exists() && !h.Async()
}

// Async says that the client does not wait for the hook's answer.
func (h Hook) Async() bool { return h.JSON.Get("async").Bool() || h.JSON.Get("asyncRewake").Bool() }
