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
	"turngate/checks/fspath"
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

	env       []string
	read      map[string]bool   // the scripts that have been followed
	taskFiles map[string]string // the text of each task runner's file that was tried; "" if it is not there
}

// readMentions reads a check's command, and the shell scripts, makefiles and package scripts that it leads to.
// Variables take their values from env.
func readMentions(top string, check checks.Check, env []string) *mentions {
	m := &mentions{paths: map[string]Role{}, env: env, read: map[string]bool{}, taskFiles: map[string]string{}}
	dir := filepath.Join(top, check.Dir)
	words := Words(check, env)
	for _, word := range words {
		if word.Text == "" {
			continue
		}
		file := fspath.From(fspath.From(dir, word.Dir), word.Text)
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
	entered := foldersEntered(words, dir)
	for i, word := range words {
		m.git = m.git || isGit(word.Text)
		if depth > maxScriptDepth {
			continue
		}
		from := fspath.From(dir, word.Dir)
		isShellInput := runsAsShell(word.After) && !ecosystem.IsScript(word.Text)
		mayBeScript := strings.Contains(word.Text, "/") || ecosystem.IsShellScript(word.Text)
		if word.Role == Script || isShellInput || mayBeScript {
			m.readScript(fspath.From(from, word.Text), from, isShellInput, depth)
		}
		// A program on PATH may be a wrapper for one that is not.
		if word.Role == Program && m.env != nil && !strings.Contains(word.Text, "/") {
			m.readProgram(word.Text, from, depth)
		}
		if names := ecosystem.TaskFiles(word.Text); names != nil {
			m.followRunner(names, words[i+1:], from, entered, depth)
		}
	}
}

// foldersEntered lists the folders that some words move to, by cd or by an option such as -C.
func foldersEntered(words []Word, dir string) []string {
	var folders []string
	for _, word := range words {
		if word.isFolder() {
			folders = append(folders, fspath.From(fspath.From(dir, word.Dir), word.Text))
		}
	}
	return folders
}

func (w Word) isFolder() bool { return w.After == "cd" || ecosystem.IsFolderOption(w.After) }

// runsAsShell says whether the file that follows a word is read by a shell.
func runsAsShell(word string) bool { return ecosystem.IsShell(word) || word == "source" || word == "." }

// followRunner reads a task runner's files, which have one of the names. Lines are not told apart, so it looks in
// every folder that the text enters.
func (m *mentions) followRunner(names []string, arguments []Word, dir string, entered []string, depth int) {
	for _, name := range names {
		m.readTasks(filepath.Join(dir, name), dir, arguments, depth)
		for _, folder := range entered {
			file := filepath.Join(folder, name)
			if folder != dir && m.readTasks(file, folder, arguments, depth) {
				m.noteMentioned(file)
			}
		}
	}
	if len(arguments) > 0 && arguments[0].After == "-f" {
		if file := fspath.From(dir, arguments[0].Text); m.readTasks(file, dir, arguments, depth) {
			m.noteMentioned(file)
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
		m.readScript(program, dir, false, depth)
		m.git = mentionedGit
	}
}

// readScript follows a shell script. Of one in another language, it asks only whether it speaks of git.
// isShell says that a shell is to read it, which makes it a shell script unless its first line says otherwise.
func (m *mentions) readScript(file, dir string, isShell bool, depth int) {
	extension := filepath.Ext(file)
	if m.read[file] || !isShell && extension != "" && !ecosystem.IsScript(file) {
		return
	}
	m.read[file] = true
	if info, err := os.Stat(file); err != nil || !info.Mode().IsRegular() || info.Size() > maxScriptBytes {
		return
	}
	text, _ := checkout.ReadSmall(file, 0) // only its start, as it may be a binary
	if isShell || extension != "" || strings.HasPrefix(text, "#!") {
		text, _ = checkout.ReadSmall(file, maxScriptBytes)
	}
	first, _, _ := strings.Cut(text, "\n")
	hasShebang := strings.HasPrefix(first, "#!")
	if name := interpreterIn(first); hasShebang && m.env != nil && name != "" && !strings.Contains(name, "/") {
		m.readProgram(name, dir, depth+1)
	}
	namesShell := slices.ContainsFunc(strings.Fields(first), func(word string) bool {
		return strings.HasSuffix(word, "sh")
	})
	switch {
	case isShell && !hasShebang, ecosystem.IsShellScript(file), hasShebang && namesShell:
		m.follow(m.programsIn(text, dir, filepath.Dir(file)), dir, depth+1)
	case hasShebang && extension == "":
		m.programsIn(first, dir, dir)
	case extension != "":
		quoted := [...]string{`"git"`, `'git'`, `"git `, `'git `, "`git "}
		m.git = m.git || slices.ContainsFunc(quoted[:], func(word string) bool { return strings.Contains(text, word) })
	}
}

// readTasks reads a task runner's file, and says whether it is there. Of a package's manifest, it reads the scripts
// that the arguments name.
func (m *mentions) readTasks(file, dir string, arguments []Word, depth int) bool {
	text, known := m.taskFiles[file]
	if !known {
		text, _ = checkout.ReadSmall(file, maxScriptBytes)
		m.taskFiles[file] = text
	}
	switch {
	case text == "":
	case filepath.Ext(file) == ".json":
		m.readPackageScripts(file, text, arguments, depth)
	case !known:
		mentionedGit := m.git // most targets are not the check's, so their talk of git says nothing of it
		m.follow(m.programsIn(text, dir, filepath.Dir(file)), dir, depth+1)
		m.git = mentionedGit
	}
	return text != ""
}

func (m *mentions) readPackageScripts(file, manifest string, arguments []Word, depth int) {
	scripts, dir := gjson.Get(manifest, "scripts").Map(), filepath.Dir(file)
	for _, argument := range arguments {
		for _, name := range ecosystem.PackageScripts(argument.Text) {
			if !scripts[name].Exists() || m.read[file+" "+name] {
				continue
			}
			m.read[file+" "+name] = true
			for _, line := range scripts[name].Array() { // Composer takes a list too
				m.follow(m.programsIn(line.Str, dir, dir), dir, depth+1)
			}
		}
	}
}

// programsIn notes the scripts and programs that a script's text names by a path: from the folder in which it
// runs, from its own, or from where its latest cd led. It returns the text's words, with those paths made absolute.
func (m *mentions) programsIn(text, dir, ownDir string) []Word {
	var words []Word
	latestDir := dir
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line)
		if strings.HasPrefix(line, "#") && !strings.HasPrefix(line, "#!") {
			continue
		}
		if _, value, setsPath := strings.Cut(" "+line, " PATH="); setsPath {
			m.notePathFolders(value, dir)
		}
		for i, word := range splitWords(nil, m.expand(line), "") {
			word.Text = strings.TrimLeft(strings.TrimPrefix(word.Text, "#!"), "@")
			word.After = strings.TrimLeft(word.After, "@")
			if word.After == "cd" {
				latestDir = fspath.From(dir, word.Text)
			}
			m.git = m.git || isGit(word.Text)
			isPath := strings.Contains(word.Text, "/") || ecosystem.IsScript(word.Text)
			if i == 0 {
				word.Role = Program
			}
			if !isPath || word.isFolder() {
				words = append(words, word)
			}
			if !isPath && !runsAsShell(word.After) {
				continue
			}
			// What stood before the slash may have been the script's own folder, as in $(dirname "$0")/lib.sh.
			besideScript := filepath.Join(ownDir, word.Text)
			files := []string{besideScript, fspath.From(dir, word.Text), fspath.From(latestDir, word.Text)}
			for _, file := range slices.Compact(files) {
				if isProgram(file) || runsAsShell(word.After) && fspath.IsRegular(file) {
					m.noteMentioned(file)
					words = append(words, Word{Text: file, After: word.After})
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
			m.folders = append(m.folders, fspath.From(dir, m.expand(folder)))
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
