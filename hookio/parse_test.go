//go:build unix

package hookio

import (
	"encoding/json"
	"path/filepath"
	"strings"
	"testing"
)

func TestInputThatIsNoEvent(t *testing.T) {
	deep := strings.Repeat("[", 5_000_000)
	for input, cause := range map[string]string{
		"":                                      "empty",
		byteOrderMark + " \r\n":                 "empty",
		"\xff\xfe{\x00}\x00":                    "UTF-16",
		"hello":                                 "not valid JSON",
		`{"hook_event_name":"Stop"`:             "cut short",
		`{"hook_event_name":"Stop"} {}`:         "not valid JSON",
		`{"hook_event_name":"Stop","a":` + deep: "cut short",
		`[{"hook_event_name":"Stop"}]`:          "not a JSON object",
		`null`:                                  "not a JSON object",
		`{}`:                                    "hook_event_name",
		`{"hook_event_name":7}`:                 "hook_event_name",
		`{"a":{"hook_event_name":"Stop"}}`:      "hook_event_name",
	} {
		if _, err := Parse(input, ""); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("%.40q: error %v, want one that says %q", input, err, cause)
		}
	}
	if _, err := Parse(`{"hook_event_name":"Stop"}`, "vim"); err == nil || !strings.Contains(err.Error(), `"vim"`) {
		t.Errorf("unknown client: error %v", err)
	}
}

func TestSpellingDoesNotMatter(t *testing.T) {
	isolate(t)
	const want = `claude before-tool root=/app Write:edits writes=["/app/a.txt"]`
	clean := `{"hook_event_name":"PreToolUse","cwd":"/app","tool_name":"Write",` +
		`"tool_input":{"content":"x","file_path":"/app/a.txt"}}`
	escaper := strings.NewReplacer("file_path", `file\u005fpath`, "tool_name", `tool\u005fname`, "/", `\/`)
	const newFields = `"later":{"cwd":"/elsewhere"},"prompt_id":"p","turn_id":"t","timestamp":1,`
	nested := strings.Repeat("[", 5_000_000) + strings.Repeat("]", 5_000_000)
	for name, input := range map[string]string{
		"clean":         clean,
		"BOM":           byteOrderMark + clean,
		"CRLF":          "\r\n" + strings.NewReplacer(",", " ,\r\n\t", ":", " : ").Replace(clean) + "\r\n",
		"escapes":       escaper.Replace(clean),
		"new fields":    strings.Replace(clean, "{", "{"+newFields, 1),
		"padded names":  strings.NewReplacer("PreToolUse", " PreToolUse ", "Write", " Write ").Replace(clean),
		"decoy":         strings.Replace(clean, `"x"`, `"\"file_path\":\"/b\"","more":{"file_path":"/c"}`, 1),
		"deep nesting":  strings.Replace(clean, `"x"`, nested, 1),
		"many brackets": strings.Replace(clean, `"x"`, `"\\\"`+strings.Repeat("{", 2*maxValidatedDepth)+`"`, 1),
		"not UTF-8":     strings.Replace(clean, `"x"`, "\"\xff\"", 1),
	} {
		if event, err := Parse(input, ""); err != nil || describe(event) != want {
			t.Errorf("%s: %s, %v", name, describe(event), err)
		}
	}
}

func TestWritingToolWithoutAPath(t *testing.T) {
	isolate(t)
	tools := map[string]Client{
		"Write": Claude, "Edit": Claude, "MultiEdit": Claude, "NotebookEdit": Claude,
		"apply_patch": Codex, "write_file": Gemini, "replace": Gemini,
	}
	inputs := []any{nil, "text", []any{"a"}, object{}, object{"path": "a"}}
	for _, value := range []any{nil, 7, "", " ", "\x00", []any{"a"}, object{"a": "b"}} {
		inputs = append(inputs, object{"file_path": value, "notebook_path": value, "command": value})
	}
	for name, client := range tools {
		for _, input := range inputs {
			payload := object{"hook_event_name": "PreToolUse", "tool_name": name, "tool_input": input}
			tool := parse(t, client, payload).Tool
			if tool.Action != EditsFiles || len(tool.Writes)+len(tool.Removes) > 0 {
				t.Errorf("%s with %v: %+v", name, input, tool)
			}
		}
	}
}

func TestField(t *testing.T) {
	isolate(t)
	tool := parse(t, "", object{"hook_event_name": "PreToolUse", "tool_name": "mcp__x__y", "tool_input": object{
		"one": "a", "list": []any{"a", 1, "b"}, "number": 1, "we*rd": "w", "weird": "no",
		"outer": object{"inner": "c"}, "edits": []any{object{"path": "d"}, object{"path": []any{"e"}}},
	}}).Tool
	for name, want := range map[string][]string{
		"one": {"a"}, "list": {"a", "b"}, "outer.inner": {"c"}, "edits.path": {"d", "e"}, "we*rd": {"w"},
		"number": nil, "outer": nil, "absent": nil, "one.more": nil, "o*": nil, "@keys": nil, "": nil,
	} {
		wantPaths(t, name, tool.Field(name), want...)
	}
}

func TestCursorAndCopilot(t *testing.T) {
	isolate(t)
	t.Setenv("CLAUDE_PROJECT_DIR", "/elsewhere")
	const (
		cursor  = `{"cursor_version":"2.4","conversation_id":"c","workspace_roots":["/app","/lib"],"cwd":"",`
		copilot = `{"timestamp":"2027-01-02T07:03:40Z","session_id":"c","cwd":"/app",`
		patch   = `"*** Begin Patch\n*** Delete File: a\n*** End Patch"`
	)
	call := func(event, tool, input string) string {
		return `"hook_event_name":"` + event + `","tool_name":"` + tool + `","tool_input":` + input + "}"
	}
	for _, c := range []struct{ input, want string }{
		{
			input: cursor + call("preToolUse", "Write", `{"file_path":"/app/a"}`),
			want:  `cursor before-tool root=/app Write:edits writes=["/app/a"]`,
		},
		{
			input: cursor + call("preToolUse", "Write", `{"path":"a"}`),
			want:  `cursor before-tool root=/app Write:edits writes=["a"]`,
		},
		{
			input: cursor + call("preToolUse", "Write", `{"target":"a"}`),
			want:  `cursor before-tool root=/app Write:unknown`,
		},
		{
			input: cursor + call("preToolUse", "Delete", `"{\"path\":\"a\"}"`),
			want:  `cursor before-tool root=/app Delete:edits removes=["a"]`,
		},
		{
			input: cursor + call("preToolUse", "Shell", `{"command":"ls","working_directory":"src"}`),
			want:  `cursor before-tool root=/app cwd=/app/src Shell:shell command="ls"`,
		},
		{
			input: cursor + call("preToolUse", "Shell", `{"script":"ls"}`),
			want:  `cursor before-tool root=/app Shell:unknown`,
		},
		{input: cursor + call("preToolUse", "Read", `{"path":"a"}`), want: `cursor before-tool root=/app Read:reads`},
		{
			input: cursor + `"hook_event_name":"stop","status":"completed","loop_count":0}`,
			want:  `cursor stop root=/app`,
		},
		{
			input: cursor + `"hook_event_name":"stop","status":"completed","loop_count":1}`,
			want:  `cursor stop root=/app retry`,
		},
		{
			input: cursor + `"hook_event_name":"stop","status":"aborted"}`,
			want:  `cursor stop root=/app unreliable aborted`,
		},
		{input: cursor + `"hook_event_name":"afterFileEdit"}`, want: `cursor ignored root=/app`},
		{
			input: copilot + call("PreToolUse", "Write", `{"path":"a"}`),
			want:  `copilot before-tool root=/app Write:edits writes=["a"]`,
		},
		{
			input: copilot + call("PreToolUse", "Edit", patch),
			want:  `copilot before-tool root=/app Edit:edits removes=["a"]`,
		},
		{input: copilot + call("PreToolUse", "Edit", `"a"`), want: `copilot before-tool root=/app Edit:unknown`},
		{
			input: copilot + call("PreToolUse", "apply_patch", `{"input":`+patch+`}`),
			want:  `copilot before-tool root=/app apply_patch:edits removes=["a"]`,
		},
		{
			input: copilot + call("PreToolUse", "create_file", `{"filePath":"a"}`),
			want:  `copilot before-tool root=/app create_file:edits writes=["a"]`,
		},
		{
			input: copilot + call("PreToolUse", "multi_replace_string_in_file",
				`{"replacements":[{"filePath":"a"},{"filePath":"b"}]}`),
			want: `copilot before-tool root=/app multi_replace_string_in_file:edits writes=["a" "b"]`,
		},
		{
			input: copilot + call("PreToolUse", "run_in_terminal", `{"command":"ls"}`),
			want:  `copilot before-tool root=/app run_in_terminal:shell command="ls"`,
		},
		{input: copilot + `"hook_event_name":"Stop","stop_hook_active":true}`, want: `copilot stop root=/app retry`},
		{input: copilot + `"hook_event_name":"Stop"}`, want: `copilot stop root=/app unreliable`},
		{input: copilot + `"hook_event_name":"SessionStart"}`, want: `copilot session-start root=/app`},
	} {
		// Both run the command that was registered for Claude Code.
		for _, named := range []Client{"", Claude} {
			event, err := Parse(c.input, named)
			if got := describe(event); err != nil || got != c.want || event.Session != "c" {
				t.Errorf("%s\n got %s in session %q, %v\nwant %s", c.input, got, event.Session, err, c.want)
			}
			if event.Client == Cursor {
				wantPaths(t, "added", event.AddedDirs(), "/lib")
			}
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, client := range []Client{Claude, Codex, Gemini} {
		for _, file := range capturedFiles(f, client) {
			f.Add([]byte(read(f, file)))
		}
	}
	f.Add([]byte(`{"workspace_roots":["/a"],"hook_event_name":"preToolUse",` +
		`"tool_name":"Edit","tool_input":"{\"path\":\"a\"}"}`))
	isolate(f)
	f.Fuzz(func(t *testing.T, data []byte) {
		event, err := Parse(string(data), "")
		if err != nil {
			return
		}
		if !filepath.IsAbs(event.Root) || !filepath.IsAbs(event.Cwd) {
			t.Errorf("root %q and cwd %q must be absolute", event.Root, event.Cwd)
		}
		if event.Kind.hasTool() {
			event.Tool.Field("a.path")
		}
		for _, path := range append(event.Tool.Writes, event.Tool.Removes...) {
			if path == "" || event.Tool.Action != EditsFiles {
				t.Errorf("path %q in %+v", path, event.Tool)
			}
		}
		line := event.Encode(Reply{Decision: Refuse, Reason: string(data), Notice: string(data)})
		if line != nil && !json.Valid(line) {
			t.Errorf("the answer is not JSON: %s", line)
		}
	})
}

func BenchmarkParse(b *testing.B) {
	small := read(b, "testdata/claude/pre-write.json")
	large := strings.Replace(small, `"x"`, toJSON(b, strings.Repeat("if a[i] { return \"b\" }\n", 40_000)), 1)
	for name, text := range map[string]string{"small": small, "1MB": large} {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				if _, err := Parse(text, ""); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
