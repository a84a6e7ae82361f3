package shell

import (
	"slices"
	"strings"
)

// A grammar says how a program's options are spelled. Its lists are separated by spaces.
type grammar struct {
	values   string // options that take a value, attached or as the next argument
	optional string // short options whose value is optional and attached, as in sed -i.bak
	words    bool   // a single dash starts a whole word, as in gofmt -tabwidth
	ordered  bool   // options end at the first operand
}

// An option is one option of a command. Its name keeps its dashes, and its value is empty if it has none.
type option struct{ name, value string }

// A commandLine is a program's arguments, sorted into options and operands.
type commandLine struct {
	options  []option
	operands []string
	// dashes is the number of operands before "--", or -1 without one.
	dashes int
}

// inList says whether a word is in a list that spaces separate. Lists are strings so that they cost nothing when
// the binary starts.
func inList(list, word string) bool {
	if word == "" || strings.Contains(word, " ") {
		return false
	}
	for at := 0; ; at++ {
		i := strings.Index(list[at:], word)
		if i < 0 {
			return false
		}
		at += i
		end := at + len(word)
		startsWord := at == 0 || list[at-1] == ' '
		endsWord := end == len(list) || list[end] == ' '
		if startsWord && endsWord {
			return true
		}
	}
}

// parse sorts arguments into options and operands. An option that the grammar does not name takes no value.
func (g grammar) parse(args []string) commandLine {
	l := commandLine{dashes: -1}
	for len(args) > 0 {
		if len(l.options) > maxOptions {
			panic(tooManyOptions)
		}
		arg := args[0]
		args = args[1:]
		switch {
		case arg == "--":
			l.dashes = len(l.operands)
			l.operands = append(l.operands, args...)
			return l
		case len(arg) < 2 || arg[0] != '-':
			l.operands = append(l.operands, arg)
			if g.ordered {
				l.operands = append(l.operands, args...)
				return l
			}
		case g.words || arg[1] == '-':
			args = g.longOption(&l, arg, args)
		default:
			args = g.cluster(&l, arg, args)
		}
	}
	return l
}

// longOption reads an option such as --name=value or --name value, and returns the arguments that are left.
func (g grammar) longOption(l *commandLine, arg string, rest []string) []string {
	name, value, attached := strings.Cut(arg, "=")
	// A program that spells whole words with one dash also takes them with two.
	if g.words && strings.HasPrefix(name, "--") && !inList(g.values, name) && inList(g.values, name[1:]) {
		name = name[1:]
	}
	if attached && !g.words {
		name = g.complete(name)
	}
	if !attached && inList(g.values, name) && len(rest) > 0 {
		value, rest = rest[0], rest[1:]
	}
	l.options = append(l.options, option{name: name, value: value})
	return rest
}

// complete spells out a long option that is cut short, as GNU programs allow: --target=dir.
func (g grammar) complete(name string) string {
	if len(name) <= 4 || inList(g.values, name) {
		return name
	}
	if strings.Count(g.values, " "+name) == 1 { // it starts one option and no other
		at := strings.Index(g.values, " "+name)
		name, _, _ = strings.Cut(g.values[at+1:], " ")
	}
	return name
}

// cluster reads short options such as -xzf, and returns the arguments that are left.
func (g grammar) cluster(l *commandLine, arg string, rest []string) []string {
	// No program has more than a few dozen, so the rest of a longer word is text.
	for i := 1; i < min(len(arg), 64); i++ {
		o := option{name: "-" + arg[i:i+1]}
		takes := inList(g.values, o.name)
		if !takes && !inList(g.optional, o.name) {
			l.options = append(l.options, o)
			continue
		}
		o.value = arg[i+1:]
		if takes && o.value == "" && len(rest) > 0 {
			o.value, rest = rest[0], rest[1:]
		}
		l.options = append(l.options, o)
		break
	}
	return rest
}

// has says whether any of the options is given. An entry such as -X=GET also asks for that value.
func (l commandLine) has(names string) bool {
	for _, o := range l.options {
		if inList(names, o.name) && o.value != "false" {
			return true
		}
		mayAskForValue := o.value != "" && strings.Contains(names, "=")
		if mayAskForValue && inList(names, o.name+"="+o.value) {
			return true
		}
	}
	return false
}

// hasOnly says whether every option that is given is in a list.
func (l commandLine) hasOnly(names string) bool {
	return !slices.ContainsFunc(l.options, func(o option) bool { return !inList(names, o.name) })
}

// all returns the values of the options, in order.
func (l commandLine) all(names string) (values []string) {
	for _, o := range l.options {
		if inList(names, o.name) {
			values = append(values, o.value)
		}
	}
	return values
}

// last returns the value that wins, or fallback if none of the options is given.
func (l commandLine) last(names, fallback string) string {
	for _, o := range l.options {
		if inList(names, o.name) {
			fallback = o.value
		}
	}
	return fallback
}

// operand returns the operand at an index, or "" if there are not so many.
func (l commandLine) operand(i int) string {
	if i < 0 || i >= len(l.operands) {
		return ""
	}
	return l.operands[i]
}

// after returns the operands from an index on.
func (l commandLine) after(i int) []string { return l.operands[min(i, len(l.operands)):] }

// orDot returns the names, or the current folder if there are none.
func orDot(names []string) []string {
	if len(names) == 0 {
		return []string{"."}
	}
	return names
}

// firstOr returns the first word, even if it is empty, or fallback if there is none.
func firstOr(words []string, fallback string) string {
	if len(words) == 0 {
		return fallback
	}
	return words[0]
}

// beforeDashes returns the operands that come before any "--".
func (l commandLine) beforeDashes() []string {
	if l.dashes < 0 {
		return l.operands
	}
	return l.operands[:l.dashes]
}
