package hookio

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// readUnverified reads a tool call of Cursor or Copilot, most of whose shapes are known only from documents.
// A call whose target is in none of the expected fields stays Unknown, so that a guess never causes a refusal.
func (t *Tool) readUnverified(p *payload) {
	if p.input.Type == gjson.String && wellFormed(p.input.Str) {
		p.input = gjson.Parse(p.input.Str) // the arguments, encoded once more
	}
	switch t.Name {
	case "Write", "Edit", "MultiEdit", "NotebookEdit", "StrReplace", "apply_patch", "create_file", "create_directory",
		"replace_string_in_file", "multi_replace_string_in_file", "insert_edit_into_file", "edit_notebook_file":
		t.Writes = p.anyPaths()
		if len(t.Writes) == 0 {
			patch, _ := p.text("input")
			t.Writes, t.Removes = patchPaths(p.input.Str + patch)
		}
	case "Delete":
		t.Removes = p.anyPaths()
	case "Shell", "Bash", "run_in_terminal":
		if _, ok := p.text("command"); ok {
			t.runsSystemShell(p)
		}
	case "read_file", "list_dir", "file_search", "grep_search", "semantic_search", "get_errors", "manage_todo_list",
		"read_bash", "list_bash", "stop_bash", "read_agent", "list_agents", "write_agent", "skill", "sql",
		"session_store_sql", "fetch_copilot_cli_documentation", "report_intent", "task_complete", "exit_plan_mode":
		t.Action = Reads
	default:
		if claudeToolReads(t.Name) {
			t.Action = Reads
		}
	}
	if len(t.Writes)+len(t.Removes) > 0 {
		t.Action = EditsFiles
	}
}

// anyPaths returns the paths in every input field that is known to hold one.
func (p *payload) anyPaths() (paths []string) {
	for name := range strings.FieldsSeq("file_path path filePath notebook_path dirPath replacements.filePath") {
		paths = append(paths, p.field(name)...)
	}
	return slices.DeleteFunc(paths, func(path string) bool { return !isPath(path) })
}
