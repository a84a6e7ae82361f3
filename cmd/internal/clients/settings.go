package clients

import (
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"turngate/checks/checkout"
	"turngate/cmd/internal/jsonedit"
	"turngate/hookio"
)

// A Scope says whom an installation is for.
type Scope int

// Personal is the default.
const (
	Personal   Scope = iota // this clone, with the binary's full path
	Shared                  // everyone who clones, through a committed file
	User                    // every project of this user; the guard alone
	FromPlugin              // the plugin's own file, which install never writes
)

// SettingsPath is the file that holds the client's hooks for a scope.
func (p *Profile) SettingsPath(root checkout.Checkout, scope Scope) string {
	if scope == User {
		return filepath.Join(hookio.UserFolder(p.Client), p.UserSubfolder, p.SettingsFile)
	}
	name := p.SettingsFile
	if scope == Personal && p.PersonalFile != "" {
		name = p.PersonalFile
	}
	if scope == Personal && p.PersonalInMainCheckout {
		root = root.Main()
	}
	return filepath.Join(root.Top, p.Folder, name)
}

// Depth counts the folders on the way to a scope's file that are the client's, and not the project's or the user's.
func (p *Profile) Depth(scope Scope) int {
	if scope == User {
		return 1 + strings.Count(path.Join(p.UserSubfolder, p.SettingsFile), "/")
	}
	return strings.Count(path.Join(p.Folder, p.SettingsFile), "/")
}

// Settings is one settings file of a client's.
type Settings struct {
	Scope Scope // the widest that the file can serve; a project's only file is Personal
	Path  string
	JSON  gjson.Result
	Hooks []Hook // turngate's own
	Err   error  // why the client cannot read it
	// Rejection says why the client would load nothing from a file that it can read, or is "".
	Rejection string
	// Altered says that a program which install wrote is not as this binary would write it.
	Altered bool
}

// Loaded reads the settings that the client loads at the top of a checkout, the weakest first.
// Missing files are left out.
func (p *Profile) Loaded(root checkout.Checkout) []Settings {
	scopes := []Scope{User, Personal}
	if p.PersonalFile != "" {
		scopes = []Scope{User, Shared, Personal}
	}
	var all []Settings
	for _, scope := range scopes {
		file := p.SettingsPath(root, scope)
		if slices.ContainsFunc(all, func(s Settings) bool { return s.Path == file }) {
			continue
		}
		if settings, ok := p.ReadSettings(scope, file); ok {
			all = append(all, settings)
		}
	}
	return all
}

// LoadedOthers reads the OtherSettings that exist, as JSON alone.
func (p *Profile) LoadedOthers(root checkout.Checkout) (all []Settings) {
	folder := hookio.UserFolder(p.Client)
	for _, name := range p.OtherSettings {
		s := Settings{Path: filepath.Join(folder, name)}
		if (&hookGroups{allowsComments: true}).read(TextOf(s.Path), &s) == nil {
			all = append(all, Settings{Path: s.Path, JSON: s.JSON})
		}
		folder = root.Top
	}
	return all
}

// ReadSettings reads one file. It reports false if the file is missing or blank.
func (p *Profile) ReadSettings(scope Scope, file string) (Settings, bool) {
	s := Settings{Scope: scope, Path: file}
	text, err := ReadText(file)
	switch {
	case err != nil:
		s.Err = err
	case text == nil || jsonedit.IsBlank(*text):
		return s, false
	default:
		s.Err = p.format.read(*text, &s)
	}
	return s, true
}

// HasHooks says whether the file has entries of turngate's.
func (s Settings) HasHooks() bool { return len(s.Hooks) > 0 }

// HasProjectHooks is HasHooks for any file but the user's own.
func (s Settings) HasProjectHooks() bool { return s.Scope != User && s.HasHooks() }

// Portable says whether the file's entries name no full path, as those that --shared writes.
func (s Settings) Portable() bool {
	namesPath := func(h Hook) bool { return !strings.Contains(h.Command, lookUp) }
	return s.HasHooks() && !slices.ContainsFunc(s.Hooks, namesPath)
}

// An offSwitch is a setting, with the value at which it turns every hook off.
type offSwitch struct {
	key   string
	value bool
}

// disabledList is the setting that turns single hooks off, by name or by command.
const disabledList = "hooksConfig.disabled"

// Disabled names the setting that turns turngate's hooks off, and its file. The list has the weakest file first.
func (p *Profile) Disabled(all []Settings) (setting, file string) {
	for _, s := range all {
		for _, name := range s.JSON.Get(disabledList).Array() {
			hasCommand := func(h Hook) bool { return h.Command == name.Str }
			if name.Str == Marker || slices.ContainsFunc(s.Hooks, hasCommand) {
				return fmt.Sprintf("%q in %s", name.Str, disabledList), s.Path
			}
		}
	}
	if p.offSwitch.key == "" {
		return "", ""
	}
	value, file := Setting(all, p.offSwitch.key)
	if value.IsBool() && value.Bool() == p.offSwitch.value {
		return p.offSwitch.key, file
	}
	return "", ""
}

// Setting returns the value of a key that wins, and its file. The list has the weakest file first.
func Setting(all []Settings, key string) (value gjson.Result, file string) {
	for _, s := range slices.Backward(all) {
		if value := s.JSON.Get(key); value.Exists() {
			return value, s.Path
		}
	}
	return gjson.Result{}, ""
}
