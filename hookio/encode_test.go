package hookio

import (
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/tidwall/gjson"
)

func TestEncode(t *testing.T) {
	var (
		refuse  = Reply{Decision: Refuse, Reason: "a && <b>"}
		ask     = Reply{Decision: Ask, Reason: "R"}
		both    = Reply{Decision: Refuse, Reason: "R", Notice: "N"}
		context = Reply{Context: "C"}
	)
	const (
		deny      = `"hookSpecificOutput":{"hookEventName":"PreToolUse","permissionDecision":"deny","permissionDecisionReason":"a && <b>"}`
		asks      = `"hookSpecificOutput":{"hookEventName":"PreToolUse","permissionDecision":"ask","permissionDecisionReason":"R"}`
		started   = `"hookSpecificOutput":{"hookEventName":"SessionStart","additionalContext":"C"}`
		blockWarn = `{"decision":"block","reason":"R","systemMessage":"N"}`
	)
	for _, c := range []struct {
		client Client
		kind   Kind
		reply  Reply
		want   string
	}{
		{Claude, BeforeTool, Reply{}, ""},
		{Claude, BeforeTool, refuse, "{" + deny + "}"},
		{Claude, BeforeTool, ask, "{" + asks + "}"},
		{Claude, Stop, both, blockWarn},
		{Claude, SubagentStop, both, blockWarn},
		{Claude, Stop, Reply{Notice: "N", Reason: "unused"}, `{"systemMessage":"N"}`},
		{Claude, Stop, context, ""}, // it would force another turn
		{Claude, Stop, ask, ""},
		{Claude, Prompt, refuse, ""},
		{Claude, Ignored, both, ""},
		{Claude, SessionStart, Reply{Context: "C", Notice: "N"}, `{"systemMessage":"N",` + started + "}"},
		{Codex, BeforeTool, Reply{}, ""},
		{Codex, BeforeTool, refuse, "{" + deny + "}"},
		{Codex, Stop, both, blockWarn},
		{Codex, Stop, Reply{Decision: Refuse, Reason: " "}, `{"decision":"block","reason":"refused by turngate"}`},
		{Codex, SessionStart, context, "{" + started + "}"},
		{Gemini, BeforeTool, Reply{}, ""},
		{Gemini, BeforeTool, refuse, `{"decision":"block","reason":"a && <b>"}`},
		{Gemini, Stop, both, blockWarn},
		{Gemini, SessionStart, context, "{" + started + "}"},
		{Cursor, BeforeTool, Reply{}, "{}"},
		{Cursor, BeforeTool, refuse, `{"permission":"deny","user_message":"a && <b>","agent_message":"a && <b>",` + deny + "}"},
		{Cursor, Stop, Reply{}, ""},
		{Cursor, Stop, both, `{"decision":"block","reason":"R","followup_message":"R","systemMessage":"N"}`},
		{Cursor, SessionStart, context, `{"additional_context":"C",` + started + "}"},
		{Copilot, BeforeTool, Reply{}, ""},
		{Copilot, BeforeTool, ask, `{"permissionDecision":"ask","permissionDecisionReason":"R",` + asks + "}"},
		{Copilot, Stop, both, `{"decision":"block","reason":"R","systemMessage":"N","hookSpecificOutput":{"hookEventName":"Stop","decision":"block","reason":"R"}}`},
		{Copilot, SessionStart, context, `{"additionalContext":"C",` + started + "}"},
	} {
		got := Event{Client: c.client, Kind: c.kind}.Encode(c.reply)
		if strings.TrimSuffix(string(got), "\n") != c.want || c.want == "" && got != nil {
			t.Errorf("%s, kind %d, %+v:\n got %s\nwant %s", c.client, c.kind, c.reply, got, c.want)
		}
	}
}

func TestAskBecomesARefusal(t *testing.T) {
	for client, decision := range map[Client]string{Codex: `"permissionDecision":"deny"`, Gemini: `"decision":"block"`, Cursor: `"permission":"deny"`} {
		got := string(Event{Client: client, Kind: BeforeTool}.Encode(Reply{Decision: Ask, Reason: "edits the gate"}))
		if !strings.Contains(got, decision) || strings.Contains(got, `"ask"`) || !strings.Contains(got, "edits the gate") || !strings.Contains(got, "Ask the user") {
			t.Errorf("%s: %s", client, got)
		}
	}
}

func TestLongNoticeKeepsBothEnds(t *testing.T) {
	long := "checks still fail " + strings.Repeat("é😀\xff", 10_000) + " see the log"
	got := gjson.ParseBytes(Event{Client: Claude, Kind: Stop}.Encode(Reply{Decision: Refuse, Reason: long, Notice: long}))
	notice := got.Get("systemMessage").Str
	if len(notice) > longestMessage || !utf8.ValidString(notice) || !strings.HasPrefix(notice, "checks still fail") || !strings.HasSuffix(notice, "see the log") {
		t.Errorf("%d bytes: %.40q", len(notice), notice)
	}
	if reason := got.Get("reason").Str; len(reason) < len(long) {
		t.Errorf("the reason, which the client takes whole, was cut to %d bytes", len(reason))
	}
}
