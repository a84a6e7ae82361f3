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

// An answer is a reply in Claude Code's form, which the other clients take in whole or in part.
type answer struct {
	verdict
	SystemMessage string        `json:"systemMessage,omitempty"`
	Nested        nestedVerdict `json:"hookSpecificOutput,omitzero"`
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
	return e.adapter().answer(e.Kind, e.fit(r))
}

// jsonLine encodes an adapter's answer. An empty one gives nil.
func jsonLine[T comparable](answer T) []byte {
	var empty T
	if answer == empty {
		return nil
	}
	var line bytes.Buffer
	encoder := json.NewEncoder(&line)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(answer) // strings into memory cannot fail
	return line.Bytes()
}

// fit drops or replaces the parts of a reply that this event cannot carry, and shortens the rest.
func (e *Event) fit(r Reply) Reply {
	blocksStop := e.Kind.endsTurn() && r.Decision == Refuse
	if e.Kind != BeforeTool && !blocksStop {
		r.Decision = NoOpinion
	}
	if e.Kind != SessionStart {
		r.Context = ""
	}
	// Codex ignores a refusal that has no reason.
	r.Reason = cmp.Or(strings.TrimSpace(r.Reason), "refused by turngate")
	if r.Decision == Ask && !e.CanAsk() {
		r.Decision = Refuse
		r.Reason += "\nThis needs the user's approval, which a hook cannot request in this client, " +
			"so it was refused. Ask the user to do it."
	}
	r.Notice, r.Context = shorten(r.Notice), shorten(r.Context)
	return r
}

// CanAsk says whether the client puts a hook's question to the user.
func (e Event) CanAsk() bool { return e.adapter().traits().canAsk }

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

// commonAnswer puts each part of a reply where Claude Code reads it for that kind of event.
func commonAnswer(kind Kind, r Reply) answer {
	a := answer{SystemMessage: r.Notice}
	switch {
	case r.Context != "":
		a.Nested = nest("SessionStart", verdict{AdditionalContext: r.Context})
	case r.Decision == NoOpinion:
	case kind != BeforeTool:
		a.verdict = verdict{Decision: "block", Reason: r.Reason}
	case r.Decision == Ask:
		a.Nested = nest("PreToolUse", verdict{PermissionDecision: "ask", PermissionDecisionReason: r.Reason})
	default:
		a.Nested = nest("PreToolUse", verdict{PermissionDecision: "deny", PermissionDecisionReason: r.Reason})
	}
	return a
}

// topLevelAnswer gives a refusal of a call the form of a blocked stop, for a client that cannot ask.
func topLevelAnswer(kind Kind, r Reply) answer {
	if r.Decision != NoOpinion {
		kind = Stop
	}
	return commonAnswer(kind, r)
}

func nest(event string, v verdict) nestedVerdict {
	return nestedVerdict{HookEventName: event, verdict: v}
}
