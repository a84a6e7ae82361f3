package shell

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"turngate/guard/paths"
)

// A findNode is an operator, a test or an action in find's expression.
type findNode struct {
	name     string // "-a", "-o", "!", or the primary's own
	args     []string
	children []*findNode
}

// A finder is one find command.
type finder struct {
	*shell
	starts             []string    // the folders to search
	rest               []string    // of the expression, while it is parsed
	root               *findNode   // the whole expression
	actions            []*findNode // the nodes in it that print, delete or run something
	minDepth, maxDepth int
	follows            bool // symlinks, as with -L

	found   map[*findNode][]string       // for each action; nil until the search has run
	regexps map[*findNode]*regexp.Regexp // compiled once for all files
}

// find runs find and fd. The disk is searched only if an action changes something, or its output is read.
func (sh shell) find(name string, l commandLine, args []string) {
	if name != "find" {
		args = fdAsFind(l, args)
	}
	f := &finder{shell: &sh, maxDepth: maxVisits}
	// Options come first, then the folders, then the expression.
	for len(args) > 0 && (inList("-H -L -P -E -X -x -s -d --", args[0]) || strings.HasPrefix(args[0], "-O")) {
		f.follows = f.follows || inList("-H -L", args[0])
		args = args[1:]
	}
	for len(args) > 0 && !strings.HasPrefix(args[0], "-") && !inList("( !", args[0]) {
		f.starts = append(f.starts, args[0])
		args = args[1:]
	}
	f.starts, f.rest = orDot(f.starts), args
	f.root = f.parseOr()
	if len(f.actions) == 0 {
		f.actions = []*findNode{{name: "-print"}}
		f.root = &findNode{name: "-a", children: []*findNode{f.root, f.actions[0]}}
	}
	for _, action := range f.actions {
		f.runAction(action)
	}
}

// fdAsFind spells an fd command as the find command that does the same.
func fdAsFind(l commandLine, args []string) []string {
	var action []string
	startsCommand := func(arg string) bool { return inList("-x -X --exec --exec-batch", arg) }
	if at := slices.IndexFunc(args, startsCommand); at >= 0 {
		action = slices.Concat([]string{"-exec"}, args[at+1:])
		if !strings.Contains(strings.Join(action, " "), "{}") {
			action = append(action, "{}")
		}
		l = findIn(fileTools, "fd").grammar().parse(args[:at])
	}
	depths := []string{"-mindepth", "1", "-maxdepth", l.last("-d --max-depth", "9999")}
	find := slices.Concat(orDot(l.after(1)), depths)
	if !l.has("-H --hidden -u") {
		find = append(find, "-name", ".*", "-prune", "-o")
	}
	if pattern := l.operand(0); l.has("-g --glob") {
		find = append(find, "-name", pattern)
	} else if pattern != "" {
		find = append(find, "-name-regex", pattern) // a test that the real find lacks
	}
	if extensions := l.all("-e --extension"); len(extensions) > 0 {
		find = append(find, "-name", "*."+groupOpen+"@"+strings.Join(extensions, "|")+groupClose)
	}
	if kind := l.last("-t --type", ""); kind != "" {
		find = append(find, "-type", kind[:1])
	}
	if action == nil {
		action = []string{"-print"}
	}
	return append(find, action...)
}

// take removes the next n words of the expression, or as many as are left, and returns them.
func (f *finder) take(n int) []string {
	taken := f.rest[:min(n, len(f.rest))]
	f.rest = f.rest[len(taken):]
	return taken
}

// nextIs says whether the next word of the expression is in a list.
func (f *finder) nextIs(words string) bool { return len(f.rest) > 0 && inList(words, f.rest[0]) }

// parseOr reads an expression up to its end or a closing parenthesis: alternatives, each a row of primaries that
// must all pass.
func (f *finder) parseOr() *findNode {
	or := &findNode{name: "-o"}
	for {
		and := &findNode{name: "-a"}
		for len(f.rest) > 0 && !f.nextIs("-o -or , )") {
			and.children = append(and.children, f.parsePrimary())
		}
		or.children = append(or.children, and)
		if !f.nextIs("-o -or ,") {
			return or
		}
		if f.take(1)[0] == "," { // both sides run
			and.children = append(and.children, &findNode{name: "-false"})
		}
	}
}

// findValues are the primaries of find that take one argument.
const findValues = "-name -iname -path -ipath -wholename -iwholename -regex -iregex -name-regex -regextype -type " +
	"-xtype -lname -ilname -size -perm -user -group -uid -gid -links -inum -samefile -fstype -mtime -atime " +
	"-ctime -Btime -mmin -amin -cmin -anewer -cnewer -maxdepth -mindepth -printf -fprint -fprint0 -fls"

// findActions are the primaries that do something with a file. Without one, find prints.
const findActions = "-exec -execdir -ok -okdir -delete -print -print0 -printf -ls -fprint -fprint0 -fprintf -fls"

// parsePrimary reads one test or action with its arguments, a negation, or an expression in parentheses.
func (f *finder) parsePrimary() *findNode {
	f.enter()
	defer f.leave()
	node := &findNode{name: strings.Join(f.take(1), "")}
	switch name := node.name; {
	case name == "(":
		node = f.parseOr()
		f.take(1)
	case name == "!" || name == "-not":
		node.name, node.children = "!", []*findNode{f.parsePrimary()}
	case inList("-exec -execdir -ok -okdir", name):
		node.args = f.takeCommand()
	case name == "-fprintf":
		node.args = f.take(2)
	case strings.HasPrefix(name, "-newer") || inList(findValues, name):
		node.args = f.take(1)
	}
	n, err := strconv.Atoi(strings.Join(node.args, ""))
	switch {
	case node.name == "-maxdepth" && err == nil:
		f.maxDepth = n
	case node.name == "-mindepth" && err == nil:
		f.minDepth = n
	case inList(findActions, node.name):
		f.actions = append(f.actions, node)
	}
	return node
}

// takeCommand takes the words after -exec. The last that it returns is the ";" or "+" that ends them, or "".
func (f *finder) takeCommand() (command []string) {
	for len(f.rest) > 0 {
		// A "+" ends the command only right after "{}".
		afterName := len(command) > 0 && command[len(command)-1] == "{}"
		if f.nextIs(";") || afterName && f.nextIs("+") {
			break
		}
		command = append(command, f.take(1)...)
	}
	return append(command, firstOr(f.take(1), ""))
}

// runAction notes what one action does to the files that reach it.
func (f *finder) runAction(action *findNode) {
	found := func() []string { return f.search()[action] }
	switch action.name {
	case "-print", "-print0":
		f.printLater(func() string { return joinLines(found()) })
	case "-printf":
		f.printLater(func() string { return f.formatFound(strings.Join(action.args, ""), found()) })
	case "-ls":
		f.print(unknown + "\n")
	case "-delete":
		f.forEach(paths.Join(f.starts[0], unknownName), found, func(sh shell, names []string) {
			for _, name := range names {
				// A folder goes only if it is empty, and git does not miss one of its own.
				if sh.kind(name, false) != paths.Dir {
					sh.remove(name)
				} else if !strings.Contains(name, "/.git/") {
					sh.note(Effect{Op: Remove, Unmatched: true}, name, false)
				}
			}
		})
	case "-exec", "-execdir", "-ok", "-okdir":
		f.forEach(paths.Join(f.starts[0], unknownName), found, func(sh shell, names []string) {
			sh.findExec(action, names)
		})
	default: // -fprint and its like
		f.write(firstOr(action.args, ""))
	}
}

// formatFound is the output of -printf. Of its directives, only those that spell a path are worked out.
func (sh *shell) formatFound(format string, names []string) string {
	var text strings.Builder
	format = decodeEscapes(format)
	for _, name := range names {
		sh.spend(8, len(format)*(1+len(name)))
		directives := strings.NewReplacer(
			"%p", name,
			"%f", baseName(name),
			"%h", dirName(name),
			"%%", "%",
			"%", unknown,
		)
		text.WriteString(directives.Replace(format))
	}
	return text.String()
}

// findExec runs the command of -exec or -execdir: once for all the names after a "+", and otherwise once for each.
func (sh shell) findExec(action *findNode, names []string) {
	command, end := action.args[:len(action.args)-1], action.args[len(action.args)-1]
	inDir := strings.HasSuffix(action.name, "dir")
	if end == "+" && !inDir {
		sh.execute(slices.Concat(command[:len(command)-1], names))
		return
	}
	for _, name := range names {
		inner := sh
		if inDir {
			inner.chdir(dirName(name))
			name = "./" + baseName(name)
		}
		inner.execute(sh.replaceAll(command, "{}", name))
	}
}

// search runs the expression over the disk, once.
func (f *finder) search() map[*findNode][]string {
	if f.found != nil {
		return f.found
	}
	f.found = map[*findNode][]string{}
	for _, start := range f.starts {
		// What is missing now may have been made by then.
		skipped := f.kind(start, false) == paths.Missing && (f.unnamedChanges || !known(f.abs(start)))
		if f.kind(start, false) != paths.Missing {
			skipped = f.searchFrom(start)
		}
		if skipped {
			for _, action := range f.actions {
				f.found[action] = append(f.found[action], paths.Join(start, unknownName))
			}
		}
	}
	return f.found
}

// searchFrom tries the expression on one start and all that is under it. It says whether it left some files out.
func (f *finder) searchFrom(start string) (skipped bool) {
	taken := 0
	visit := func(e entry) bool {
		c := candidate{entry: e, name: start}
		if e.rel != "" {
			c.name = paths.Join(start, e.rel)
		}
		if e.depth >= f.minDepth {
			f.evaluate(f.root, &c)
		}
		// Past a sample, only guarded matches can change the verdict.
		taken += len(c.actions)
		if taken > sampleMatches && len(c.actions) > 0 && !f.Guarded(e.path, e.Kind == paths.Dir) {
			c.actions, skipped = nil, true
		}
		for _, action := range c.actions {
			f.found[action] = append(f.found[action], c.name)
		}
		return !c.pruned && e.depth < f.maxDepth
	}
	path, node := f.resolve(start, f.follows)
	enters := visit(entry{Node: node, path: path}) && node.Kind == paths.Dir
	if enters && f.shell.search(start, visit) {
		return true
	}
	return skipped
}
