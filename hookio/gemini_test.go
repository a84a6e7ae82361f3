//go:build unix

package hookio

import (
	"strings"
	"testing"
)

func TestGeminiRewritesPaths(t *testing.T) {
	app := isolate(t) + "/app"
	for _, file := range []string{
		"@types/a.ts", "@note", "config/release.json", "src/twice.py", "lib/twice.py",
		"node_modules/x/release.json", ".claude/worktrees/w/.git", ".claude/worktrees/w/config/release.json",
	} {
		write(t, app+"/"+file, "")
	}
	for _, c := range []struct{ tool, path, want string }{
		{tool: "write_file", path: "@config/release.json", want: "config/release.json"},
		{tool: "write_file", path: "@/config/release.json", want: "config/release.json"},
		{tool: "write_file", path: "@types/new.ts", want: "@types/new.ts"},
		{tool: "write_file", path: "@note", want: "@note"},
		{tool: "write_file", path: "@", want: "@"},
		{tool: "write_file", path: "config%2Frelease%2ejson", want: "config/release.json"},
		{tool: "write_file", path: "file:///a", want: "file:/a"},
		{tool: "write_file", path: app + "/src/%2e%2e/a", want: "a"},
		{tool: "write_file", path: "a%20b/100%", want: "a%20b/100%"},
		{tool: "write_file", path: "a%ff", want: "a%ff"},
		{tool: "write_file", path: "config/rel\x00ease.json", want: "config/release.json"},
		{tool: "write_file", path: "~/a", want: "~/a"},
		{tool: "write_file", path: "release.json", want: "release.json"},
		{tool: "replace", path: "release.json", want: "config/release.json"},
		{tool: "replace", path: "@release.json", want: "config/release.json"},
		{tool: "replace", path: "fig/release.json", want: "config/release.json"},
		{tool: "replace", path: "twice.py", want: "lib/twice.py src/twice.py"},
		{tool: "replace", path: app + "/release.json", want: "release.json"},
		{tool: "replace", path: "new.py", want: "new.py"},
	} {
		event := parse(t, "", object{
			"hook_event_name": "BeforeTool", "cwd": app, "tool_name": c.tool, "tool_input": object{"file_path": c.path},
		})
		if got := strings.ReplaceAll(strings.Join(event.Tool.Writes, " "), app+"/", ""); got != c.want {
			t.Errorf("%s %q writes %q, want %q", c.tool, c.path, got, c.want)
		}
	}
}

func TestGeminiPlacesAndAddedDirs(t *testing.T) {
	home := isolate(t)
	project := home + "/.gemini/tmp/app"
	transcript := project + "/chats/session.jsonl"
	t.Setenv("GEMINI_PLANS_DIR", project+"/s/plans")
	event := parse(t, "", object{"hook_event_name": "BeforeTool", "cwd": home + "/app", "transcript_path": transcript})
	wantPaths(t, "scratch", event.Places().Scratch, home+"/.gemini/GEMINI.md", project)
	wantPaths(t, "plans", event.Places().Plans, project+"/s/plans")

	opening := func(id, dir string) object {
		text := "<session_context>\n- **Workspace Directories:**\n  - " + dir +
			"\n- **Directory Structure:**\n  - /listing\n"
		return object{"$set": object{"messages": []object{{"id": id, "content": []object{{"text": text}}}}}}
	}
	write(t, transcript, jsonLines(t,
		opening("d04923d38bb0f6017037e74183378ef4", "/flag"),
		object{"$set": object{"directories": []string{"/command"}}},
		opening("not-d04923d38bb0f6017037e74183378ef4", "/prompt"),
		object{"type": "gemini", "args": object{"directories": []string{"/argument"}}},
	))
	write(t, home+"/app/.gemini/settings.json",
		"// Gemini allows comments\n"+`{"context":{"includeDirectories":["/settings"]}}`)
	wantPaths(t, "added", event.AddedDirs(), "/command", "/flag", "/settings")
}

func TestGeminiOpeningMessageAsALineOfItsOwn(t *testing.T) {
	home := isolate(t)
	text := "<session_context>\n- **Workspace Directories:**\n  - /flag\n- **Directory Structure:**\n"
	write(t, home+"/chat.jsonl", jsonLines(t,
		object{"id": "d04923d38bb0f6017037e74183378ef4", "type": "user", "content": []object{{"text": text}}}))
	event := parse(t, Gemini, object{"hook_event_name": "BeforeTool", "transcript_path": home + "/chat.jsonl"})
	wantPaths(t, "added", event.AddedDirs(), "/flag")
}
