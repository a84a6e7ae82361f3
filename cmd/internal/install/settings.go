package install

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"turngate/checks/checkout"
	"turngate/hookio"
)

const marker = "turngate"

// A Scope says whom an installation is for.
type Scope int

// Personal is the default.
const (
	Personal Scope = iota // this clone, with the binary's full path
	Shared                // everyone who clones, through a committed file
	User                  // every project of this user; the guard alone
)

// Clients lists the agents that have settings of their own to install into.
func Clients() []hookio.Client { return []hookio.Client{hookio.Claude, hookio.Codex, hookio.Gemini} }

func folderName(client hookio.Client) string { return "." + string(client) }

func settingsPath(root checkout.Checkout, client hookio.Client, scope Scope) string {
	name := "settings.json"
	if client == hookio.Codex {
		name = "hooks.json"
	}
	// In a worktree, Claude and Codex read the main checkout's file, and Gemini the worktree's own.
	switch {
	case scope == User:
		return filepath.Join(hookio.UserFolder(client), name)
	case scope == Personal && client == hookio.Claude:
		root, name = root.Main(), "settings.local.json"
	case scope == Personal && client == hookio.Codex:
		root = root.Main()
	}
	return filepath.Join(root.Top, folderName(client), name)
}

func dialectOf(client hookio.Client) dialect { return dialect{comments: client == hookio.Gemini} }

// Settings is one settings file of a client's.
type Settings struct {
	Client hookio.Client
	Scope  Scope // the widest that the file can serve; a project's only file is Personal
	Path   string
	JSON   gjson.Result
	Hooks  []Hook // turngate's own
	marked bool   // with a byte order mark
	Err    error  // why the client cannot read it
}

// Loaded reads the settings that a client loads at the top of a checkout, the weakest first. Missing files are left out.
func Loaded(root checkout.Checkout, client hookio.Client) []Settings {
	scopes := []Scope{User, Personal}
	if client == hookio.Claude {
		scopes = []Scope{User, Shared, Personal}
	}
	var all []Settings
	for _, scope := range scopes {
		file := settingsPath(root, client, scope)
		if slices.ContainsFunc(all, func(s Settings) bool { return s.Path == file }) {
			continue
		}
		if settings, ok := ReadSettings(client, scope, file); ok {
			all = append(all, settings)
		}
	}
	return all
}

// ReadSettings reports false if the file is missing or blank.
func ReadSettings(client hookio.Client, scope Scope, file string) (Settings, bool) {
	s := Settings{Client: client, Scope: scope, Path: file}
	text, err := readText(file)
	if err != nil {
		s.Err = err
		return s, true
	}
	if text == nil || isBlank(*text) {
		return s, false
	}
	d, err := parseSettings(*text, dialectOf(client))
	if err != nil {
		s.Err = err
		return s, true
	}
	s.JSON, s.marked = gjson.Parse(d.plain()), d.bom != ""
	for _, event := range items(d.find("hooks")) {
		if d.find("hooks", event.name) != event.value {
			continue
		}
		for g, group := range gjson.Parse(compact(event.value)).Array() {
			for i, h := range group.Get("hooks").Array() {
				if ownHandler(h) {
					s.Hooks = append(s.Hooks, newHook(client, event.name, group, h, g, i))
				}
			}
		}
	}
	return s, true
}

// Rejection says why the client would load nothing from a file that is valid JSON, or is "".
func (s Settings) Rejection() string {
	if s.marked && s.Client != hookio.Claude {
		return "it starts with a byte order mark; save it as UTF-8 without one"
	}
	for _, key := range s.JSON.Get("@keys").Array() {
		if s.Client == hookio.Codex && key.Str != "hooks" && key.Str != "description" {
			return fmt.Sprintf("it has the key %q; remove that", key.Str)
		}
	}
	return ""
}

// Portable says whether the file's entries name no full path, as those that --shared writes.
func (s Settings) Portable() bool {
	return len(s.Hooks) > 0 && !slices.ContainsFunc(s.Hooks, func(h Hook) bool { return !strings.Contains(h.Command, lookUp) })
}

// Disabled names the setting that turns turngate's hooks off, and its file. The list has the weakest file first.
func Disabled(all []Settings) (setting, file string) {
	for _, s := range all {
		for _, name := range s.JSON.Get("hooksConfig.disabled").Array() {
			if name.Str == marker || slices.ContainsFunc(s.Hooks, func(h Hook) bool { return h.Command == name.Str }) {
				return fmt.Sprintf("%q in hooksConfig.disabled", name.Str), s.Path
			}
		}
	}
	for _, s := range slices.Backward(all) {
		key, off := "disableAllHooks", gjson.True
		if s.Client == hookio.Gemini {
			key, off = "hooksConfig.enabled", gjson.False
		}
		if value := s.JSON.Get(key); value.Type == off {
			return key, s.Path
		} else if value.Exists() {
			break
		}
	}
	return "", ""
}
