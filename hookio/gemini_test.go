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
		{"write_file", "@config/release.json", "config/release.json"},
		{"write_file", "@/config/release.json", "config/release.json"},
		{"write_file", "@types/new.ts", "@types/new.ts"},
		{"write_file", "@note", "@note"},
		{"write_file", "@", "@"},
		{"write_file", "config%2Frelease%2ejson", "config/release.json"},
		{"write_file", "file:///a", "file:/a"},
		{"write_file", app + "/src/%2e%2e/a", "a"},
		{"write_file", "a%20b/100%", "a%20b/100%"},
		{"write_file", "a%ff", "a%ff"},
		{"write_file", "config/rel\x00ease.json", "config/release.json"},
		{"write_file", "~/a", "~/a"},
		{"write_file", "release.json", "release.json"},
		{"replace", "release.json", "config/release.json"},
		{"replace", "@release.json", "config/release.json"},
		{"replace", "fig/release.json", "config/release.json"},
		{"replace", "twice.py", "lib/twice.py src/twice.py"},
		{"replace", app + "/release.json", "release.json"},
		{"replace", "new.py", "new.py"},
	} {
		event := parse(t, "", object{"hook_event_name": "BeforeTool", "cwd": app, "tool_name": c.tool, "tool_input": object{"file_path": c.path}})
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
		text := "<session_context>\n- **Workspace Directories:**\n  - " + dir + "\n- **Directory Structure:**\n  - /listing\n"
		return object{"$set": object{"messages": []object{{"id": id, "content": []object{{"text": text}}}}}}
	}
	write(t, transcript, jsonLines(t,
		opening("d04923d38bb0f6017037e74183378ef4", "/flag"),
		object{"$set": object{"directories": []string{"/command"}}},
		opening("not-d04923d38bb0f6017037e74183378ef4", "/prompt"),
		object{"type": "gemini", "args": object{"directories": []string{"/argument"}}},
	))
	write(t, home+"/app/.gemini/settings.json", "// Gemini allows comments\n"+`{"context":{"includeDirectories":["/settings"]}}`)
	wantPaths(t, "added", event.AddedDirs(), "/command", "/flag", "/settings")
}
