package hookio

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// Gemini is Gemini CLI.
const Gemini Client = "gemini"

type geminiAdapter struct{}

var geminiTraits = traits{
	client:          Gemini,
	userSettings:    []string{"settings.json", "trustedFolders.json"},
	projectSettings: []string{".gemini/settings.json"},
}

func (geminiAdapter) traits() *traits { return &geminiTraits }

// recognize needs more than the event's name at a session's start and end, which Copilot names alike.
func (g geminiAdapter) recognize(p *payload) sign {
	ownTranscript := p.timestamped && strings.Contains(filepath.ToSlash(p.transcript), "/.gemini/")
	if g.kindOf(p.event) != Ignored || ownTranscript {
		return likelySign
	}
	return noSign
}

func (geminiAdapter) kindOf(event string) Kind {
	switch event {
	case "BeforeAgent":
		return Prompt
	case "BeforeTool":
		return BeforeTool
	case "AfterTool":
		return AfterTool
	case "AfterAgent":
		return Stop
	}
	return Ignored
}

func (geminiAdapter) userFolder() string {
	return filepath.Join(cmp.Or(os.Getenv("GEMINI_CLI_HOME"), home()), ".gemini")
}

func (geminiAdapter) read(e *Event, p *payload) {
	e.Root = firstDir(p.cwd, os.Getenv("GEMINI_PROJECT_DIR"))
	e.Cwd = e.Root
	switch {
	case e.Kind.hasTool():
		e.readGeminiTool(p)
	case e.Kind.endsTurn():
		// The flag is cleared by any tool call in the retry, but the prompt stays the user's.
		e.Ending.RetryUnreliable, e.Ending.Turn = true, p.prompt
	}
}

func (e *Event) readGeminiTool(p *payload) {
	switch t := &e.Tool; t.Name {
	case "write_file", "replace":
		path, _ := p.text("file_path")
		t.edits(e.geminiTargets(path)...)
	case "run_shell_command":
		t.runsSystemShell(p)
		e.Cwd = joinUnlessAbs(e.Root, p.path("dir_path"))
	case "read_file", "read_many_files", "list_directory", "glob", "grep_search", "search_file_content",
		"google_web_search", "web_fetch", "get_internal_docs", "list_mcp_resources", "read_mcp_resource",
		"list_background_processes", "read_background_output",
		"write_todos", "update_topic", "ask_user", "activate_skill", "invoke_agent", "complete_task",
		"enter_plan_mode", "exit_plan_mode":
		t.Action = Reads
	default:
		if strings.HasPrefix(t.Name, "tracker_") {
			t.Action = Reads
		}
	}
}

// answer is at the top level, as Gemini ignores a decision under hookSpecificOutput.
func (geminiAdapter) answer(kind Kind, r Reply) []byte { return jsonLine(topLevelAnswer(kind, r)) }

func (geminiAdapter) places(e *Event) Places {
	places := Places{
		// GEMINI.md is where the client tells the agent to keep what it should remember in every project.
		Scratch: under(UserFolder(Gemini), "GEMINI.md"),
		Plans:   []string{os.Getenv("GEMINI_PLANS_DIR")},
		Instructions: append(under(UserFolder(Gemini), "skills", "commands", "agents", "extensions", "policies"),
			filepath.Join(home(), ".agents", "skills")),
		AddDirHint: "run /directory add, or start Gemini with --include-directories",
	}
	// The project's folder under .gemini/tmp holds the transcripts, the memory and by default the plans.
	for dir := range selfAndParents(e.transcript) {
		if filepath.Base(dir) == "chats" {
			places.Scratch = append(places.Scratch, filepath.Dir(dir))
			break
		}
	}
	return places
}

// addedDirs gathers the settings' directories, those of /directory add, and those of the command line.
func (geminiAdapter) addedDirs(e *Event) []string {
	configured := e.configuredDirs([]gjson.Result{
		readJSON(filepath.Join(UserFolder(Gemini), "settings.json")),
		readJSON(filepath.Join(e.Root, ".gemini", "settings.json")),
	}, "context.includeDirectories")
	added := lastRecord(e.transcript, "directories", func(record gjson.Result) bool {
		return record.Get("$set.directories").IsArray()
	}).Get("$set.directories")
	return slices.Concat(configured, stringsIn(added), e.geminiStartingDirs())
}

// geminiStartingDirs reads the workspace from the message with which the client opens a chat.
// That message has a fixed id, which nothing that the user or a tool wrote can have.
func (e *Event) geminiStartingDirs() (dirs []string) {
	const openingID = "d04923d38bb0f6017037e74183378ef4"
	message := func(record gjson.Result) gjson.Result {
		if first := record.Get("$set.messages.0"); first.Exists() { // where earlier releases put it
			return first
		}
		return record
	}
	opening := message(lastRecord(e.transcript, openingID, func(record gjson.Result) bool {
		return message(record).Get("id").Str == openingID
	})).Get("content.0.text").Str
	_, list, _ := strings.Cut(opening, "\n- **Workspace Directories:**\n")
	for line := range strings.SplitSeq(list, "\n") {
		dir, listed := strings.CutPrefix(line, "  - ")
		if !listed {
			break
		}
		dirs = append(dirs, dir)
	}
	return dirs
}

func (geminiAdapter) leaveShell() {
	if os.Getenv("GEMINI_CLI") != "1" || os.Getenv("GIT_CONFIG_SYSTEM") != os.DevNull {
		return
	}
	unsetForced(os.DevNull, "GIT_CONFIG_GLOBAL", "GIT_CONFIG_SYSTEM")
	unsetForced("", "DISPLAY", "DBUS_SESSION_BUS_ADDRESS", "GIT_ASKPASS", "SSH_ASKPASS")
	unsetForced("1", "GIT_CONFIG_NOSYSTEM", "GH_PROMPT_DISABLED")
	unsetForced("0", "GIT_TERMINAL_PROMPT")
	unsetForced("never", "GCM_INTERACTIVE")
	unsetGitSettingsFrom("credential.helper", "")
}
