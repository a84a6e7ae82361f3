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

// splitCommands lists the commands of shell text or a recipe, less those that only print.
func splitCommands(script string) commands {
	var all commands
	for line := range strings.Lines(strings.ReplaceAll(script, "\\\n", " ")) {
		line, _, _ = strings.Cut(" "+strings.TrimSpace(line), " #")
		for _, text := range strings.FieldsFunc(withoutMessages(line), separatesCommands) {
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

// withoutMessages drops the quoted text that a line prints, in which a ";" starts no command.
func withoutMessages(line string) string {
	parts := strings.Split(line, `echo "`)
	for i, part := range parts[1:] {
		if message, rest, _ := strings.Cut(part, `"`); !containsAny(message, "$(", "`") {
			parts[i+1] = rest
		}
	}
	return strings.Join(parts, "echo ")
}

func separatesCommands(r rune) bool { return strings.ContainsRune(";&|()`", r) }

// after returns the words that follow a phrase such as "go test", whose program may have a folder or a version.
func (c command) after(phrase string) (command, bool) {
	want := strings.Fields(phrase)
	for i := 0; i+len(want) <= len(c); i++ {
		if (c[i] == want[0] || programName(c[i]) == want[0]) && slices.Equal(c[i+1:i+len(want)], want[1:]) {
			return c[i+len(want):], true
		}
	}
	return nil, false
}

// runs says whether one of the phrases stands anywhere in the command.
func (c command) runs(phrases ...string) bool {
	return slices.ContainsFunc(phrases, func(phrase string) bool {
		_, found := c.after(phrase)
		return found
	})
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

// hasInOrder says whether a program is followed by the other words of a phrase, with anything between them,
// as "git reset" is in "git -C web reset". A word of the phrase may have wildcards.
func (c command) hasInOrder(phrase string) bool {
	want := strings.Fields(phrase)
	for _, word := range c {
		if len(want) > 0 && (matches(want[0], word) || matches(want[0], programName(word))) {
			want = want[1:]
		}
	}
	return len(want) == 0
}

// programName is a word without the folder and the version that it may have as a program.
func programName(word string) string {
	word = word[strings.LastIndexByte(word, '}')+1:] // as in ${PREFIX}ruff
	name, _, _ := strings.Cut(path.Base(word), "@")
	return strings.TrimSuffix(strings.TrimSuffix(name, ".phar"), ".js")
}

// launchers are the words that may stand before the program that does a command's work.
var launchers = []string{
	"!", "{", "if", "then", "else", "do", "while", "until", "exec", "time", "env", "sudo", "nice", "timeout", "xargs",
	"sh", "bash", "cross-env", "dotenv", "npx", "bunx", "npm", "pnpm", "yarn", "bun", "node", "c8", "nyc",
	"uv", "uvx", "poetry", "pdm", "pipenv", "hatch", "python", "python3", "coverage", "bundle", "run", "tool",
	"pipx", "php", "xcrun",
}

// valueFlags are the flags, of launchers and of the tools that init knows, whose value may look like a path.
var valueFlags = []string{
	"--group", "--extra", "--with", "--python", "--package", "--env-file", "-e", "--source",
	"--config", "--config-file", "--config-path", "--ignore", "--ignore-path", "--ignore-pattern", "--exclude",
	"--extend-exclude", "--ext", "--cache-location", "--cache-dir", "--plugin", "--rulesdir",
	"--resolve-plugins-relative-to", "--plugin-search-dir", "--tsconfig", "--cov", "--rootdir", "--settings-path",
}

// programIndex finds the program that does the command's work, past variables and launchers such as "uv run".
// It is the command's length if there is none.
func (c command) programIndex() int {
	for i, word := range c {
		isDuration := strings.Trim(word, "0123456789s") == ""
		isSetting := strings.HasPrefix(word, "-") || strings.Contains(word, "=") || isDuration
		isValue := i > 0 && slices.Contains(valueFlags, c[i-1])
		isLauncher := slices.Contains(launchers, programName(word))
		if !isSetting && !isValue && !isLauncher && !c.precedesModule(i) {
			return i
		}
	}
	return len(c)
}

// precedesModule says whether a word only leads up to Python's "-m": a variable that holds flags or an interpreter,
// or anything that is given to "coverage run".
func (c command) precedesModule(i int) bool {
	isVariable := strings.HasPrefix(c[i], "$") && i+1 < len(c) && c[i+1] == "-m"
	isForCoverage := slices.Index(c, "-m") >= i && c[:i].runs("coverage run")
	return isVariable || isForCoverage
}

// arguments returns what follows a phrase such as "ruff check", if that is the command's own program.
func (c command) arguments(phrase string) (command, bool) {
	own, want := c[c.programIndex():], strings.Fields(phrase)
	if len(own) < len(want) || programName(own[0]) != want[0] || !slices.Equal(own[1:len(want)], want[1:]) {
		return nil, false
	}
	return own[len(want):], true
}

// is says whether the command's own program is one of the phrases.
func (c command) is(phrases ...string) bool {
	return slices.ContainsFunc(phrases, func(phrase string) bool {
		_, found := c.arguments(phrase)
		return found
	})
}

// values lists what the flags are set to, with "=" or in the next word.
func (c command) values(flags ...string) []string {
	var values []string
	for i, word := range c {
		name, value, joined := strings.Cut(word, "=")
		switch {
		case !slices.Contains(flags, name):
		case joined:
			values = append(values, strings.Trim(value, `"'`))
		case i+1 < len(c):
			values = append(values, c[i+1])
		}
	}
	return values
}

func shellWord(text string) string {
	quoted, _ := syntax.Quote(text, syntax.LangBash) // fails only on a null byte, which names no file
	return quoted
}

func (c command) lowerCase() command {
	lower := make(command, len(c))
	for i, word := range c {
		lower[i] = strings.ToLower(word)
	}
	return lower
}
