package cache

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"turngate/checks"
	"turngate/checks/checkout"
	"turngate/checks/ecosystem"
)

// Only so much of a script is read, and scripts are followed only so far.
const (
	maxScriptBytes = 256 << 10
	maxScriptDepth = 6
)

// mentions are the files that a check's command names, and the programs that its scripts name in turn.
type mentions struct {
	paths     map[string]Role // absolute; those of the command itself need not exist
	variables []string        // the clients' settings that a script reads, each with its "$"
	folders   []string        // that a script puts on PATH, or that hold what a wildcard picks
	git       bool            // one of them says "git"

	env  []string
	read map[string]bool // the scripts that have been followed
}

// readMentions reads a check's command, and the shell scripts, makefiles and package scripts that it leads to.
// Variables take their values from env.
func readMentions(top string, check checks.Check, env []string) *mentions {
	m := &mentions{paths: map[string]Role{}, env: env, read: map[string]bool{}}
	dir := filepath.Join(top, check.Dir)
	words := Words(check, env)
	for _, word := range words {
		if word.Text == "" {
			continue
		}
		file := within(within(dir, word.Dir), word.Text)
		if parent := filepath.Dir(file); strings.ContainsAny(filepath.Base(file), "*?") {
			m.folders = append(m.folders, parent)
		}
		if m.paths[file] == Argument {
			m.paths[file] = word.Role
		}
	}
	m.follow(words, dir, 1)
	return m
}

// follow reads the scripts that some words start.
func (m *mentions) follow(words []Word, dir string, depth int) {
	for i, word := range words {
		m.git = m.git || isGit(word.Text)
		if depth > maxScriptDepth {
			continue
		}
		from := within(dir, word.Dir)
		if word.Role == Script || strings.Contains(word.Text, "/") || ecosystem.IsShellScript(word.Text) {
			m.readScript(within(from, word.Text), from, depth)
		}
		// A program on PATH may be a wrapper for one that is not.
		if word.Role == Program && m.env != nil && !strings.Contains(word.Text, "/") {
			m.readProgram(word.Text, from, depth)
		}
		for _, name := range ecosystem.TaskFiles(word.Text) {
			m.readTasks(filepath.Join(from, name), words[i+1:], depth)
		}
	}
}

func isGit(word string) bool {
	return word == "git" || strings.HasSuffix(word, "/git") || strings.Contains(word, ".git/")
}

// readProgram notes the program that a name starts, and follows it if it is a script.
func (m *mentions) readProgram(name, dir string, depth int) {
	if m.read[name] || IsBuiltin(name) {
		return
	}
	m.read[name] = true
	if program := LookPath(name, dir, m.env); program != "" {
		m.noteMentioned(program)
		mentionedGit := m.git // its other uses say nothing of this one
		m.readScript(program, dir, depth)
		m.git = mentionedGit
	}
}

// readScript follows a shell script. Of one in another language, it asks only whether it speaks of git.
func (m *mentions) readScript(file, dir string, depth int) {
	extension := filepath.Ext(file)
	if m.read[file] || extension != "" && !ecosystem.IsScript(file) {
		return
	}
	m.read[file] = true
	if info, err := os.Stat(file); err != nil || !info.Mode().IsRegular() || info.Size() > maxScriptBytes {
		return
	}
	text, _ := checkout.ReadSmall(file, 0)
	if extension != "" || strings.HasPrefix(text, "#!") {
		text, _ = checkout.ReadSmall(file, maxScriptBytes)
	}
	first, _, _ := strings.Cut(text, "\n")
	hasShebang := strings.HasPrefix(first, "#!")
	if name := interpreterIn(first); hasShebang && m.env != nil && name != "" && !strings.Contains(name, "/") {
		m.readProgram(name, dir, depth+1)
	}
	switch {
	case ecosystem.IsShellScript(file) || hasShebang && strings.HasSuffix(strings.TrimSpace(first), "sh"):
		m.follow(m.programsIn(text, dir, filepath.Dir(file)), dir, depth+1)
	case hasShebang && extension == "":
		m.programsIn(first, dir, dir)
	case extension != "":
		quoted := [...]string{`"git"`, `'git'`, `"git `, `'git `, "`git "}
		m.git = m.git || slices.ContainsFunc(quoted[:], func(word string) bool { return strings.Contains(text, word) })
	}
}

// readTasks reads a task runner's file. Of a package.json, it reads the scripts that the arguments name.
func (m *mentions) readTasks(file string, arguments []Word, depth int) {
	text, err := checkout.ReadSmall(file, maxScriptBytes)
	dir := filepath.Dir(file)
	if err != nil {
		return
	}
	if filepath.Base(file) != "package.json" {
		// Most targets are not the check's, so their talk of git says nothing of it.
		if mentionedGit := m.git; !m.read[file] {
			m.read[file] = true
			m.follow(m.programsIn(text, dir, dir), dir, depth+1)
			m.git = mentionedGit
		}
		return
	}
	scripts := gjson.Get(text, "scripts").Map()
	for _, argument := range arguments {
		for _, name := range [...]string{"pre" + argument.Text, argument.Text, "post" + argument.Text} {
			if script, exists := scripts[name]; exists && !m.read[file+" "+name] {
				m.read[file+" "+name] = true
				m.follow(m.programsIn(script.Str, dir, dir), dir, depth+1)
			}
		}
	}
}

// programsIn notes the scripts and programs that a script's text names by a path, from the folder in which it
// runs or from its own. It returns the text's words, with those paths made absolute.
func (m *mentions) programsIn(text, dir, ownDir string) []Word {
	var words []Word
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line)
		if strings.HasPrefix(line, "#") && !strings.HasPrefix(line, "#!") {
			continue
		}
		if _, value, setsPath := strings.Cut(" "+line, " PATH="); setsPath {
			m.notePathFolders(value, dir)
		}
		for i, word := range splitWords(nil, m.expand(line), "") {
			name := strings.TrimLeft(strings.TrimPrefix(word.Text, "#!"), "@")
			if !strings.Contains(name, "/") && !ecosystem.IsScript(name) {
				words = append(words, Word{Text: name})
				if i == 0 {
					words[len(words)-1].Role = Program
				}
				continue
			}
			m.git = m.git || isGit(name)
			// What stood before the slash may have been the script's own folder, as in $(dirname "$0")/lib.sh.
			for _, file := range [...]string{within(dir, name), filepath.Join(ownDir, name)} {
				if isProgram(file) {
					m.noteMentioned(file)
					words = append(words, Word{Text: file})
					break
				}
			}
		}
	}
	return words
}

// notePathFolders notes the folders in what a script gives to PATH, but for those that it had already.
func (m *mentions) notePathFolders(value, dir string) {
	value, _, _ = strings.Cut(value, " ")
	for folder := range strings.SplitSeq(strings.Trim(value, `"'`), ":") {
		if strings.Contains(folder, "/") {
			m.folders = append(m.folders, within(dir, m.expand(folder)))
		}
	}
}

func (m *mentions) noteMentioned(file string) {
	if _, named := m.paths[file]; !named {
		m.paths[file] = Mentioned
	}
}

// expand fills in the variables of a line of shell or make. One that only the script knows is left empty.
func (m *mentions) expand(line string) string {
	line = strings.ReplaceAll(line, "$(HOME)", "$HOME")
	line = strings.ReplaceAll(line, "~/", "$HOME/")
	return os.Expand(line, func(name string) string {
		if matchesName(clientSettings[:], name) {
			m.variables = append(m.variables, "$"+name)
		}
		return Getenv(m.env, name)
	})
}

func isProgram(file string) bool {
	info, err := os.Stat(file)
	if err != nil || !info.Mode().IsRegular() {
		return false
	}
	isExecutable := info.Mode()&0o111 != 0
	if runtime.GOOS == "windows" { // which has no such mode
		isExecutable = slices.Contains([]string{"", ".exe", ".cmd", ".bat"}, strings.ToLower(filepath.Ext(file)))
	}
	return isExecutable || ecosystem.IsScript(file)
}
