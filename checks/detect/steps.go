package detect

import (
	"maps"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// maxScriptDepth ends the spelling out of scripts that call each other.
const maxScriptDepth = 6

// A call is one simple command within some shell text.
type call struct {
	words      command    // without quotes
	spellings  []string   // the same words as they are written
	start, end int        // where they stand in the text
	variables  []variable // those that are set for it
	alone      bool       // the text is this call, its variables, and nothing more
}

// callsIn lists the simple commands of shell text, also those in a substitution.
func callsIn(text string) []call {
	file, err := syntax.NewParser().Parse(strings.NewReader(text), "")
	if err != nil {
		return nil
	}
	var calls []call
	for node := range syntax.Preorder(file) {
		expr, ok := node.(*syntax.CallExpr)
		if !ok || len(expr.Args) == 0 {
			continue
		}
		c := call{start: int(expr.Args[0].Pos().Offset()), end: int(expr.End().Offset())}
		for _, arg := range expr.Args {
			spelling := source(text, arg)
			c.spellings = append(c.spellings, spelling)
			c.words = append(c.words, strings.Trim(spelling, `"'`))
		}
		for _, assign := range expr.Assigns {
			name, value, _ := strings.Cut(source(text, assign), "=")
			c.variables = append(c.variables, variable{name: name, value: strings.Trim(value, `"'`)})
		}
		c.alone = source(text, expr) == strings.TrimSpace(text)
		// A redirection between the words would be lost when they are replaced.
		between := strings.ReplaceAll(text[min(c.start, len(text)):min(c.end, len(text))], "\\\n", " ")
		if len(strings.Fields(between)) == len(strings.Fields(strings.Join(c.spellings, " "))) && c.end <= len(text) {
			calls = append(calls, c)
		}
	}
	return calls
}

// suitsSh says whether text does without bash's own syntax. CI and some task runners have bash, and a check does not.
func suitsSh(text string) bool {
	_, err := syntax.NewParser(syntax.Variant(syntax.LangPOSIX)).Parse(strings.NewReader(text), "")
	return err == nil
}

func source(text string, node syntax.Node) string {
	end := min(int(node.End().Offset()), len(text))
	return text[min(int(node.Pos().Offset()), end):end]
}

// replace returns the text with other words in the call's place.
func (c call) replace(text string, spellings []string) string {
	return text[:c.start] + strings.Join(spellings, " ") + text[c.end:]
}

// splitSteps cuts "a && b" into its commands. It fails where one may depend on the shell of another.
func splitSteps(text string) ([]string, bool) {
	file, err := syntax.NewParser().Parse(strings.NewReader(text), "")
	sharesShell := splitCommands(text).run("cd", "export", "source", "set") || strings.Contains(text, "$npm_")
	isOneList := err == nil && len(file.Stmts) == 1 && suitsSh(text)
	if !isOneList || sharesShell || strings.Contains(text, "{files}") {
		return nil, false
	}
	var steps []string
	stmt := file.Stmts[0]
	for {
		list, isList := stmt.Cmd.(*syntax.BinaryCmd)
		if !isList || list.Op != syntax.AndStmt {
			break
		}
		steps, stmt = append(steps, source(text, list.Y)), list.X
	}
	steps = append(steps, strings.TrimRight(source(text, stmt), "; "))
	slices.Reverse(steps)
	return steps, true
}

// spellOut replaces a call of a package script or a task by the commands behind it, as far as is needed to
// reach those that search the tree. What cannot be spelt out stays as it is.
func (f folder) spellOut(step string, depth int) []string {
	calls := callsIn(step)
	if len(calls) != 1 || !calls[0].alone || calls[0].start > 0 || depth == maxScriptDepth {
		return []string{step}
	}
	if len(f.walkersIn(step)) == 0 || f.passesFlagsOn(step) {
		return []string{step}
	}
	inner, ok := f.stepsBehind(calls[0])
	if !ok {
		return []string{step}
	}
	var steps []string
	for _, next := range inner {
		steps = append(steps, f.spellOut(next, depth+1)...)
	}
	return steps
}

func (f folder) stepsBehind(c call) ([]string, bool) {
	n := newNode(f)
	if name, args, found := n.calledScript(c); found {
		return n.steps(name, args)
	}
	if steps := n.engineSteps(c); len(steps) > 1 {
		return steps, true
	}
	for _, r := range taskRunners()[1:] {
		file, name := f.taskFile(r), c.words[len(c.words)-1]
		if file.command(name) == strings.Join(c.spellings, " ") {
			return file.steps(name)
		}
	}
	var steps []string
	if len(c.words) == 3 && c.words.runs("pnpm run") {
		for _, name := range f.taskFile(taskRunners()[0]).matching(c.words[2]) {
			steps = append(steps, n.run(shellWord(name)))
		}
		return steps, len(steps) > 0
	}
	if !slices.Contains([]string{"run-s", "run-p", "npm-run-all"}, c.words[0]) {
		return nil, false
	}
	for _, i := range c.words[1:].operands() {
		before := len(steps)
		for _, name := range slices.Sorted(maps.Keys(n.scripts)) {
			pattern := c.words[1+i]
			sameDepth := strings.Count(name, ":") == strings.Count(pattern, ":") || strings.Contains(pattern, "**")
			if sameDepth && matches(pattern, name) {
				steps = append(steps, n.run(shellWord(name)))
			}
		}
		if len(steps) == before {
			return nil, false
		}
	}
	return steps, true
}

// calledScript returns the package script that a call such as "npm run lint -- --quiet" runs, and its arguments.
func (n node) calledScript(c call) (name string, args []string, found bool) {
	if len(c.words) < 2 || !slices.Contains([]string{"npm", "pnpm", "yarn", "bun"}, c.words[0]) {
		return "", nil, false
	}
	at := 1
	if c.words[1] == "run" && len(c.words) > 2 {
		at = 2
	} else if c.words.runs("bun test") { // "bun test" is bun's own test runner
		return "", nil, false
	}
	args = c.spellings[at+1:]
	if len(args) > 0 && args[0] == "--" {
		args = args[1:]
	} else if len(args) > 0 && c.words[0] == "npm" { // these are for npm itself
		return "", nil, false
	}
	return c.words[at], args, n.scripts[c.words[at]].Exists()
}

// steps lists the commands of a package script, in the form in which they run outside it.
func (n node) steps(script string, args []string) ([]string, bool) {
	own, ok := splitSteps(strings.Join(append([]string{n.scripts[script].Str}, args...), " "))
	if !ok {
		return nil, false
	}
	var steps []string
	if n.scripts["pre"+script].Exists() {
		steps = append(steps, n.run(shellWord("pre"+script)))
	}
	for _, step := range own {
		calls := callsIn(step)
		switch {
		case n.tool("") == "":
		case len(calls) != 1:
			return nil, false
		case !isOnEveryPath(calls[0].words[0]):
			step = calls[0].replace(step, []string{n.tool(strings.Join(calls[0].spellings, " "))})
		}
		steps = append(steps, step)
	}
	if n.scripts["post"+script].Exists() {
		steps = append(steps, n.run(shellWord("post"+script)))
	}
	return steps, true
}

// isOnEveryPath says whether a program is found without the package manager's help.
func isOnEveryPath(program string) bool {
	common := []string{"npm", "npx", "pnpm", "yarn", "bun", "node", "make", "sh", "bash", "echo", "git", "rm"}
	return strings.Contains(program, "/") || slices.Contains(common, program)
}
