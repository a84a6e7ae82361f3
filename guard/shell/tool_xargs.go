package shell

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
)

// forEach runs a command on names that are costly to list, such as what find would find. It first tries a
// placeholder: a command that changes nothing by that name, as most do not, needs no list.
func (sh shell) forEach(placeholder string, names func() []string, run func(sh shell, names []string)) {
	tried := sh.effectsOf(func(quiet shell) { run(quiet, []string{placeholder}) })
	dependsOnName := func(e Effect) bool { return e.Op != Run || e.Path == "" }
	if slices.ContainsFunc(tried, dependsOnName) {
		list := names()
		if len(list) > 0 {
			run(sh, list)
			return
		}
		// Nothing is found now, but the command says where it means to write.
		for i := range tried {
			tried[i].Unmatched = true
		}
	}
	for _, e := range tried {
		sh.record(e)
	}
	// If its output is read, the command runs again on the real names, and notes nothing twice.
	sh.printLater(func() string {
		again := sh
		again.out = &stream{}
		wasReplaying := sh.replaying
		sh.replaying = true
		if list := names(); len(list) > 0 {
			run(again, list)
		}
		sh.replaying = wasReplaying
		return sh.peek(again.out)
	})
}

// effectsOf returns the effects that run would have. It leaves the result, the output and the disk as they were.
func (sh shell) effectsOf(run func(shell)) []Effect {
	before, seen, unnamedChanges := len(sh.effects), sh.seen, sh.unnamedChanges
	sh.out, sh.seen = nil, nil
	sh.tentatively(func() { run(sh) })
	effects := slices.Clone(sh.effects[before:])
	sh.effects = sh.effects[:before]
	sh.seen, sh.unnamedChanges = seen, unnamedChanges
	return effects
}

// xargs runs xargs and parallel. Each item takes the place of a mark such as {}, or else is added to the command.
func (sh shell) xargs(name string, l commandLine) {
	command, mark := l.operands, l.last("-I -J", "")
	if l.has("-i --replace") {
		mark = cmp.Or(l.last("-i --replace", ""), "{}")
	}
	var given []string // the items that parallel has after ":::", in place of its input
	if name == "parallel" {
		if at := slices.Index(command, ":::"); at >= 0 {
			command, given = command[:at], command[at+1:]
		}
		mark = cmp.Or(mark, "{}")
		if len(command) > 0 && !strings.Contains(strings.Join(command, " "), mark) {
			command = slices.Concat(command, []string{mark})
		}
		// parallel hands its command to a shell.
		command = []string{"sh", "-c", cmp.Or(strings.Join(command, " "), mark)}
	} else if len(command) == 0 {
		command = []string{"echo"}
	}
	size, _ := strconv.Atoi(l.last("-n -L --max-args", ""))
	items := func() []string {
		if given != nil {
			return given
		}
		return sh.xargsItems(l, mark != "")
	}
	placeholder := "./" + unknownName
	sh.forEach(placeholder, items, func(sh shell, names []string) {
		sh.in = nil
		if mark != "" {
			for _, item := range names {
				sh.execute(sh.replaceAll(command, mark, item))
			}
			return
		}
		// With a placeholder for each of several operands, cp and mv show that they write.
		if names[0] == placeholder && len(names) == 1 && len(command) == 1 {
			names = []string{placeholder, placeholder}
		}
		batchSize := cmp.Or(max(size, 0), len(names))
		for batch := range slices.Chunk(names, batchSize) {
			sh.execute(slices.Concat(command, batch))
		}
	})
}

// xargsItems splits the input of xargs.
func (sh *shell) xargsItems(l commandLine, byLine bool) []string {
	input := sh.input(l.all("-a --arg-file"))
	if l.has("-d --delimiter") {
		delimiter := cmp.Or(decodeEscapes(l.last("-d --delimiter", "")), "\n")
		input = strings.ReplaceAll(input, delimiter, "\n")
	}
	if byLine || l.has("-0 --null -d --delimiter") {
		return slices.DeleteFunc(sh.lines(input), func(item string) bool { return item == "" })
	}
	var items []string
	for input = strings.TrimSpace(input); input != ""; input = strings.TrimSpace(input) {
		sh.spend(1, 0)
		var item string
		item, input = cutItem(input)
		items = append(items, item)
	}
	return items
}

// cutItem takes the first item off the input of xargs. It ends at a blank that is neither quoted nor escaped.
func cutItem(input string) (item, rest string) {
	var text []byte
	var quote byte // the one that is open, or 0
	for i := 0; i < len(input); i++ {
		switch c := input[i]; {
		case c == quote:
			quote = 0
		case quote != 0:
			text = append(text, c)
		case c == ' ' || c == '\t' || c == '\n':
			return string(text), input[i:]
		case c == '"' || c == '\'':
			quote = c
		case c == '\\' && i+1 < len(input):
			i++
			text = append(text, input[i])
		default:
			text = append(text, c)
		}
	}
	return string(text), ""
}

// replaceAll returns a copy of a command with an item in the place of each mark.
func (sh *shell) replaceAll(command []string, mark, item string) []string {
	filled := make([]string, len(command))
	for i, arg := range command {
		sh.spend(1, len(arg)+strings.Count(arg, mark)*len(item))
		filled[i] = strings.ReplaceAll(arg, mark, item)
	}
	return filled
}
