package ecosystem

import (
	"path"
	"strings"
)

// litterFolders are written by tools, editors and clients for themselves.
var litterFolders = [...]string{
	// Version control.
	".git", ".jj", ".hg", ".svn", ".sl",
	// Tools' caches.
	"__pycache__", ".cache", ".*_cache", ".*-cache", "pytest-cache-files-*", ".hypothesis", ".vite", ".vite-temp",
	".vitest", ".tmp", ".turbo", ".nx", ".gradle", ".kotlin", ".swc", ".elixir_ls", ".bloop", ".metals", ".bsp",
	".ruby-lsp", ".pnpm-store",
	// Editors and clients.
	".idea", ".vscode", ".vs", ".zed", ".fleet", ".history", ".claude", ".codex", ".gemini", ".cursor", ".copilot",
	".opencode", ".serena", ".aider*",
}

// litterFiles are logs, single-file caches, and what editors and desktops leave.
var litterFiles = [...]string{
	"*.log", "*.log.[0-9]*", "nohup.out", "*.pid",
	".eslintcache", ".stylelintcache", ".prettiercache", ".cspellcache", ".php*.cache", "*.tsbuildinfo",
	".watchman-cookie-*", "*.timestamp-*", "*.db-shm", "*.sqlite*-shm", ".git",
	".DS_Store", "Thumbs.db", "desktop.ini", ".*.sw?", "*~", ".#*", "#*#", "*.iml", "Session.vim", ".aider*",
	"CLAUDE.local.md",
}

// litterPaths are caches that only the folder above them gives away.
var litterPaths = [...]string{
	".next/cache", ".next/trace", ".next/dev/cache", ".next/dev/trace", ".angular/cache", "tmp/cache",
}

// IsLitter says whether an ignored file or folder is of no concern to any check: a tool's cache, a log, or an
// editor's or a client's file. name is a slash path, of which the folders above have been asked about already.
func IsLitter(name string, isDir bool) bool {
	name = strings.TrimSuffix(name, "/")
	for _, ending := range litterPaths {
		if strings.HasSuffix(name, ending) && strings.HasSuffix("/"+name, "/"+ending) {
			return true
		}
	}
	base := baseName(name)
	switch {
	case base == "bazel-out" || base == "bazel-testlogs":
		return true
	case !isDir:
		return matchesAny(litterFiles[:], base)
	case base == "log" || base == "logs":
		return path.Dir(name) == "." // further down, it may be a package of that name
	default:
		return matchesAny(litterFolders[:], base)
	}
}

// InLitter is IsLitter for a folder and for each one above it.
func InLitter(dir string) bool {
	for dir = path.Clean(dir); dir != "." && dir != "/"; dir = path.Dir(dir) {
		if IsLitter(dir, true) {
			return true
		}
	}
	return false
}
