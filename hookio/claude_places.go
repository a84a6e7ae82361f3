package hookio

import (
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"turngate/checks/checkout"
)

func (claudeAdapter) places(e *Event) Places {
	config := UserFolder(Claude)
	places := Places{
		Scratch:           append(under(config, "agent-memory", "tasks", "teams", "todos"), e.scratchpad),
		Plans:             []string{filepath.Join(config, "plans")},
		Instructions:      under(config, "CLAUDE.md", "rules", "skills", "commands", "agents", "output-styles"),
		AddDirHint:        "run /add-dir, or start Claude Code with --add-dir",
		EnterWorktreeHint: "call EnterWorktree with its path, or ExitWorktree to return to the main checkout",
	}
	// Every worktree shares the memory of the main checkout, wherever its own transcript goes.
	for _, dir := range e.claudeProjectDirs() {
		places.Scratch = append(places.Scratch, filepath.Join(config, "projects", claudeFolderName(dir), "memory"))
	}
	if session := e.claudeSessionDir(); session != "" {
		places.Scratch = append(places.Scratch,
			filepath.Join(filepath.Dir(session), "memory"), filepath.Join(session, "workflows"))
	}
	settings := e.claudeSettings()
	places.Scratch = append(places.Scratch, e.configuredDirs(settings, "autoMemoryDirectory")...)
	places.Plans = append(places.Plans, e.claudePlans(e.configuredDirs(settings, "plansDirectory"))...)
	return places
}

// claudePlans narrows the configured folders to the session's own plan files where the transcript names them,
// since a folder such as docs/ holds more than plans.
func (e *Event) claudePlans(dirs []string) (plans []string) {
	var file string
	if e.Plan {
		file = absolute(e.claudeAttachment("planFilePath", "plan_mode").Get("planFilePath").Str)
	}
	if file == "" {
		for _, dir := range dirs {
			if dir != e.Root {
				plans = append(plans, dir)
			}
		}
		return plans
	}
	stem := strings.TrimSuffix(filepath.Base(file), ".md")
	for _, dir := range append(dirs, filepath.Dir(file)) {
		plans = append(plans, filepath.Join(dir, filepath.Base(file)))
		if e.Agent != "" {
			plans = append(plans, filepath.Join(dir, stem+"-agent-"+e.Agent+".md"))
		}
		entries, _ := os.ReadDir(dir) // the folder appears with the first plan
		for _, entry := range entries {
			if strings.HasPrefix(entry.Name(), stem+"-agent-") {
				plans = append(plans, filepath.Join(dir, entry.Name()))
			}
		}
	}
	return plans
}

func (claudeAdapter) addedDirs(e *Event) []string {
	const key = "additionalWorkingDirectories"
	dirs := stringsIn(e.claudeAttachment(key, "environment").Get("snapshot." + key))
	return append(dirs, e.configuredDirs(e.claudeSettings(), "permissions.additionalDirectories")...)
}

// claudeAttachment returns the latest attachment of a kind that has the key somewhere in it.
// The client writes attachments; what a prompt or a tool's result quotes lies in records of other types.
func (e *Event) claudeAttachment(key, kind string) gjson.Result {
	e.awaitClaudeTranscript()
	return lastRecord(e.transcript, key, func(record gjson.Result) bool {
		return record.Get("type").Str == "attachment" && record.Get("attachment.type").Str == kind
	}).Get("attachment")
}

// awaitClaudeTranscript waits for the running client to write this turn's prompt, which its attachments come with.
// It writes in batches, so a quick model's first call can arrive before them.
func (e *Event) awaitClaudeTranscript() {
	const patience, interval = 500 * time.Millisecond, 10 * time.Millisecond
	if e.promptID == "" || e.transcript == "" || e.Session != os.Getenv("CLAUDE_CODE_SESSION_ID") {
		return
	}
	ofThisTurn := func(record gjson.Result) bool { return record.Get("promptId").Str == e.promptID }
	deadline := time.Now().Add(patience)
	for time.Now().Before(deadline) && !lastRecord(e.transcript, e.promptID, ofThisTurn).Exists() {
		time.Sleep(interval)
	}
}

// claudeProjectDirs are the directories by which the client may know this project.
func (e *Event) claudeProjectDirs() []string {
	here := checkout.Find(e.Root)
	return tidy([]string{e.Root, os.Getenv("CLAUDE_PROJECT_DIR"), here.Top, here.Main().Top})
}

func (e *Event) claudeSettings() []gjson.Result {
	all := []gjson.Result{readJSON(filepath.Join(UserFolder(Claude), "settings.json"))}
	for _, dir := range e.claudeProjectDirs() {
		for _, file := range under(filepath.Join(dir, ".claude"), "settings.json", "settings.local.json") {
			all = append(all, readJSON(file))
		}
	}
	return all
}
