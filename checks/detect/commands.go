package detect

import (
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// A command is the words of one simple command. The split is rough: it only has to spot tools and their flags.
type command []string

type commands []command

func splitCommands(script string) commands {
	var all commands
	for line := range strings.Lines(strings.ReplaceAll(script, "\\\n", " ")) {
		line, _, _ = strings.Cut(" "+strings.TrimSpace(line), " #")
		for _, text := range strings.FieldsFunc(line, func(r rune) bool { return strings.ContainsRune(";&|()`", r) }) {
			var words command
			for _, word := range strings.Fields(text) {
				words = append(words, strings.Trim(word, `"'`))
			}
			if len(words) > 0 {
				words[0] = strings.TrimLeft(words[0], "@+-")
			}
			// A message that names a fixer does not run it.
			if len(words) > 0 && words[0] != "echo" && words[0] != "printf" {
				all = append(all, words)
			}
		}
	}
	return all
}

// after returns the words that follow a phrase such as "go test", whose program may have a folder or a version.
func (c command) after(phrase string) (command, bool) {
	want := strings.Fields(phrase)
	for i := 0; i+len(want) <= len(c); i++ {
		program, _, _ := strings.Cut(path.Base(c[i]), "@")
		if (c[i] == want[0] || program == want[0]) && slices.Equal(c[i+1:i+len(want)], want[1:]) {
			return c[i+len(want):], true
		}
	}
	return nil, false
}

func (c command) runs(phrases ...string) bool {
	return slices.ContainsFunc(phrases, func(phrase string) bool { _, ok := c.after(phrase); return ok })
}

// has says whether one of the flags is there, and not set to false.
func (c command) has(flags ...string) bool {
	return slices.ContainsFunc(c, func(word string) bool {
		name, value, _ := strings.Cut(word, "=")
		return value != "false" && slices.Contains(flags, name)
	})
}

func (cs commands) run(phrases ...string) bool {
	return slices.ContainsFunc(cs, func(c command) bool { return c.runs(phrases...) })
}

// A hazard is why a script cannot serve as a check, worded to follow its name.
type hazard string

const (
	harmless hazard = ""
	rewrites hazard = "rewrites files"
	watches  hazard = "keeps running"
	cleans   hazard = "deletes what other checks may be using"
	recurses hazard = "calls turngate"
)

func (cs commands) hazard() hazard {
	for _, c := range cs {
		if h := c.hazard(); h != harmless {
			return h
		}
	}
	return harmless
}

var rewriteFlags = []string{"--fix", "--write", "--apply", "--apply-unsafe", "--in-place", "--autocorrect", "--fix-only", "--updateSnapshot", "--update-snapshots", "--snapshot-update"}

func (c command) hazard() hazard {
	switch {
	case c.runs("turngate run", "turngate hook") || c[0] == "turngate":
		return recurses
	case c.runs("pip install", "npm install", "npm i", "go install", "command -v", "which"):
		return harmless
	case c.has("--watch", "--watchAll", "--ui", "--looponfail"),
		c.has("-w") && c.runs("tsc", "vue-tsc", "vitest", "mocha", "ava"),
		c.runs("nodemon", "ptw", "pytest-watch", "watchexec", "entr", "cargo watch", "vitest watch", "vitest dev", "cypress open"):
		return watches
	case c.has(rewriteFlags...),
		c.has("-w") && c.runs("gofmt", "goimports", "gofumpt", "prettier", "shfmt"),
		c.has("-i") && c.runs("sed", "clang-format", "yapf", "autopep8"),
		c.has("-u", "--update") && c.runs("jest", "vitest"),
		c.runs("go fmt", "go generate", "go get", "go mod vendor", "git clean", "git stash", "go fix", "cargo fix", "dprint fmt", "pre-commit run", "prek run", "lint-staged", "spotless:apply", "spotlessApply"),
		c.runs("go mod tidy", "golangci-lint fmt", "cargo fmt", "rustfmt", "black", "isort", "ruff format", "deno fmt", "terraform fmt") &&
			!c.has("--check", "--check-only", "--diff", "-diff", "-check", "-c", "--version"):
		return rewrites
	}
	return harmless
}

func shellWord(text string) string {
	quoted, _ := syntax.Quote(text, syntax.LangBash) // fails only on a null byte, which names no file
	return quoted
}
