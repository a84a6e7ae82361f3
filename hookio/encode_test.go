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
		beforeTool = `"hookSpecificOutput":{"hookEventName":"PreToolUse",`
		deny       = beforeTool + `"permissionDecision":"deny","permissionDecisionReason":"a && <b>"}`
		asks       = beforeTool + `"permissionDecision":"ask","permissionDecisionReason":"R"}`
		started    = `"hookSpecificOutput":{"hookEventName":"SessionStart","additionalContext":"C"}`
		blockWarn  = `{"decision":"block","reason":"R","systemMessage":"N"}`
	)
	for _, c := range []struct {
		client Client
		kind   Kind
		reply  Reply
		want   string
	}{
		{client: Claude, kind: BeforeTool, reply: Reply{}, want: ""},
		{client: Claude, kind: BeforeTool, reply: refuse, want: "{" + deny + "}"},
		{client: Claude, kind: BeforeTool, reply: ask, want: "{" + asks + "}"},
		{client: Claude, kind: Stop, reply: both, want: blockWarn},
		{client: Claude, kind: SubagentStop, reply: both, want: blockWarn},
		{client: Claude, kind: Stop, reply: Reply{Notice: "N", Reason: "unused"}, want: `{"systemMessage":"N"}`},
		{client: Claude, kind: Stop, reply: context, want: ""}, // it would force another turn
		{client: Claude, kind: Stop, reply: ask, want: ""},
		{client: Claude, kind: Prompt, reply: refuse, want: ""},
		{client: Claude, kind: Ignored, reply: both, want: ""},
		{
			client: Claude, kind: SessionStart, reply: Reply{Context: "C", Notice: "N"},
			want: `{"systemMessage":"N",` + started + "}",
		},
		{client: Codex, kind: BeforeTool, reply: Reply{}, want: ""},
		{client: Codex, kind: BeforeTool, reply: refuse, want: "{" + deny + "}"},
		{client: Codex, kind: Stop, reply: both, want: blockWarn},
		{
			client: Codex, kind: Stop, reply: Reply{Decision: Refuse, Reason: " "},
			want: `{"decision":"block","reason":"refused by turngate"}`,
		},
		{client: Codex, kind: SessionStart, reply: context, want: "{" + started + "}"},
		{client: Gemini, kind: BeforeTool, reply: Reply{}, want: ""},
		{client: Gemini, kind: BeforeTool, reply: refuse, want: `{"decision":"block","reason":"a && <b>"}`},
		{client: Gemini, kind: Stop, reply: both, want: blockWarn},
		{client: Gemini, kind: SessionStart, reply: context, want: "{" + started + "}"},
		{client: Cursor, kind: BeforeTool, reply: Reply{}, want: "{}"},
		{
			client: Cursor, kind: BeforeTool, reply: refuse,
			want: `{"permission":"deny","user_message":"a && <b>","agent_message":"a && <b>",` + deny + "}",
		},
		{client: Cursor, kind: Stop, reply: Reply{}, want: ""},
		{
			client: Cursor, kind: Stop, reply: both,
			want: `{"decision":"block","reason":"R","followup_message":"R","systemMessage":"N"}`,
		},
		{client: Cursor, kind: SessionStart, reply: context, want: `{"additional_context":"C",` + started + "}"},
		{client: Copilot, kind: BeforeTool, reply: Reply{}, want: ""},
		{
			client: Copilot, kind: BeforeTool, reply: ask,
			want: `{"permissionDecision":"ask","permissionDecisionReason":"R",` + asks + "}",
		},
		{
			client: Copilot, kind: Stop, reply: both,
			want: `{"decision":"block","reason":"R","systemMessage":"N",` +
				`"hookSpecificOutput":{"hookEventName":"Stop","decision":"block","reason":"R"}}`,
		},
		{client: Copilot, kind: SessionStart, reply: context, want: `{"additionalContext":"C",` + started + "}"},
	} {
		got := Event{Client: c.client, Kind: c.kind}.Encode(c.reply)
		if strings.TrimSuffix(string(got), "\n") != c.want || c.want == "" && got != nil {
			t.Errorf("%s, kind %d, %+v:\n got %s\nwant %s", c.client, c.kind, c.reply, got, c.want)
		}
	}
}

func TestAskBecomesARefusal(t *testing.T) {
	for client, decision := range map[Client]string{
		Codex:  `"permissionDecision":"deny"`,
		Gemini: `"decision":"block"`,
		Cursor: `"permission":"deny"`,
	} {
		got := string(Event{Client: client, Kind: BeforeTool}.Encode(Reply{Decision: Ask, Reason: "edits the gate"}))
		refuses := strings.Contains(got, decision) && !strings.Contains(got, `"ask"`)
		explains := strings.Contains(got, "edits the gate") && strings.Contains(got, "Ask the user")
		if !refuses || !explains {
			t.Errorf("%s: %s", client, got)
		}
	}
}

func TestLongNoticeKeepsBothEnds(t *testing.T) {
	long := "checks still fail " + strings.Repeat("é😀\xff", 10_000) + " see the log"
	reply := Reply{Decision: Refuse, Reason: long, Notice: long}
	got := gjson.ParseBytes(Event{Client: Claude, Kind: Stop}.Encode(reply))
	notice := got.Get("systemMessage").Str
	keepsEnds := strings.HasPrefix(notice, "checks still fail") && strings.HasSuffix(notice, "see the log")
	if len(notice) > longestMessage || !utf8.ValidString(notice) || !keepsEnds {
		t.Errorf("%d bytes: %.40q", len(notice), notice)
	}
	if reason := got.Get("reason").Str; len(reason) < len(long) {
		t.Errorf("the reason, which the client takes whole, was cut to %d bytes", len(reason))
	}
}
