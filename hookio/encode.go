package hookio

import (
	"bytes"
	"cmp"
	"encoding/json"
	"strings"
)

// Claude Code turns a message past 10,000 characters into a file's name and a preview.
// Bytes are counted, as there are never fewer of those.
const longestMessage = 9_900

// An answer has the keys of every client. Each adapter sets its own only: one stray key voids an answer to Codex.
type answer struct {
	verdict
	Permission      string        `json:"permission,omitempty"`
	UserMessage     string        `json:"user_message,omitempty"`
	AgentMessage    string        `json:"agent_message,omitempty"`
	FollowupMessage string        `json:"followup_message,omitempty"`
	CursorContext   string        `json:"additional_context,omitempty"`
	SystemMessage   string        `json:"systemMessage,omitempty"`
	Nested          nestedVerdict `json:"hookSpecificOutput,omitzero"`
}

// A verdict's keys go at the top of an answer or under hookSpecificOutput, depending on client and event.
type verdict struct {
	Decision                 string `json:"decision,omitempty"`
	Reason                   string `json:"reason,omitempty"`
	PermissionDecision       string `json:"permissionDecision,omitempty"`
	PermissionDecisionReason string `json:"permissionDecisionReason,omitempty"`
	AdditionalContext        string `json:"additionalContext,omitempty"`
}

type nestedVerdict struct {
	HookEventName string `json:"hookEventName"`
	verdict
}

// Encode returns the line to print for r, or nil to print nothing.
// What the event cannot carry is left out, and where the client cannot ask, Ask becomes a refusal.
func (e Event) Encode(r Reply) []byte {
	if e.Kind == Ignored || e.Kind == SessionEnd {
		return nil
	}
	r = e.fit(r)
	var a answer
	switch e.Client {
	case Codex:
		a = claudeAnswer(e.Kind, r.withoutAsk())
	case Gemini:
		a = geminiAnswer(e.Kind, r.withoutAsk())
	case Cursor:
		a = cursorAnswer(e.Kind, r.withoutAsk())
	case Copilot:
		a = copilotAnswer(e.Kind, r)
	default:
		a = claudeAnswer(e.Kind, r)
	}
	// Cursor is reported to block a tool whose hook prints nothing.
	if a == (answer{}) && (e.Client != Cursor || e.Kind != BeforeTool) {
		return nil
	}
	var line bytes.Buffer
	encoder := json.NewEncoder(&line)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(a) // strings into memory cannot fail
	return line.Bytes()
}

func (e *Event) fit(r Reply) Reply {
	if e.Kind != BeforeTool && (!e.Kind.endsTurn() || r.Decision != Refuse) {
		r.Decision = NoOpinion
	}
	if e.Kind != SessionStart {
		r.Context = ""
	}
	// Codex ignores a refusal that has no reason.
	r.Reason = cmp.Or(strings.TrimSpace(r.Reason), "refused by turngate")
	r.Notice, r.Context = shorten(r.Notice), shorten(r.Context)
	return r
}

func (r Reply) withoutAsk() Reply {
	if r.Decision == Ask {
		r.Decision = Refuse
		r.Reason += "\nThis needs the user's approval, which a hook cannot request in this client, so it was refused. Ask the user to do it."
	}
	return r
}

// shorten keeps both ends of a message: the start says what happened and the end what to do.
func shorten(message string) string {
	const gap = "\n[...]\n"
	message = strings.ToValidUTF8(message, "\uFFFD")
	if len(message) <= longestMessage {
		return message
	}
	const tail = longestMessage / 4
	return strings.ToValidUTF8(message[:longestMessage-tail-len(gap)]+gap+message[len(message)-tail:], "")
}

// claudeAnswer is the form that Codex takes too.
func claudeAnswer(kind Kind, r Reply) answer {
	a := answer{SystemMessage: r.Notice}
	switch {
	case r.Context != "":
		a.Nested = nestedVerdict{"SessionStart", verdict{AdditionalContext: r.Context}}
	case r.Decision == NoOpinion:
	case kind != BeforeTool:
		a.verdict = verdict{Decision: "block", Reason: r.Reason}
	case r.Decision == Ask:
		a.Nested = nestedVerdict{"PreToolUse", verdict{PermissionDecision: "ask", PermissionDecisionReason: r.Reason}}
	default:
		a.Nested = nestedVerdict{"PreToolUse", verdict{PermissionDecision: "deny", PermissionDecisionReason: r.Reason}}
	}
	return a
}
