package cache

import (
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

// incidental lists the variables that describe who started turngate, and not what a check will find.
// Leaving them out of the key lets a Stop, a commit and a terminal share passes. "*" ends a prefix.
var incidental = [...]string{
	// The terminal.
	"TERM", "TERM_*", "COLORTERM", "COLORFGBG", "COLUMNS", "LINES", "NO_COLOR", "LS_COLORS", "LSCOLORS", "TTY", "GPG_TTY",
	"WINDOWID", "TMUX", "TMUX_PANE", "STY", "WINDOW", "ITERM_*", "KITTY_*", "WEZTERM_*", "ALACRITTY_*", "GHOSTTY_*",
	"KONSOLE_*", "VTE_VERSION", "WT_SESSION", "WT_PROFILE_ID", "SSH_TTY", "SSH_CLIENT", "SSH_CONNECTION",
	"GNOME_TERMINAL_*", "VSCODE_*", "ZELLIJ*", "PAGER", "GIT_PAGER", "GH_PAGER",
	// The shell.
	"_", "PWD", "OLDPWD", "SHLVL", "SHELL", "PS1", "PS2", "PROMPT_COMMAND", "HISTFILE", "HISTSIZE", "HISTCONTROL",
	"STARSHIP_*", "ATUIN_*", "HYPERFINE_*",
	// The client.
	"CLAUDECODE", "CLAUDE_CODE_*", "CLAUDE_PROJECT_DIR", "CLAUDE_PID", "CLAUDE_EFFORT", "CLAUDE_ENV_FILE",
	"CLAUDE_PLUGIN_*", "AI_AGENT", "COREPACK_ENABLE_AUTO_PIN", "NoDefaultCurrentDirectoryInExePath", "CODEX_*",
	"GEMINI_CLI", "GEMINI_CLI_*", "GEMINI_CWD", "GEMINI_PROJECT_DIR", "GEMINI_SESSION_ID", "GEMINI_PLANS_DIR",
	"CURSOR_VERSION", "CURSOR_PROJECT_DIR", "COPILOT_CLI", "COPILOT_PROJECT_DIR",
	// Make.
	"MAKEFLAGS", "MFLAGS", "MAKELEVEL", "MAKEOVERRIDES", "MAKE_TERMOUT", "MAKE_TERMERR",
	// Git's call of a hook, and a hook manager's.
	"GIT_AUTHOR_NAME", "GIT_AUTHOR_EMAIL", "GIT_AUTHOR_DATE", "GIT_EDITOR", "GIT_EXEC_PATH", "GIT_REFLOG_ACTION",
	"PRE_COMMIT",
}

func isIncidental(name string) bool {
	return slices.ContainsFunc(incidental[:], func(entry string) bool {
		prefix, open := strings.CutSuffix(entry, "*")
		return name == entry || open && strings.HasPrefix(name, prefix)
	})
}

// relevant returns the variables that count in a check's key, sorted. An incidental one counts after all
// if the command mentions it.
func relevant(env []string, command string) []string {
	kept := slices.DeleteFunc(slices.Clone(env), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		mentioned := strings.Contains(command, "$"+name) || strings.Contains(command, "${"+name)
		return isIncidental(name) && (!mentioned || name == "PWD" || name == "_")
	})
	for i, entry := range kept {
		if dirs, ok := strings.CutPrefix(entry, "PATH="); ok {
			kept[i] = "PATH=" + strings.Join(slices.DeleteFunc(filepath.SplitList(dirs), isClientFolder), "\n")
		}
	}
	slices.Sort(kept)
	return kept
}

// Codex puts its own helpers on PATH, in a folder whose name is new in every session.
func isClientFolder(dir string) bool {
	return filepath.Base(dir) == "codex-path" || strings.HasPrefix(filepath.Base(dir), "codex-arg0")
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
