package hookio

import (
	"iter"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"unicode/utf16"

	"turngate/checks/checkout"
)

// claudeSessionRoot finds where the main thread works. No field says: cwd follows a shell's cd, and
// CLAUDE_PROJECT_DIR stays behind on EnterWorktree. But the transcript's folder is named after the root.
func (e *Event) claudeSessionRoot() string {
	project := firstDir(os.Getenv("CLAUDE_PROJECT_DIR"), e.Cwd)
	folder := filepath.Base(filepath.Dir(e.transcript))
	// The name of an absolute path starts with "-", or with a drive as in "C--".
	if !strings.HasPrefix(folder, "-") && !strings.HasPrefix(folder[1:], "--") {
		return project
	}
	for dir := range e.claudeRootCandidates(project) {
		if claudeFolderName(dir) == folder {
			return dir
		}
	}
	if dir := e.claudeProcessDir(); dir != "" {
		return dir
	}
	return project
}

// claudeRootCandidates yields the directories that may be the root.
// It starts with the project, since app-x and app/x share a name, and ends with what needs the disk.
func (e *Event) claudeRootCandidates(project string) iter.Seq[string] {
	return func(yield func(string) bool) {
		if !yield(project) {
			return
		}
		for dir := range selfAndParents(e.Cwd) {
			if !yield(dir) {
				return
			}
		}
		for _, worktree := range checkout.Find(project).Worktrees() {
			if !yield(worktree.Top) {
				return
			}
		}
	}
}

// claudeProcessDir reads the directory that the client records for its process, which no shell's cd moves.
func (e *Event) claudeProcessDir() string {
	pid := os.Getenv("CLAUDE_PID")
	if pid == "" {
		return ""
	}
	record := readJSON(filepath.Join(UserFolder(Claude), "sessions", pid+".json"))
	if session := record.Get("sessionId").Str; session != "" && session != e.Session {
		return ""
	}
	return absolute(record.Get("cwd").Str)
}

// claudeAgentWorktree returns the worktree made for this subagent (own), or for the agent that started it, or "".
func (e *Event) claudeAgentWorktree() (worktree string, own bool) {
	for dir := range selfAndParents(e.Cwd) {
		if filepath.Base(dir) == "agent-"+e.Agent {
			return dir, true
		}
	}
	if e.Cwd == e.Root {
		return "", false
	}
	// An agent's record is written only after its SubagentStart, when the worktree's name is all there is.
	if e.Kind == SubagentStart && filepath.Base(filepath.Dir(e.Cwd)) == "worktrees" {
		if name := filepath.Base(e.Cwd); strings.HasPrefix(name, "wf_") || strings.HasPrefix(name, "agent-") {
			return e.Cwd, strings.HasPrefix(name, "wf_")
		}
	}
	return e.claudeRecordedWorktree(e.Agent)
}

// claudeRecordedWorktree reads an agent's worktree from its record beside the transcript.
func (e *Event) claudeRecordedWorktree(agent string) (worktree string, own bool) {
	session := e.claudeSessionDir()
	if session == "" {
		return "", false
	}
	dir, name := filepath.Join(session, "subagents"), "agent-"+agent+".meta.json"
	record := readJSON(filepath.Join(dir, name))
	if !record.Exists() {
		runs, _ := os.ReadDir(filepath.Join(dir, "workflows")) // absent unless a workflow ran
		for _, run := range runs {
			record = readJSON(filepath.Join(dir, "workflows", run.Name(), name))
			if record.Exists() {
				break
			}
		}
	}
	if worktree := absolute(record.Get("worktreePath").Str); worktree != "" {
		return worktree, true
	}
	return absolute(record.Get("inheritedWorktreePath").Str), false
}

// claudeFolderName is the name under which Claude Code files a directory's transcripts and memory.
func claudeFolderName(dir string) string {
	const longest = 200
	name := make([]byte, 0, len(dir))
	var hash int32
	for _, unit := range utf16.Encode([]rune(dir)) {
		hash = hash*31 + int32(unit)
		isLetter := 'a' <= unit && unit <= 'z' || 'A' <= unit && unit <= 'Z'
		isDigit := '0' <= unit && unit <= '9'
		if isLetter || isDigit {
			name = append(name, byte(unit))
		} else {
			name = append(name, '-')
		}
	}
	if len(name) <= longest {
		return string(name)
	}
	return string(name[:longest]) + "-" + strconv.FormatInt(max(int64(hash), -int64(hash)), 36)
}
