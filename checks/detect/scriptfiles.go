package detect

import (
	"path"
	"slices"
	"strings"
)

// visitFiles queues the shell scripts that a command starts, and says whether there are any. In a script of another
// language it looks only for what may do harm.
func (w *follower) visitFiles(at place, c command) bool {
	calls := false
	for i, word := range c {
		isProgram := i == c.programIndex() || i > 0 && slices.Contains([]string{"tsx", "ts-node", "zx"}, c[i-1])
		hasShellName := strings.HasSuffix(word, ".sh") && !c.runs("shellcheck")
		isWrapper := slices.Contains([]string{"mvnw", "gradlew"}, programName(word))
		if !isProgram && !hasShellName || isWrapper {
			continue
		}
		name := at.scriptFile(word)
		if name == "" {
			continue
		}
		text := at.read(name)
		isShell := hasShellName || isShellScript(text)
		calls = calls || isShell
		switch {
		case !w.isNew(at, "file "+name):
		case isShell:
			w.queue = append(w.queue, placedScript{place: at, text: text})
		default:
			w.all = append(w.all, commandsInCode(text)...)
		}
	}
	return calls
}

// scriptFile is the project's file that a word names. One behind a variable, as in "$here/reset.sh", is found by
// the rest of its name.
func (f folder) scriptFile(word string) string {
	if f.lists(word) {
		return word
	}
	variable, rest, _ := strings.Cut(word, "/")
	if rest == "" || variable != "" && !strings.HasPrefix(variable, "$") {
		return ""
	}
	for _, file := range f.list(literal(path.Base(rest))) {
		if strings.HasSuffix("/"+file, "/"+strings.TrimLeft(rest, "./")) {
			return file
		}
	}
	return ""
}

func isShellScript(text string) bool {
	first, _, _ := strings.Cut(text, "\n")
	return strings.HasPrefix(first, "#!") && containsAny(first, "/sh", " sh", "bash", "zsh", "dash")
}

// commandsInCode finds, in a script of another language, the calls that discard something or use a service.
func commandsInCode(code string) commands {
	var found commands
	for line := range strings.Lines(code) {
		if !containsAny(line, "exec", "spawn", "subprocess", "system", "run(", "call(", "$`") {
			continue
		}
		calls := splitCommands(strings.NewReplacer(",", " ", "[", " ", "]", " ").Replace(line))
		for _, c := range calls {
			// SQL on its own is likely a test's, on a database of its own.
			if c.discardsThroughTool() || c.service() != noService {
				found = append(found, c)
			}
		}
	}
	return found
}
