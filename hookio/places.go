package hookio

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"

	"github.com/tidwall/gjson"
)

// Places are a client's own files and folders: absolute, with symlinks unresolved, and not always in existence.
type Places struct {
	Scratch      []string // memory, scratch and workflow folders, where the client sends the agent to write
	Plans        []string // plan files or their folders; may be inside the root
	Instructions []string // user-level instructions and skills
	Settings     []string // user-level hook settings, of every client

	// AddDirHint completes "ask the user to ...", for a directory outside the root.
	AddDirHint string
	// EnterWorktreeHint completes "to work there, ...", for another worktree.
	EnterWorktreeHint string
}

// Places reads the client's settings, and in plan mode its transcript.
func (e Event) Places() Places {
	var places Places
	switch e.Client {
	case Codex:
		places = codexPlaces()
	case Gemini:
		places = e.geminiPlaces()
	case Cursor:
		places = cursorPlaces()
	case Copilot:
		places = copilotPlaces()
	default:
		places = e.claudePlaces()
	}
	if places.EnterWorktreeHint == "" {
		places.EnterWorktreeHint = "ask the user to start a session in it"
	}
	places.Scratch, places.Plans = tidy(places.Scratch), tidy(places.Plans)
	places.Instructions, places.Settings = tidy(places.Instructions), tidy(userSettings())
	return places
}

// AddedDirs lists the directories that the user added to the session. It may read the whole transcript.
func (e Event) AddedDirs() []string {
	var dirs []string
	switch e.Client {
	case Codex:
		dirs = e.codexAddedDirs()
	case Gemini:
		dirs = e.geminiAddedDirs()
	case Cursor:
		dirs = e.workspace
	case Copilot: // tells a hook of none
	default:
		dirs = e.claudeAddedDirs()
	}
	return slices.DeleteFunc(tidy(dirs), func(dir string) bool { return dir == e.Root })
}

// ProjectSettings lists every client's hook settings as slash paths relative to a project folder.
// The last is a folder, in which any JSON file registers hooks.
func ProjectSettings() []string {
	return []string{
		".claude/settings.json", ".claude/settings.local.json",
		".codex/hooks.json", ".codex/config.toml",
		".gemini/settings.json",
		".cursor/hooks.json",
		".github/hooks",
	}
}

// UserFolder is where a client keeps its user's settings. It is relative if the user has no home.
func UserFolder(client Client) string {
	usual := filepath.Join(home(), "."+string(client))
	switch client {
	case Claude:
		return cmp.Or(os.Getenv("CLAUDE_CONFIG_DIR"), usual)
	case Codex:
		return cmp.Or(os.Getenv("CODEX_HOME"), usual)
	case Gemini:
		return filepath.Join(cmp.Or(os.Getenv("GEMINI_CLI_HOME"), home()), ".gemini")
	case Copilot:
		return cmp.Or(os.Getenv("COPILOT_HOME"), usual)
	default:
		return usual
	}
}

func userSettings() []string {
	return slices.Concat(
		under(UserFolder(Claude), "settings.json", "settings.local.json"),
		under(UserFolder(Codex), "hooks.json", "config.toml"),
		under(UserFolder(Gemini), "settings.json", "trustedFolders.json"),
		under(UserFolder(Cursor), "hooks.json"),
		under(UserFolder(Copilot), "hooks"),
	)
}

// configuredDirs returns the directories that a key names in any of the settings. Relative ones start at the root.
func (e *Event) configuredDirs(settings []gjson.Result, key string) (dirs []string) {
	for _, file := range settings {
		for _, dir := range stringsIn(file.Get(key)) {
			if isPath(dir) {
				dirs = append(dirs, resolve(e.Root, dir))
			}
		}
	}
	return dirs
}

func under(dir string, names ...string) []string {
	paths := make([]string, len(names))
	for i, name := range names {
		paths[i] = filepath.Join(dir, name)
	}
	return paths
}

// tidy returns the absolute paths among those given, each once.
func tidy(paths []string) (kept []string) {
	for _, path := range paths {
		if path = absolute(path); path != "" {
			kept = append(kept, path)
		}
	}
	slices.Sort(kept)
	return slices.Compact(kept)
}
