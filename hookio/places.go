package hookio

import (
	"path/filepath"
	"slices"

	"github.com/tidwall/gjson"
)

// Places are a client's own files and folders: absolute, with symlinks unresolved, and not always in existence.
type Places struct {
	Scratch      []string // memory, task and scratch folders, where the client sends the agent to write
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
	places := e.adapter().places(&e)
	if places.EnterWorktreeHint == "" {
		places.EnterWorktreeHint = "ask the user to start a session in it"
	}
	places.Scratch, places.Plans = tidy(places.Scratch), tidy(places.Plans)
	places.Instructions, places.Settings = tidy(places.Instructions), tidy(userSettings())
	return places
}

// AddedDirs lists the directories that the user added to the session. It may read the whole transcript.
func (e Event) AddedDirs() []string {
	dirs := e.adapter().addedDirs(&e)
	return slices.DeleteFunc(tidy(dirs), func(dir string) bool { return dir == e.Root })
}

// ProjectSettings lists every client's hook settings as slash paths relative to a project folder.
// In a folder among them, any JSON file registers hooks.
func ProjectSettings() (paths []string) {
	for _, a := range adapters {
		paths = append(paths, a.traits().projectSettings...)
	}
	return paths
}

// UserFolder is where a client keeps its user's settings. It is relative if the user has no home.
func UserFolder(client Client) string {
	a, _ := adapterOf(client)
	return a.userFolder()
}

func userSettings() (paths []string) {
	for _, a := range adapters {
		paths = append(paths, under(a.userFolder(), a.traits().userSettings...)...)
	}
	return paths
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
		if clean := absolute(path); clean != "" {
			kept = append(kept, clean)
		}
	}
	slices.Sort(kept)
	return slices.Compact(kept)
}
