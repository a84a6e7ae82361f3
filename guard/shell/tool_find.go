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
	name string // "-a", "-o", "!", or the primary's own
	args []string
	kids []*findNode
}

// A finder is one find command.
type finder struct {
	*shell
	starts             []string
	rest               []string // of the expression, while it is parsed
	root               *findNode
	actions            []*findNode
	minDepth, maxDepth int
	follows            bool

	found   map[*findNode][]string // for each action; nil until the search has run
	regexps map[*findNode]*regexp.Regexp
}

func (sh shell) find(name string, l line, args []string) {
	if name != "find" {
		args = fdAsFind(l, args)
	}
	f := &finder{shell: &sh, maxDepth: maxVisits}
	for len(args) > 0 && (among("-H -L -P -E -X -x -s -d --", args[0]) || strings.HasPrefix(args[0], "-O")) {
		f.follows, args = f.follows || among("-H -L", args[0]), args[1:]
	}
	for len(args) > 0 && !strings.HasPrefix(args[0], "-") && !among("( !", args[0]) {
		f.starts, args = append(f.starts, args[0]), args[1:]
	}
	f.starts, f.rest = orDot(f.starts), args
	f.root = f.parseOr()
	if len(f.actions) == 0 {
		f.actions = []*findNode{{name: "-print"}}
		f.root = &findNode{name: "-a", kids: []*findNode{f.root, f.actions[0]}}
	}
	for _, action := range f.actions {
		f.act(action)
	}
}

// fdAsFind spells an fd command as the find command that does the same.
func fdAsFind(l line, args []string) []string {
	var action []string
	if at := slices.IndexFunc(args, func(arg string) bool { return among("-x -X --exec --exec-batch", arg) }); at >= 0 {
		if action = slices.Concat([]string{"-exec"}, args[at+1:]); !strings.Contains(strings.Join(action, " "), "{}") {
			action = append(action, "{}")
		}
		l = findIn(fileTools, "fd").grammar().parse(args[:at])
	}
	find := slices.Concat(orDot(l.after(1)), []string{"-mindepth", "1", "-maxdepth", l.last("-d --max-depth", "9999")})
	if !l.has("-H --hidden -u") {
		find = append(find, "-name", ".*", "-prune", "-o")
	}
	if pattern := l.operand(0); l.has("-g --glob") {
		find = append(find, "-name", pattern)
	} else if pattern != "" {
		find = append(find, "-name-regex", pattern)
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

func (f *finder) take(n int) []string {
	taken := f.rest[:min(n, len(f.rest))]
	f.rest = f.rest[len(taken):]
	return taken
}

func (f *finder) nextIs(words string) bool { return len(f.rest) > 0 && among(words, f.rest[0]) }

func (f *finder) parseOr() *findNode {
	or := &findNode{name: "-o"}
	for {
		and := &findNode{name: "-a"}
		for len(f.rest) > 0 && !f.nextIs("-o -or , )") {
			and.kids = append(and.kids, f.parsePrimary())
		}
		if or.kids = append(or.kids, and); !f.nextIs("-o -or ,") {
			return or
		}
		if f.take(1)[0] == "," { // both sides run
			and.kids = append(and.kids, &findNode{name: "-false"})
		}
	}
}

func (f *finder) parsePrimary() *findNode {
	f.enter()
	defer f.leave()
	node := &findNode{name: strings.Join(f.take(1), "")}
	switch name := node.name; {
	case name == "(":
		node = f.parseOr()
		f.take(1)
	case name == "!" || name == "-not":
		node.name, node.kids = "!", []*findNode{f.parsePrimary()}
	case among("-exec -execdir -ok -okdir", name):
		for len(f.rest) > 0 && !f.nextIs(";") && (!f.nextIs("+") || !slices.Contains(node.args[max(len(node.args)-1, 0):], "{}")) {
			node.args = append(node.args, f.take(1)...)
		}
		node.args = append(node.args, strings.Join(f.take(1), ""))
	case name == "-fprintf":
		node.args = f.take(2)
	case strings.HasPrefix(name, "-newer") || among("-name -iname -path -ipath -wholename -iwholename -regex -iregex -name-regex -regextype -type -xtype "+
		"-lname -ilname -size -perm -user -group -uid -gid -links -inum -samefile -fstype -mtime -atime -ctime -Btime -mmin -amin -cmin -anewer -cnewer "+
		"-maxdepth -mindepth -printf -fprint -fprint0 -fls", name):
		node.args = f.take(1)
	}
	n, err := strconv.Atoi(strings.Join(node.args, ""))
	switch {
	case node.name == "-maxdepth" && err == nil:
		f.maxDepth = n
	case node.name == "-mindepth" && err == nil:
		f.minDepth = n
	case among("-exec -execdir -ok -okdir -delete -print -print0 -printf -ls -fprint -fprint0 -fprintf -fls", node.name):
		f.actions = append(f.actions, node)
	}
	return node
}

func (f *finder) act(action *findNode) {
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
		f.forEach(paths.Join(f.starts[0], unknownName), found, func(sh shell, names []string) { sh.findExec(action, names) })
	default:
		f.write(line{operands: action.args}.operand(0))
	}
}

// formatFound is the output of -printf. Of its directives, only those that spell a path are worked out.
func (sh *shell) formatFound(format string, names []string) string {
	var text strings.Builder
	format = decodeEscapes(format)
	for _, name := range names {
		sh.spend(8, len(format)*(1+len(name)))
		text.WriteString(strings.NewReplacer("%p", name, "%f", baseName(name), "%h", dirName(name), "%%", "%", "%", unknown).Replace(format))
	}
	return text.String()
}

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
		skipped := f.kind(start, false) == paths.Missing && (f.unsettled || !known(f.abs(start)))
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
		if taken += len(c.actions); taken > sampleMatches && len(c.actions) > 0 && !f.Guarded(e.path, e.Kind == paths.Dir) {
			c.actions, skipped = nil, true
		}
		for _, action := range c.actions {
			f.found[action] = append(f.found[action], c.name)
		}
		return !c.pruned && e.depth < f.maxDepth
	}
	path, node := f.resolve(start, f.follows)
	if visit(entry{Node: node, path: path}) && node.Kind == paths.Dir && f.shell.search(start, visit) {
		return true
	}
	return skipped
}
