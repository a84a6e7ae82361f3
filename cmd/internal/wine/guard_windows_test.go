package main

import (
	"path/filepath"
	"strings"
	"testing"
)

func TestGuardReadsDriveLetters(t *testing.T) {
	p := newProject(t, "[guard]\nprotect = [\"secrets/**\"]\n")
	p.write("secrets/key", "")
	p.write("src/a.go", "")
	spellings := map[string]func(string) string{
		"backslashes":    func(path string) string { return path },
		"slashes":        filepath.ToSlash,
		"lower case":     strings.ToLower,
		"upper case":     strings.ToUpper,
		"extended":       func(path string) string { return `\\?\` + path },
		"as in Git Bash": func(path string) string { return "/" + strings.ToLower(path[:1]) + filepath.ToSlash(path[2:]) },
	}
	const refused, quiet = `"deny"`, "!{"
	verdicts := map[string]string{
		p.path("src/a.go"):            quiet,
		p.path("secrets/key"):         refused,
		p.top[:2] + `\elsewhere\a.go`: refused,
		"Q" + p.path("src/a.go")[1:]:  refused, // the same path on another drive
	}
	for name, spell := range spellings {
		t.Run(name, func(t *testing.T) {
			p := &project{T: t, top: p.top, env: p.env}
			for path, verdict := range verdicts {
				if name != "as in Git Bash" { // to any other program, /c is a folder on the current drive
					p.hook("PreToolUse", toolCall{"Write": {"file_path": spell(path)}}).ends(0, verdict)
				}
				p.hook("PreToolUse", toolCall{"Bash": {"command": "echo >'" + spell(path) + "'"}}).ends(0, verdict)
			}
		})
	}
}
