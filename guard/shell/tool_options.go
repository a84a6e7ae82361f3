package shell

import "strings"

// A grammar says how a program's options are spelled. Its lists are separated by spaces.
type grammar struct {
	values  string // options that take a value, attached or as the next argument
	glued   string // short options whose value is optional and attached, as in sed -i.bak
	words   bool   // a single dash starts a whole word, as in gofmt -tabwidth
	ordered bool   // options end at the first operand
}

type option struct{ name, value string }

// A line is a program's arguments, sorted into options and operands.
type line struct {
	options  []option
	operands []string
	// dashes is the number of operands before "--", or -1 without one.
	dashes int
}

// among says whether a word is in a list that spaces separate.
func among(list, word string) bool {
	if word == "" || strings.Contains(word, " ") {
		return false
	}
	for at := 0; ; at++ {
		i := strings.Index(list[at:], word)
		if i < 0 {
			return false
		}
		at += i
		if end := at + len(word); (at == 0 || list[at-1] == ' ') && (end == len(list) || list[end] == ' ') {
			return true
		}
	}
}

func (g grammar) parse(args []string) line {
	l := line{dashes: -1}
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
			if l.operands = append(l.operands, arg); g.ordered {
				l.operands = append(l.operands, args...)
				return l
			}
		case g.words || arg[1] == '-':
			name, value, attached := strings.Cut(arg, "=")
			if g.words && !among(g.values, name) && strings.HasPrefix(name, "--") && among(g.values, name[1:]) {
				name = name[1:]
			}
			if attached && !g.words {
				name = g.complete(name)
			}
			if !attached && among(g.values, name) && len(args) > 0 {
				value, args = args[0], args[1:]
			}
			l.options = append(l.options, option{name, value})
		default:
			args = g.cluster(&l, arg, args)
		}
	}
	return l
}

// complete spells out a long option that is cut short, as GNU programs allow: --target=dir.
func (g grammar) complete(name string) string {
	if at := strings.Index(g.values, " "+name); len(name) > 4 && at >= 0 && !among(g.values, name) && strings.Count(g.values, " "+name) == 1 {
		name, _, _ = strings.Cut(g.values[at+1:], " ")
	}
	return name
}

// cluster reads short options such as -xzf, and returns the arguments that are left.
func (g grammar) cluster(l *line, arg string, rest []string) []string {
	// No program has more than a few dozen, so the rest of a longer word is text.
	for i := 1; i < min(len(arg), 64); i++ {
		o := option{name: "-" + arg[i:i+1]}
		takes := among(g.values, o.name)
		if !takes && !among(g.glued, o.name) {
			l.options = append(l.options, o)
			continue
		}
		if o.value = arg[i+1:]; takes && o.value == "" && len(rest) > 0 {
			o.value, rest = rest[0], rest[1:]
		}
		l.options = append(l.options, o)
		break
	}
	return rest
}

// has says whether any of the options is given. An entry such as -X=GET also asks for that value.
func (l line) has(names string) bool {
	for _, o := range l.options {
		if among(names, o.name) && o.value != "false" || o.value != "" && strings.Contains(names, "=") && among(names, o.name+"="+o.value) {
			return true
		}
	}
	return false
}

// all returns the values of the options, in order.
func (l line) all(names string) (values []string) {
	for _, o := range l.options {
		if among(names, o.name) {
			values = append(values, o.value)
		}
	}
	return values
}

// last returns the value that wins, or fallback if none of the options is given.
func (l line) last(names, fallback string) string {
	for _, o := range l.options {
		if among(names, o.name) {
			fallback = o.value
		}
	}
	return fallback
}

// operand returns the operand at an index, or "" if there are not so many.
func (l line) operand(i int) string {
	if i < 0 || i >= len(l.operands) {
		return ""
	}
	return l.operands[i]
}

// after returns the operands from an index on.
func (l line) after(i int) []string { return l.operands[min(i, len(l.operands)):] }

func orDot(names []string) []string {
	if len(names) == 0 {
		return []string{"."}
	}
	return names
}

// beforeDashes returns the operands that come before any "--".
func (l line) beforeDashes() []string {
	if l.dashes < 0 {
		return l.operands
	}
	return l.operands[:l.dashes]
}
