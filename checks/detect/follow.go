package detect

import (
	"path"
	"slices"
	"strings"

	"turngate/checks/ecosystem"
)

// maxFollowed bounds the work on scripts that call each other from ever more folders.
const maxFollowed = 2000

// A trace is what some shell text is seen to run, through scripts, tasks and script files, in any folder.
type trace struct {
	all commands // whatever may run
	// leaves are the commands that do the work, as opposed to calling others, where it is plain in which folder.
	leaves []placedCommand
	cleans bool // it reaches a task called clean
}

// A placedCommand is a command with the folder in which it runs.
type placedCommand struct {
	dir   string
	words command
}

func (c placedCommand) String() string {
	if c.dir == "" {
		return strings.Join(c.words, " ")
	}
	return strings.Join(c.words, " ") + " in " + c.dir
}

func (t trace) runs(c placedCommand) bool {
	return slices.ContainsFunc(t.leaves, func(leaf placedCommand) bool {
		return leaf.dir == c.dir && slices.Equal(leaf.words, c.words)
	})
}

func (t trace) duties() []duty {
	var duties []duty
	for _, leaf := range t.leaves {
		known, found := leaf.words.tool()
		d := duty{tool: known, dir: leaf.dir}
		if known.role == roleTypes && known.toolchain == ecosystem.Node {
			d.config = path.Clean(strings.TrimSuffix(strings.Join(leaf.words.values("-p", "--project"), ""), "tsconfig.json"))
		}
		if found && !slices.Contains(duties, d) {
			duties = append(duties, d)
		}
	}
	return duties
}

func (f folder) trace(script string) trace {
	w := follower{seen: map[visit]bool{}}
	return w.follow(f, script)
}

// followHere lists the commands of a script that run in this very folder.
func (f folder) followHere(script string) commands {
	w := follower{seen: map[visit]bool{}, staysInFolder: true}
	return w.follow(f, script).all
}

// A follower collects commands, breadth first.
type follower struct {
	trace
	staysInFolder bool
	seen          map[visit]bool
	queue         []placedScript
}

// A place is a folder in which a command runs, or only may.
type place struct {
	folder
	certain bool
	// forDependencies says that an engine runs this only in the members on which others depend.
	forDependencies bool
}

// A visit is a task or a file, read from some place.
type visit struct {
	place place
	name  string
}

// A placedScript is shell text with the place at which it starts.
type placedScript struct {
	place place
	text  string
	task  string // the call that it stands for
}

func (w *follower) follow(start folder, script string) trace {
	w.queue = []placedScript{{place: place{folder: start, certain: true}, text: script}}
	for ; len(w.queue) > 0; w.queue = w.queue[1:] {
		w.read(w.queue[0])
	}
	return w.trace
}

func (w *follower) read(script placedScript) {
	// How long a cd lasts is not known, so a command may run in any folder named before it.
	named := []folder{script.place.folder}
	lineStart := script.place
	for line := range strings.Lines(strings.ReplaceAll(script.text, "\\\n", " ")) {
		here, all := lineStart, splitCommands(line)
		for _, c := range all {
			if w.staysInFolder && c.leavesFolder() {
				break
			}
			w.all = append(w.all, c)
			if c[0] == "cd" && len(c) > 1 && !strings.Contains(c[1], "$") {
				here.folder = here.sub(c[1])
				named = append(named, script.place.sub(c[1]))
			}
			// An alias of mix may call the task that it replaces.
			callsOthers := w.visitCalls(here, c) && strings.Join(c[:min(2, len(c))], " ") != script.task
			if here.certain && !callsOthers && !c.isPlumbing() {
				w.leaves = append(w.leaves, placedCommand{dir: here.dir, words: c})
			}
			for _, f := range named {
				if f != here.folder {
					w.visitCalls(place{folder: f}, c)
				}
			}
		}
		if len(all) == 1 {
			lineStart = here
		}
	}
}

// isPlumbing says whether a command is only the shell's own, or sets a variable.
func (c command) isPlumbing() bool {
	own := c[c.programIndex():]
	_, isTool := c.tool()
	builtins := []string{
		"cd", "set", "unset", "export", "exit", "[", "[[", "fi", "done", "esac", "}", "for", "case", "$", "",
	}
	return !isTool && (len(own) == 0 || slices.Contains(builtins, own[0]))
}

func (w *follower) isNew(at place, name string) bool {
	key := visit{place: at, name: name}
	if w.seen[key] || len(w.seen) >= maxFollowed {
		return false
	}
	w.seen[key] = true
	return true
}

// visitCalls queues the tasks and files that a command calls, and says whether there are any.
func (w *follower) visitCalls(at place, c command) bool {
	at.forDependencies = at.forDependencies || c.has(onlyDependencies)
	target := at
	for _, dir := range c.values(folderFlags...) {
		target.folder = at.sub(dir)
	}
	runners := taskRunners()
	calls := w.visitFiles(at, c)
	for _, r := range runners {
		if _, isCall := r.argumentsIn(c); isCall && (r.program != "npm" || !c.delegates()) {
			file := target.taskFile(r)
			calls = w.visitTasks(target, file, file.calledBy(c), c) || calls
		}
	}
	if !c.delegates() {
		return calls
	}
	// The top's own script may be among those that run, as with turbo's "//#lint", unless it is the one that delegates.
	top := place{folder: target.folder}
	scripts := top.taskFile(runners[0])
	w.visitTasks(top, scripts, slices.DeleteFunc(scripts.reach(c.taskWords()...), func(name string) bool {
		return slices.ContainsFunc(splitCommands(scripts.tasks[name].recipe), command.delegates)
	}), c)
	calls = false
	for _, manifest := range at.list("package.json") {
		member := place{folder: at.sub(path.Dir(manifest)), certain: at.certain}
		if manifest != "package.json" && (!at.forDependencies || member.isDependency()) {
			member.certain = member.certain && c.selects(member.folder)
			calls = w.visitTasks(member, member.taskFile(runners[0]), c.taskWords(), c) && member.certain || calls
		}
	}
	return calls
}

func (w *follower) visitTasks(at place, file taskFile, names []string, caller command) bool {
	// A package script's last command gets the caller's flags, as in "npm run format -- --check".
	var flags string
	if caller.callsOneScript() && file.program == "npm" {
		for _, word := range caller {
			if strings.HasPrefix(word, "--") && !slices.Contains(folderFlags, word) && word != "--" {
				flags += " " + word
			}
		}
	}
	reached := file.reach(names...)
	for _, name := range reached {
		w.cleans = w.cleans || name == "clean" && file.toolchain == anyToolchain
		call, recipe := file.program+" "+name, file.tasks[name].recipe
		if name == "%" { // make's rule for any target
			call, recipe = strings.Join(caller, " "), strings.ReplaceAll(recipe, "$*", strings.Join(names, " "))
		}
		if w.isNew(at, call+flags) {
			text := file.expand(recipe) + flags
			script := placedScript{place: at, text: text}
			if file.program == "mix" {
				script.task = call
			}
			w.queue = append(w.queue, script)
		}
	}
	return len(reached) > 0
}
