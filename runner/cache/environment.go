package cache

import (
	"context"
	"hash/fnv"
	"maps"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"turngate/runner/git"
)

// incidental lists the variables that describe who started turngate, and not what a check will find.
// Leaving them out of the key lets a Stop, a commit and a terminal share passes.
var incidental = [...]string{
	// The terminal.
	"TERM", "TERM_*", "COLORTERM", "COLORFGBG", "COLUMNS", "LINES", "NO_COLOR", "LS_COLORS", "LSCOLORS", "TTY",
	"GPG_TTY", "WINDOWID", "TMUX", "TMUX_PANE", "STY", "WINDOW", "ITERM_*", "KITTY_*", "WEZTERM_*", "ALACRITTY_*",
	"GHOSTTY_*", "KONSOLE_*", "VTE_VERSION", "WT_SESSION", "WT_PROFILE_ID", "SSH_TTY", "SSH_CLIENT", "SSH_CONNECTION",
	"GNOME_TERMINAL_*", "VSCODE_*", "ZELLIJ*", "PAGER", "GIT_PAGER", "GH_PAGER", "MANPATH", "EDITOR",
	// The shell.
	"_", "PWD", "OLDPWD", "SHLVL", "SHELL", "PS1", "PS2", "PROMPT_COMMAND", "HISTFILE", "HISTSIZE", "HISTCONTROL",
	"STARSHIP_*", "ATUIN_*", "HYPERFINE_*",
	// What a client sets for every command.
	"CLAUDECODE", "CLAUDE_CODE_*", "CLAUDE_PROJECT_DIR", "CLAUDE_PID", "CLAUDE_EFFORT", "CLAUDE_ENV_FILE",
	"CLAUDE_PLUGIN_*", "AI_AGENT", "COREPACK_ENABLE_AUTO_PIN", "NoDefaultCurrentDirectoryInExePath", "CODEX_*",
	"GEMINI_CLI", "GEMINI_CLI_*", "GEMINI_CWD", "GEMINI_PROJECT_DIR", "GEMINI_SESSION_ID", "GEMINI_PLANS_DIR",
	"CURSOR_VERSION", "CURSOR_PROJECT_DIR", "COPILOT_CLI", "COPILOT_CLI_*", "COPILOT_PROJECT_DIR",
	"COPILOT_HOOK_DIR", "COPILOT_AGENT_SESSION_ID", "COPILOT_LOADER_PID", "OPENCODE", "OPENCODE_PID",
	// Make.
	"MAKEFLAGS", "MFLAGS", "MAKELEVEL", "MAKEOVERRIDES", "MAKE_TERMOUT", "MAKE_TERMERR",
	// Git's call of a hook, and a hook manager's.
	"GIT_AUTHOR_NAME", "GIT_AUTHOR_EMAIL", "GIT_AUTHOR_DATE", "GIT_EDITOR", "GIT_EXEC_PATH", "GIT_REFLOG_ACTION",
	"PRE_COMMIT",
}

// clientSettings are the kinds of name that clients give their own variables, in this release or the next.
// A project may use one too, so each counts where one of the project's files names it.
var clientSettings = [...]string{
	"*CLAUDE*", "ANTHROPIC_*", "*CODEX*", "OPENAI_*", "GEMINI_*", "CURSOR_*", "*COPILOT*", "OPENCODE*", "AGENT",
	"DISABLE_AUTO*", "DISABLE_*_COMMAND", "DISABLE_*_WARNINGS", "DISABLE_ERROR_REPORTING", "DISABLE_PROMPT_CACHING*",
	"*TELEMETRY*", "DO_NOT_TRACK", "MCP_*", "MAX_*_TOKENS", "BASH_*_TIMEOUT_MS", "API_TIMEOUT_MS",
}

// What npm, pnpm, yarn or bun sets when it starts turngate, as in "npx turngate run". The second list spells out
// files that count anyway, and is treated like clientSettings.
var (
	packageManagerCall = [...]string{
		"NODE", "COLOR", "INIT_CWD", "npm_command", "npm_execpath", "npm_node_execpath", "npm_lifecycle_*",
		"npm_config_user_agent", "*npm_config_verify_deps_before_run", "PNPM_PACKAGE_NAME", "PNPM_SCRIPT_SRC_DIR",
		"YARN_WRAP_OUTPUT", "BUN_INTERNAL_*",
	}
	packageManagerSettings = [...]string{"npm_config_*", "npm_package_*"}
)

// scriptOptions change what a check's own npm would run, and so count if they are set.
var scriptOptions = [...]string{
	"npm_config_if_present", "npm_config_ignore_scripts", "npm_config_workspace*", "npm_config_script_shell",
	"npm_config_node_options",
}

func matchesName(patterns []string, name string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		if !strings.Contains(pattern, "*") {
			return pattern == name
		}
		matched, _ := path.Match(pattern, name) // a malformed pattern matches nothing
		return matched
	})
}

// variables are a check's environment, as a key sees it.
type variables struct {
	counted []string          // NAME=value, sorted
	clients map[string]uint32 // a hash of each of the clients' settings, by name
}

// sortVariables leaves out the incidental variables and those that the user has named, unless the command
// mentions them.
func sortVariables(env, ignored []string, command string) variables {
	sorted := variables{clients: map[string]uint32{}}
	neverCount, countIfNamed := incidental[:], clientSettings[:]
	if Getenv(env, "npm_config_user_agent") != "" {
		neverCount = slices.Concat(neverCount, packageManagerCall[:])
		countIfNamed = slices.Concat(countIfNamed, packageManagerSettings[:])
	}
	for _, entry := range env {
		name, value, _ := strings.Cut(entry, "=")
		value = withoutDefaults(name, value)
		mentioned := strings.Contains(command, "$"+name) || strings.Contains(command, "${"+name)
		changesScripts := value != "" && matchesName(scriptOptions[:], name)
		switch {
		case name == "PWD" || name == "_" || value == "" && !strings.HasSuffix(entry, "="):
		case matchesName(ignored, name):
		case !mentioned && matchesName(neverCount, name):
		case !mentioned && matchesName(countIfNamed, name) && !changesScripts:
			sorted.clients[name] = hashOf(value)
		default:
			sorted.counted = append(sorted.counted, name+"="+value)
		}
	}
	slices.Sort(sorted.counted)
	return sorted
}

func hashOf(value string) uint32 {
	hash := fnv.New32a()
	hash.Write([]byte(value))
	return hash.Sum32()
}

// withoutDefaults takes out of a value what changes nothing: from PATH, the clients' folders and those that do
// not exist, and from the compilers' variables, the defaults that Apple's git and make spell out.
func withoutDefaults(name, value string) string {
	var isDefault func(entry string) bool
	switch name {
	case "PATH":
		isDefault = func(dir string) bool {
			_, err := os.Lstat(dir)
			return IsClientFolder(dir) || filepath.IsAbs(dir) && err != nil
		}
	case "CPATH":
		isDefault = func(dir string) bool { return dir == "/usr/local/include" }
	case "LIBRARY_PATH":
		isDefault = func(dir string) bool { return dir == "/usr/local/lib" }
	case "SDKROOT":
		isDefault = func(dir string) bool { return strings.HasSuffix(dir, "/SDKs/MacOSX.sdk") }
	default:
		return value
	}
	return strings.Join(slices.DeleteFunc(filepath.SplitList(value), isDefault), "\n")
}

// IsClientFolder knows a folder on PATH in which a client or a package manager keeps helpers of its own: any inside
// its home or its package, but for the worktrees that it keeps there. Checks get these last, where they hide no
// other program.
func IsClientFolder(dir string) bool {
	parts := strings.Split(filepath.ToSlash(dir), "/")
	if strings.Contains(filepath.ToSlash(dir), "/copilot/pkg/") {
		return true
	}
	return !slices.Contains(parts, "worktrees") && slices.ContainsFunc(parts, func(part string) bool {
		switch part {
		case ".claude", ".codex", ".gemini", ".cursor", ".copilot", ".opencode", "codex-path", "node-gyp-bin":
			return true
		}
		return strings.HasPrefix(part, "codex-arg0") || strings.HasPrefix(part, "yarn--")
	})
}

// differingSettings names the clients' settings that are not the same in two environments.
func differingSettings(then, now map[string]uint32) []string {
	names := slices.AppendSeq(slices.Collect(maps.Keys(then)), maps.Keys(now))
	slices.Sort(names)
	return slices.DeleteFunc(slices.Compact(names), func(name string) bool { return then[name] == now[name] })
}

// mayUse says whether a file of the project names one of the variables. A vendor's library reads its key and its
// address unasked, so for those the vendor's name is enough. Prose and the clients' own files do not count.
func (p *Project) mayUse(ctx context.Context, names []string) bool {
	used, _ := p.mentions.get(strings.Join(names, " "), func() (bool, error) {
		args := []string{"grep", "--quiet", "--untracked", "--ignore-case", "--fixed-strings", "-I"}
		for _, name := range names {
			if strings.HasSuffix(name, "_KEY") || strings.HasSuffix(name, "_TOKEN") || strings.HasSuffix(name, "_URL") {
				name, _, _ = strings.Cut(name, "_")
			}
			args = append(args, "-e", name)
		}
		args = append(args, "--", ":!*.md", ":!.claude", ":!.codex", ":!.gemini", ":!.cursor", ":!.opencode")
		cmd := git.Command(ctx, p.Checkout.Top, args...)
		cmd.Env = append(cmd.Env, "GIT_LITERAL_PATHSPECS=0")
		_, found, err := git.Search(cmd)
		return found || err != nil, nil
	})
	return used
}

// Getenv returns the value that a process started with env would see.
func Getenv(env []string, name string) string {
	for _, entry := range slices.Backward(env) {
		key, value, _ := strings.Cut(entry, "=")
		if key == name || runtime.GOOS == "windows" && strings.EqualFold(key, name) {
			return value
		}
	}
	return ""
}
