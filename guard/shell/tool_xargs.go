package shell

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
)

// forEach runs a command on names that are costly to list, such as what find would find. It first tries a
// stand-in: a command that changes nothing by that name, as most do not, needs no list.
func (sh shell) forEach(standIn string, names func() []string, run func(sh shell, names []string)) {
	trial := sh
	trial.out = nil
	before, seen, unsettled := len(sh.effects), sh.seen, sh.unsettled
	sh.seen = nil
	sh.tentatively(func() { run(trial, []string{standIn}) })
	tried := slices.Clone(sh.effects[before:])
	sh.effects, sh.seen, sh.unsettled = sh.effects[:before], seen, unsettled
	if slices.ContainsFunc(tried, func(e Effect) bool { return e.Op != Run || e.Path == "" }) {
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
	sh.printLater(func() string {
		again, muted := sh, sh.muted
		again.out, sh.muted = &stream{}, true
		if list := names(); len(list) > 0 {
			run(again, list)
		}
		sh.muted = muted
		return sh.peek(again.out)
	})
}

func (sh shell) xargs(name string, l line) {
	command, mark := l.operands, l.last("-I -J", "")
	if l.has("-i --replace") {
		mark = cmp.Or(l.last("-i --replace", ""), "{}")
	}
	var given []string
	if name == "parallel" {
		if at := slices.Index(command, ":::"); at >= 0 {
			command, given = command[:at], command[at+1:]
		}
		if mark = cmp.Or(mark, "{}"); len(command) > 0 && !strings.Contains(strings.Join(command, " "), mark) {
			command = slices.Concat(command, []string{mark})
		}
		command = []string{"sh", "-c", cmp.Or(strings.Join(command, " "), mark)}
	} else if len(command) == 0 {
		command = []string{"echo"}
	}
	size, _ := strconv.Atoi(l.last("-n -L --max-args", ""))
	items := func() []string {
		if given != nil {
			return given
		}
		return sh.items(l, mark != "")
	}
	standIn := "./" + unknownName
	sh.forEach(standIn, items, func(sh shell, names []string) {
		sh.in = nil
		if mark != "" {
			for _, item := range names {
				sh.execute(sh.replaceAll(command, mark, item))
			}
			return
		}
		// With a stand-in for each of several operands, cp and mv show that they write.
		if names[0] == standIn && len(names) == 1 && len(command) == 1 {
			names = []string{standIn, standIn}
		}
		for batch := range slices.Chunk(names, cmp.Or(max(size, 0), len(names))) {
			sh.execute(slices.Concat(command, batch))
		}
	})
}

// items splits the input of xargs.
func (sh *shell) items(l line, byLine bool) []string {
	input := sh.input(l.all("-a --arg-file"))
	if l.has("-d --delimiter") {
		input = strings.ReplaceAll(input, cmp.Or(decodeEscapes(l.last("-d --delimiter", "")), "\n"), "\n")
	}
	if byLine || l.has("-0 --null -d --delimiter") {
		return slices.DeleteFunc(sh.lines(input), func(item string) bool { return item == "" })
	}
	var items []string
	for input = strings.TrimSpace(input); input != ""; input = strings.TrimSpace(input) {
		sh.spend(1, 0)
		end, quote := 0, byte(0)
		var item []byte
		for ; end < len(input) && (quote != 0 || strings.IndexByte(" \t\n", input[end]) < 0); end++ {
			switch c := input[end]; {
			case c == quote:
				quote = 0
			case quote == 0 && (c == '"' || c == '\''):
				quote = c
			case quote == 0 && c == '\\' && end+1 < len(input):
				end++
				fallthrough
			default:
				item = append(item, input[end])
			}
		}
		items, input = append(items, string(item)), input[end:]
	}
	return items
}

func (sh *shell) replaceAll(command []string, mark, item string) []string {
	filled := make([]string, len(command))
	for i, arg := range command {
		sh.spend(1, len(arg)+strings.Count(arg, mark)*len(item))
		filled[i] = strings.ReplaceAll(arg, mark, item)
	}
	return filled
}
