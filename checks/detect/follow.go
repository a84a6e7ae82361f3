package detect

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// maxFollowed bounds the work on scripts that call each other from ever more folders.
const maxFollowed = 2000

// follow lists what a script runs, through package scripts, make targets and script files, in any folder.
func (f folder) follow(script string) commands {
	w := follower{seen: map[string]bool{}}
	return w.follow(f, script)
}

// followHere is follow for the commands that run in this very folder.
func (f folder) followHere(script string) commands {
	w := follower{seen: map[string]bool{}, staysInFolder: true}
	return w.follow(f, script)
}

// A follower collects commands, breadth first.
type follower struct {
	staysInFolder bool
	seen          map[string]bool
	queue         []placedScript
}

// A placedScript is shell text with the folder in which it starts.
type placedScript struct {
	folder folder
	text   string
}

func (w *follower) follow(start folder, script string) commands {
	var all commands
	for w.queue = []placedScript{{folder: start, text: script}}; len(w.queue) > 0; w.queue = w.queue[1:] {
		next := w.queue[0]
		// How long a cd lasts is not known, so a command may run in any folder named before it.
		folders := []folder{next.folder}
		for line := range strings.Lines(strings.ReplaceAll(next.text, "\\\n", " ")) {
			for _, c := range splitCommands(line) {
				if w.staysInFolder && c.leavesFolder() {
					break
				}
				all = append(all, c)
				if c[0] == "cd" && len(c) > 1 {
					folders = append(folders, next.folder.sub(c[1]))
				}
				for _, f := range folders {
					all = append(all, w.visitCalls(f, c)...)
				}
			}
		}
	}
	return all
}

var folderFlags = []string{"-C", "--directory", "--prefix", "--cwd", "--dir"}

func (c command) runsScripts() bool {
	return c.runs("npm", "pnpm", "yarn", "bun", "run-s", "run-p", "npm-run-all", "concurrently")
}

// delegates says whether the command runs the scripts of a workspace's members.
func (c command) delegates() bool {
	selectsMembers := c.has("-r", "--recursive", "--filter", "-F", "--workspaces", "-ws", "workspaces",
		"--workspace", "-w", "workspace")
	return c.runs("turbo", "nx", "lerna") || c.runsScripts() && selectsMembers
}

func (c command) leavesFolder() bool {
	startsOthers := c.runsScripts() || c.runs("make")
	return c[0] == "cd" || c.delegates() || startsOthers && c.has(folderFlags...)
}

// visit queues a script, unless it has been seen.
func (w *follower) visit(f folder, name string, text func() string) {
	if w.isNew(f, name) {
		w.queue = append(w.queue, placedScript{folder: f, text: text()})
	}
}

func (w *follower) isNew(f folder, name string) bool {
	key := f.dir + "\x00" + name
	if w.seen[key] || len(w.seen) >= maxFollowed {
		return false
	}
	w.seen[key] = true
	return true
}

// visitCalls queues the scripts that a command calls. It returns what it finds in those of other languages.
func (w *follower) visitCalls(f folder, c command) commands {
	target := f
	for _, dir := range c.values(folderFlags...) {
		target = f.sub(dir)
	}
	if c.delegates() {
		for _, manifest := range f.list("package.json") {
			if manifest != "package.json" {
				w.visitPackageScripts(f.sub(path.Dir(manifest)), c)
			}
		}
	}
	switch {
	case c.runsScripts():
		w.visitPackageScripts(target, c)
	case c.runs("make"):
		m := target.makefile()
		for _, word := range c {
			w.visit(target, "make "+word, func() string { return m.script(m.reach(word)) })
		}
	}
	return w.visitFiles(f, c)
}

func (w *follower) visitPackageScripts(f folder, c command) {
	scripts := f.packageScripts()
	for _, word := range c {
		for _, name := range slices.Sorted(maps.Keys(scripts)) {
			if matches(strings.TrimPrefix(word, "npm:"), name) {
				w.visit(f, "npm "+name, func() string {
					return scripts["pre"+name].Str + "\n" + scripts[name].Str + "\n" + scripts["post"+name].Str
				})
			}
		}
	}
}

func (f folder) packageScripts() map[string]gjson.Result {
	return gjson.Get(f.read("package.json"), "scripts").Map()
}

func (w *follower) visitFiles(f folder, c command) commands {
	var found commands
	for i, word := range c {
		isProgram := i == c.programIndex() || i > 0 && slices.Contains([]string{"tsx", "ts-node", "zx"}, c[i-1])
		hasShellName := strings.HasSuffix(word, ".sh") && !c.runs("shellcheck")
		if !isProgram && !hasShellName {
			continue
		}
		name := f.scriptFile(word)
		if name == "" || !w.isNew(f, "file "+name) {
			continue
		}
		text := f.read(name)
		if hasShellName || isShellScript(text) {
			w.queue = append(w.queue, placedScript{folder: f, text: text})
		} else {
			found = append(found, commandsInCode(text)...)
		}
	}
	return found
}

// scriptFile is the project's file that a word names. One behind a variable, as in "$here/reset.sh", is found by
// the rest of its name.
func (f folder) scriptFile(word string) string {
	if _, found := slices.BinarySearch(f.files, f.path(word)); found {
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
