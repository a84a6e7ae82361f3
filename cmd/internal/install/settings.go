package install

import (
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"turngate/checks/checkout"
	"turngate/hookio"
)

const marker = "turngate"

// A Scope says whom an installation is for.
type Scope int

// Personal is the default.
const (
	Personal Scope = iota // this clone, with the binary's full path
	Shared                // everyone who clones, through a committed file
	User                  // every project of this user; the guard alone
)

// Clients lists the agents that have settings of their own to install into.
func Clients() []hookio.Client { return []hookio.Client{hookio.Claude, hookio.Codex, hookio.Gemini} }

func folderName(client hookio.Client) string { return "." + string(client) }

func settingsPath(root checkout.Checkout, client hookio.Client, scope Scope) string {
	name := "settings.json"
	if client == hookio.Codex {
		name = "hooks.json"
	}
	// In a worktree, Claude and Codex read the main checkout's file, and Gemini the worktree's own.
	switch {
	case scope == User:
		return filepath.Join(hookio.UserFolder(client), name)
	case scope == Personal && client == hookio.Claude:
		root, name = root.Main(), "settings.local.json"
	case scope == Personal && client == hookio.Codex:
		root = root.Main()
	}
	return filepath.Join(root.Top, folderName(client), name)
}

func dialectOf(client hookio.Client) dialect { return dialect{comments: client == hookio.Gemini} }

// Settings is one settings file of a client's.
type Settings struct {
	Client hookio.Client
	Scope  Scope // the widest that the file can serve; a project's only file is Personal
	Path   string
	JSON   gjson.Result
	Hooks  []Hook // turngate's own
	marked bool   // with a byte order mark
	Err    error  // why the client cannot read it
}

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

// Loaded reads the settings that a client loads at the top of a checkout, the weakest first. Missing files are left out.
func Loaded(root checkout.Checkout, client hookio.Client) []Settings {
	scopes := []Scope{User, Personal}
	if client == hookio.Claude {
		scopes = []Scope{User, Shared, Personal}
	}
	var all []Settings
	for _, scope := range scopes {
		file := settingsPath(root, client, scope)
		if slices.ContainsFunc(all, func(s Settings) bool { return s.Path == file }) {
			continue
		}
		if settings, ok := ReadSettings(client, scope, file); ok {
			all = append(all, settings)
		}
	}
	return all
}

// ReadSettings reports false if the file is missing or blank.
func ReadSettings(client hookio.Client, scope Scope, file string) (Settings, bool) {
	s := Settings{Client: client, Scope: scope, Path: file}
	text, err := readText(file)
	if err != nil {
		s.Err = err
		return s, true
	}
	if text == nil || isBlank(*text) {
		return s, false
	}
	d, err := parseSettings(*text, dialectOf(client))
	if err != nil {
		s.Err = err
		return s, true
	}
	s.JSON, s.marked = gjson.Parse(d.plain()), d.bom != ""
	for _, event := range items(d.find("hooks")) {
		if d.find("hooks", event.name) != event.value {
			continue
		}
		for g, group := range gjson.Parse(compact(event.value)).Array() {
			for i, h := range group.Get("hooks").Array() {
				if ownHandler(h) {
					s.Hooks = append(s.Hooks, newHook(client, event.name, group, h, g, i))
				}
			}
		}
	}
	return s, true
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

// Rejection says why the client would load nothing from a file that is valid JSON, or is "".
func (s Settings) Rejection() string {
	if s.marked && s.Client != hookio.Claude {
		return "it starts with a byte order mark; save it as UTF-8 without one"
	}
	for _, key := range s.JSON.Get("@keys").Array() {
		if s.Client == hookio.Codex && key.Str != "hooks" && key.Str != "description" {
			return fmt.Sprintf("it has the key %q; remove that", key.Str)
		}
	}
	return ""
}

// Portable says whether the file's entries name no full path, as those that --shared writes.
func (s Settings) Portable() bool {
	return len(s.Hooks) > 0 && !slices.ContainsFunc(s.Hooks, func(h Hook) bool { return !strings.Contains(h.Command, lookUp) })
}

// Disabled names the setting that turns turngate's hooks off, and its file. The list has the weakest file first.
func Disabled(all []Settings) (setting, file string) {
	for _, s := range all {
		for _, name := range s.JSON.Get("hooksConfig.disabled").Array() {
			if name.Str == marker || slices.ContainsFunc(s.Hooks, func(h Hook) bool { return h.Command == name.Str }) {
				return fmt.Sprintf("%q in hooksConfig.disabled", name.Str), s.Path
			}
		}
	}
	for _, s := range slices.Backward(all) {
		key, off := "disableAllHooks", gjson.True
		if s.Client == hookio.Gemini {
			key, off = "hooksConfig.enabled", gjson.False
		}
		if value := s.JSON.Get(key); value.Type == off {
			return key, s.Path
		} else if value.Exists() {
			break
		}
	}
	return "", ""
}
