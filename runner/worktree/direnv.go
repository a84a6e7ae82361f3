package worktree

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/BurntSushi/toml"

	"turngate/checks/fspath"
	"turngate/runner/cache"
	"turngate/runner/state"
)

// A direnvUser is what direnv knows of whom the user trusts.
type direnvUser struct {
	configDir string
	dataDir   string
	settings  string // the text of direnv.toml
	whitelist direnvWhitelist
}

type direnvWhitelist struct {
	Prefix []string `toml:"prefix"`
	Exact  []string `toml:"exact"`
}

func readDirenvUser(env []string) direnvUser {
	home := cache.Getenv(env, "HOME")
	configs := cmp.Or(cache.Getenv(env, "XDG_CONFIG_HOME"), filepath.Join(home, ".config"))
	data := cmp.Or(cache.Getenv(env, "XDG_DATA_HOME"), filepath.Join(home, ".local", "share"))
	u := direnvUser{
		configDir: cmp.Or(cache.Getenv(env, "DIRENV_CONFIG"), filepath.Join(configs, "direnv")),
		dataDir:   filepath.Join(data, "direnv"),
	}
	u.settings = cmp.Or(
		readText(fspath.Under(u.configDir, "direnv.toml")),
		readText(fspath.Under(u.configDir, "config.toml")),
	)
	var file struct{ Whitelist direnvWhitelist }
	_, _ = toml.Decode(u.settings, &file) // direnv itself refuses a file that cannot be parsed
	u.whitelist = file.Whitelist
	for _, list := range [][]string{u.whitelist.Prefix, u.whitelist.Exact} {
		for i, entry := range list {
			if rest, inHome := strings.CutPrefix(entry, "~/"); inHome {
				list[i] = filepath.Join(home, rest)
			}
		}
	}
	return u
}

// allows says whether direnv would load some content from a path. "direnv allow" names its record by a hash of both.
func (u direnvUser) allows(file string, content []byte) bool {
	recorded := func(verdict, key string) bool {
		return fspath.Exists(filepath.Join(u.dataDir, verdict, fmt.Sprintf("%x", sha256.Sum256([]byte(key)))))
	}
	listed := slices.Contains(u.whitelist.Exact, file) || slices.Contains(u.whitelist.Exact, filepath.Dir(file))
	for _, prefix := range u.whitelist.Prefix {
		listed = listed || strings.HasPrefix(file, prefix)
	}
	return !recorded("deny", file+"\n") && (listed || recorded("allow", file+"\n"+string(content)))
}

// DirenvTrust lists the variable that makes direnv load the copy's files where it would load the same in the
// checkout. It names a folder of settings, made in private, that are the user's with a longer whitelist.
func (p Place) DirenvTrust(env, dirs []string, private string) []string {
	u := readDirenvUser(env)
	if u.settings == "" && !fspath.Exists(u.dataDir) {
		return nil
	}
	var allowed []string
	for _, dir := range dirs {
		for _, name := range []string{dir + "/.envrc", dir + "/.env"} {
			if !fspath.IsRegular(p.own(name)) { // a password manager may serve a .env as a pipe
				continue
			}
			content, err := os.ReadFile(p.own(name))
			if err == nil && u.allows(fspath.Under(p.user.Top, name), content) {
				allowed = append(allowed, p.own(name))
			}
		}
	}
	settings := filepath.Join(private, "direnv")
	if len(allowed) == 0 || u.writeSettings(settings, allowed) != nil {
		return nil // direnv then says that the file is blocked
	}
	return []string{"DIRENV_CONFIG=" + settings}
}

func (u direnvUser) writeSettings(dir string, allowed []string) error {
	settings := map[string]any{} // every key is passed on, whatever a later direnv may add
	if _, err := toml.Decode(u.settings, &settings); err != nil {
		return err
	}
	u.whitelist.Exact = slices.Concat(u.whitelist.Exact, allowed)
	settings["whitelist"] = u.whitelist
	text, err := toml.Marshal(settings)
	if err != nil {
		return err
	}
	err = errors.Join(os.RemoveAll(dir), state.WriteFile(filepath.Join(dir, "direnv.toml"), text, 0o600))
	for _, name := range []string{"direnvrc", "lib"} {
		if extension := filepath.Join(u.configDir, name); fspath.Exists(extension) {
			err = errors.Join(err, os.Symlink(extension, filepath.Join(dir, name)))
		}
	}
	return err
}
