package shell

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"turngate/checks/checkout"
	"turngate/guard/paths"
)

// maxIncludeDepth is where git gives up on config files that include one another.
const maxIncludeDepth = 10

// A GitConfig holds git's settings in the order in which git reads them.
type GitConfig struct {
	settings []checkout.Setting
	// Included lists the files that include.path and includeIf brought in. They may not exist.
	Included []string
}

// Get returns the value that wins, or "". The key is in lower case, except for its subsection.
func (c GitConfig) Get(key string) string { return checkout.ValueOf(c.settings, key) }

// ReadGitConfig reads config files, and those that they include, as git would in the checkout at env.Dir.
// If withUser is set, the system's and the user's files come first.
func ReadGitConfig(env Env, withUser bool, files ...string) (config GitConfig) {
	analyse(env, func(sh shell) {
		r := sh.repository(commandLine{})
		if withUser {
			files = slices.Concat(r.userConfigFiles(), files)
		}
		for _, file := range files {
			r.readConfig(&config, file, 0)
		}
	})
	return config
}

// settings returns all that the command would find in git's config. It reads several files, so it is only for
// the commands that cannot be told without them.
func (r repository) settings() GitConfig {
	var config GitConfig
	own := []string{paths.Join(r.commonDir(), "config"), paths.Join(r.gitDir(), "config.worktree")}
	for _, file := range slices.Concat(r.userConfigFiles(), own) {
		r.readConfig(&config, file, 0)
	}
	r.addSettings(&config, slices.Concat(r.configured, r.givenSettings()), ".", 0)
	return config
}

// variable returns a variable of git's environment.
func (r repository) variable(name string) string { return cmp.Or(r.exported(name), r.Getenv(name)) }

// userConfigFiles lists the config files that hold for every repository.
func (r repository) userConfigFiles() []string {
	system := cmp.Or(r.variable("GIT_CONFIG_SYSTEM"), "/etc/gitconfig")
	if global := r.variable("GIT_CONFIG_GLOBAL"); global != "" {
		return []string{system, global}
	}
	home := r.value("HOME")
	return []string{system, cmp.Or(r.variable("XDG_CONFIG_HOME"), home+"/.config") + "/git/config", home + "/.gitconfig"}
}

// givenSettings lists the settings that come with the command, in its environment or after -c.
func (r repository) givenSettings() (given []checkout.Setting) {
	count, _ := strconv.Atoi(r.exported("GIT_CONFIG_COUNT"))
	for i := range min(count, sampleMatches) {
		n := strconv.Itoa(i)
		given = append(given, checkout.NewSetting(r.exported("GIT_CONFIG_KEY_"+n), r.exported("GIT_CONFIG_VALUE_"+n)))
	}
	for _, text := range r.global.all("-c") {
		key, value, _ := strings.Cut(text, "=")
		given = append(given, checkout.NewSetting(key, value))
	}
	for _, text := range r.global.all("--config-env") {
		key, variable, _ := strings.Cut(text, "=")
		given = append(given, checkout.NewSetting(key, r.value(variable)))
	}
	return given
}

// gitFile returns the text of one of git's own files, or "".
func (r repository) gitFile(name string) string {
	if r.kind(name, true) != paths.File {
		return ""
	}
	_, node := r.resolve(name, true)
	text, _ := node.Read()
	r.spend(8, len(text))
	return text
}

// readConfig adds a file's settings. depth counts the includes that led to it.
func (r repository) readConfig(config *GitConfig, file string, depth int) {
	file = r.Disk.Slash(file)
	r.addSettings(config, checkout.ParseGitConfig(r.gitFile(file)), dirName(file), depth)
}

// addSettings adds the settings of a file in dir. Those of an included file take the place of its name.
func (r repository) addSettings(config *GitConfig, settings []checkout.Setting, dir string, depth int) {
	for _, s := range settings {
		config.settings = append(config.settings, s)
		if depth < maxIncludeDepth && r.isInclude(s.Key, dir) {
			file := r.abs(r.under(dir, r.expandHome(s.Value)))
			config.Included = append(config.Included, file)
			r.readConfig(config, file, depth+1)
		}
	}
}

func (r repository) expandHome(name string) string {
	if rest, ok := strings.CutPrefix(name, "~/"); ok {
		return r.value("HOME") + "/" + rest
	}
	return name
}

// isInclude says whether a key of a file in dir includes another file. A condition on remotes counts as met.
func (r repository) isInclude(key, dir string) bool {
	section, isPath := strings.CutSuffix(key, ".path")
	condition, isConditional := strings.CutPrefix(section, "includeif.")
	if !isPath || !isConditional {
		return key == "include.path"
	}
	kind, pattern, _ := strings.Cut(condition, ":")
	if strings.HasSuffix(pattern, "/") {
		pattern += "*"
	}
	pattern = strings.ReplaceAll(pattern, "**/", "*")
	if kind == "onbranch" {
		return r.match(pattern, r.branchAt(r.gitDir()))
	}
	if rest, ok := strings.CutPrefix(pattern, "./"); ok {
		pattern = paths.Join(r.realPath(dir), rest)
	} else if rest, ok := strings.CutPrefix(pattern, "~/"); ok {
		pattern = paths.Join(r.realPath(r.value("HOME")), rest)
	} else if !r.Disk.IsAbs(pattern) {
		pattern = "*/" + pattern
	}
	switch kind {
	case "gitdir":
		return r.match(pattern, r.gitDir())
	case "gitdir/i":
		return r.match(strings.ToLower(pattern), strings.ToLower(r.gitDir()))
	}
	return kind == "hasconfig"
}
