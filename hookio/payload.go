package hookio

import (
	"errors"
	"strings"

	"github.com/tidwall/gjson"
)

const (
	byteOrderMark = "\xef\xbb\xbf"
	// gjson validates by recursion, and a stack overflow cannot be recovered from.
	maxValidatedDepth = 100_000
	// Each list within a list is scanned once more, so a field is not followed through more than these.
	maxListDepth = 4
)

// A payload holds the top-level fields that any client sends. A field of the wrong type is empty.
type payload struct {
	event, session, agent, agentType string
	transcript, cwd, scratchpad      string
	mode, prompt, promptID, turnID   string
	tool, callID                     string
	conversation, status             string
	parentAgent                      string
	sender                           Client

	// Left undecoded: a tool's input may hold megabytes that nobody needs.
	input, tasks, workspaceRoots gjson.Result
	stopHookActive, loopCount    gjson.Result
	worktree                     gjson.Result

	hasCursorVersion, timestamped, hasAgentName bool
}

func readPayload(data string) (*payload, error) {
	text := strings.TrimSpace(strings.TrimPrefix(data, byteOrderMark))
	switch {
	case text == "":
		return nil, errors.New("the input is empty; a client sends one JSON event on stdin")
	case strings.HasPrefix(text, "\xff\xfe"), strings.HasPrefix(text, "\xfe\xff"):
		return nil, errors.New("the input is UTF-16; send the event as UTF-8")
	case !wellFormed(text):
		return nil, errors.New("the input is not valid JSON, or was cut short; a client sends one JSON event on stdin")
	case text[0] != '{':
		return nil, errors.New("the input is not a JSON object; a client sends one event on stdin")
	}
	p := new(payload)
	for key, value := range gjson.Parse(text).ForEach {
		p.set(key.Str, value)
	}
	if p.event == "" && p.hasAgentName {
		p.event = "SubagentStart" // the one event that Copilot CLI does not name
	}
	if p.event == "" {
		return nil, errors.New(`the input has no "hook_event_name" string, so it is not a hook event`)
	}
	return p, nil
}

func (p *payload) set(key string, value gjson.Result) {
	switch key {
	case "hook_event_name":
		p.event = strings.TrimSpace(value.Str)
	case "session_id", "sessionId":
		p.session = value.Str
	case "agent_id":
		p.agent = value.Str
	case "agent_type":
		p.agentType = value.Str
	case "parent_agent_id":
		p.parentAgent = value.Str
	case "agentName":
		p.hasAgentName = true
	case "client":
		p.sender = Client(value.Str)
	case "worktree":
		p.worktree = value
	case "transcript_path":
		p.transcript = value.Str
	case "cwd":
		p.cwd = value.Str
	case "scratchpad_dir":
		p.scratchpad = value.Str
	case "permission_mode":
		p.mode = strings.TrimSpace(value.Str)
	case "prompt":
		p.prompt = value.Str
	case "prompt_id":
		p.promptID = value.Str
	case "turn_id":
		p.turnID = value.Str
	case "tool_name":
		p.tool = strings.TrimSpace(value.Str)
	case "tool_use_id":
		p.callID = value.Str
	case "conversation_id":
		p.conversation = value.Str
	case "status":
		p.status = value.Str
	case "tool_input":
		p.input = value
	case "background_tasks":
		p.tasks = value
	case "stop_hook_active":
		p.stopHookActive = value
	case "loop_count":
		p.loopCount = value
	case "workspace_roots":
		p.workspaceRoots = value
	case "cursor_version":
		p.hasCursorVersion = true
	case "timestamp":
		p.timestamped = true
	}
}

// text returns an input field that is one string.
func (p *payload) text(name string) (string, bool) {
	if !p.input.IsObject() {
		return "", false
	}
	value := p.input.Get(name)
	return value.Str, value.Type == gjson.String
}

// path returns an input field that is one path, or "".
func (p *payload) path(name string) string {
	if text, _ := p.text(name); isPath(text) {
		return text
	}
	return ""
}

func (p *payload) field(name string) []string {
	return stringsAt(p.input, strings.Split(name, "."), maxListDepth)
}

// stringsAt follows keys through objects, and through each element of the lists on the way.
func stringsAt(value gjson.Result, keys []string, lists int) (found []string) {
	switch {
	case value.IsArray() && lists > 0:
		for _, element := range value.ForEach {
			found = append(found, stringsAt(element, keys, lists-1)...)
		}
	case value.IsObject() && len(keys) > 0:
		return stringsAt(value.Get(gjson.Escape(keys[0])), keys[1:], lists)
	case value.Type == gjson.String && len(keys) == 0:
		return []string{value.Str}
	}
	return found
}

// stringsIn returns a value that is a string, or the strings in a list.
func stringsIn(value gjson.Result) []string { return stringsAt(value, nil, 1) }

// wellFormed says whether text is JSON. Of text nested too deep to validate it asks only that the brackets balance:
// rejecting it would let the tool call through unjudged.
func wellFormed(text string) bool {
	if strings.Count(text, "[")+strings.Count(text, "{") <= maxValidatedDepth {
		return gjson.Valid(text)
	}
	depth, deepest, quoted := 0, 0, false
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == '"':
			quoted = !quoted
		case quoted && c == '\\':
			i++
		case quoted:
		case c == '[' || c == '{':
			depth++
			deepest = max(deepest, depth)
		case c == ']' || c == '}':
			depth--
		}
	}
	if deepest <= maxValidatedDepth {
		return gjson.Valid(text)
	}
	return depth == 0 && !quoted
}
