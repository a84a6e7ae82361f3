package clients

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"turngate/cmd/internal/jsonedit"
	"turngate/hookio"
)

// hookGroups is the format that Claude Code brought in: a JSON object whose "hooks" has a list of groups
// for each event, and a matcher and a list of handlers in each group. The fields are how clients vary it.
type hookGroups struct {
	// command words a handler's command. With args, the client starts it without a shell.
	command func(l Launcher, client hookio.Client, kind hookio.Kind) (command string, args []string)
	// backgroundCommand is the same for the second handler of an event that has one.
	backgroundCommand func(l Launcher) (command string, args []string)
	timeoutUnit       time.Duration
	defaultTimeout    time.Duration
	takesArgs         bool
	namesHandlers     bool // a handler has a name, and no status message

	allowsComments      bool
	allowsByteOrderMark bool
	onlyKeys            []string // any other key at the top voids the file; nil allows all
}

// A group is what an event's list holds.
type group struct {
	Matcher string    `json:"matcher,omitempty"`
	Hooks   []handler `json:"hooks"`
}

type handler struct {
	Name          string   `json:"name,omitempty"`
	Type          string   `json:"type"`
	Command       string   `json:"command"`
	Args          []string `json:"args,omitempty"`
	Timeout       int64    `json:"timeout"`
	Async         bool     `json:"async,omitempty"`
	AsyncRewake   bool     `json:"asyncRewake,omitempty"`
	OnFailure     string   `json:"onFailure,omitempty"`
	StatusMessage string   `json:"statusMessage,omitempty"`
}

func (f *hookGroups) read(text string, into *Settings) error {
	doc, err := parseGroups(text, jsonedit.Dialect{Comments: f.allowsComments})
	if err != nil {
		return err
	}
	into.JSON = gjson.Parse(doc.Plain())
	into.Rejection = f.rejection(doc, into.JSON)
	for _, event := range jsonedit.Items(doc.Find("hooks")) {
		overridden := doc.Find("hooks", event.Name) != event.Value
		if !overridden {
			groups := gjson.Parse(jsonedit.Compact(event.Value))
			into.Hooks = append(into.Hooks, f.ownHooks(event.Name, groups)...)
		}
	}
	return nil
}

func parseGroups(text string, dialect jsonedit.Dialect) (*jsonedit.Document, error) {
	doc, err := jsonedit.Parse(text, dialect)
	if err != nil {
		return nil, err
	}
	if hooks := doc.Find("hooks"); hooks != nil && !jsonedit.IsObject(hooks) {
		return nil, fmt.Errorf(`line %d: "hooks" is not an object`, doc.Line(hooks))
	}
	return doc, nil
}

func (f *hookGroups) rejection(doc *jsonedit.Document, settings gjson.Result) string {
	if doc.HasByteOrderMark() && !f.allowsByteOrderMark {
		return "it starts with a byte order mark; save it as UTF-8 without one"
	}
	if f.onlyKeys == nil {
		return ""
	}
	for _, key := range settings.Get("@keys").Array() {
		if !slices.Contains(f.onlyKeys, key.Str) {
			return fmt.Sprintf("it has the key %q; remove that", key.Str)
		}
	}
	return ""
}

// ownHooks returns turngate's handlers among the groups of one event.
func (f *hookGroups) ownHooks(event string, groups gjson.Result) (hooks []Hook) {
	for groupIndex, group := range groups.Array() {
		for index, handler := range group.Get("hooks").Array() {
			if !isOwnHandler(handler) {
				continue
			}
			hooks = append(hooks, Hook{
				Event:   event,
				Matcher: group.Get("matcher").Str,
				Group:   groupIndex,
				Index:   index,
				Command: handler.Get("command").Str,
				Args:    f.argsOf(handler),
				Timeout: f.timeoutOf(handler),
				JSON:    handler,
			})
		}
	}
	return hooks
}

func (f *hookGroups) argsOf(handler gjson.Result) []string {
	list := handler.Get("args")
	if !f.takesArgs || !list.IsArray() {
		return nil
	}
	args := []string{}
	for _, arg := range list.Array() {
		args = append(args, arg.String())
	}
	return args
}

func (f *hookGroups) timeoutOf(handler gjson.Result) time.Duration {
	if timeout := handler.Get("timeout"); timeout.Type == gjson.Number {
		return time.Duration(timeout.Num * float64(f.timeoutUnit))
	}
	return f.defaultTimeout
}

// isOwnHandler recognises what install wrote, and a plain "turngate hook" that was written by hand.
// A command that does anything besides belongs to the user.
func isOwnHandler(handler gjson.Result) bool {
	if handler.Get("name").Str == Marker || strings.HasPrefix(handler.Get("statusMessage").Str, Marker+": ") {
		return true
	}
	command := handler.Get("command").Str
	if handler.Get("args").IsArray() {
		first := handler.Get("args.0")
		return isTurngate(command) && (first.Str == "hook" || !first.Exists())
	}
	program, rest := FirstWord(command)
	words := strings.Fields(rest)
	callsHook := isTurngate(program) && len(words) > 0 && words[0] == "hook"
	return callsHook && !strings.ContainsAny(command, ";&|<>\n")
}

func (f *hookGroups) rewrite(p *Profile, text *string, want Registration, receipt *Receipt) (*string, error) {
	dialect := jsonedit.Dialect{Comments: f.allowsComments}
	if manifest, err := jsonedit.Parse(want.Manifest, dialect); err == nil {
		dialect.Indent = manifest.Indent()
	}
	return merge(text, dialect, f.entries(p, want), want.Sandbox, receipt)
}

// entries words a group for each wanted event.
func (f *hookGroups) entries(p *Profile, want Registration) []entry {
	var list []entry
	for _, e := range want.Events {
		h := handler{Type: "command", Timeout: int64(e.Timeout / f.timeoutUnit), Async: e.Kind == hookio.AfterTool}
		h.Command, h.Args = f.command(want.Launcher, p.Client, e.Kind)
		// The name and the status message also mark an entry as turngate's, whatever the binary is called.
		if f.namesHandlers {
			h.Name = Marker
		} else {
			h.StatusMessage = Marker + ": " + activity(e.Kind)
		}
		if p.TakesOnFailure && e.Kind == hookio.BeforeTool {
			h.OnFailure = "block"
		}
		handlers := []handler{h}
		if e.HasBackground {
			h.Command, h.Args = f.backgroundCommand(want.Launcher)
			h.AsyncRewake, h.StatusMessage = true, Marker+": finishing slow checks"
			handlers = append(handlers, h)
		}
		list = append(list, entry{event: e.Name, group: jsonedit.Encode(group{Matcher: e.Matcher, Hooks: handlers}, "")})
	}
	return list
}

// activity is what the client shows while the hook runs.
func activity(kind hookio.Kind) string {
	switch kind {
	case hookio.BeforeTool:
		return "checking the call"
	case hookio.AfterTool:
		return "checking ahead"
	case hookio.Stop, hookio.SubagentStop:
		return "running the checks"
	case hookio.SessionEnd:
		return "finishing"
	default:
		return "noting the files"
	}
}
