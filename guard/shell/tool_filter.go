package shell

import (
	"slices"
	"strconv"
	"strings"
)

// filter runs the programs that pass lines on, which may be names for a later command.
func (sh shell) filter(name string, l commandLine, args []string) {
	files := l.operands
	switch name {
	case "tee":
		for _, file := range files {
			written := sh.write(file)
			if written != nil && !l.has("-a --append") {
				written.Text = func() string { return sh.peek(sh.in) }
			}
		}
		files = nil
	case "uniq":
		sh.writeOperands(writesSecond, files)
		files = files[:min(len(files), 1)]
	case "tr":
		files = nil
	}
	sh.printLater(func() string {
		input := sh.input(files)
		switch {
		case name == "tee" || name == "cat" && len(l.options) == 0:
			return input
		case name == "tr":
			return translate(l, input)
		case name == "cut":
			return sh.cut(l, input)
		case name == "head" || name == "tail":
			return sh.headOrTail(name, l, args, input)
		case name == "cat" || name == "uniq" && l.has("-c --count"):
			return unknown + "\n"
		}
		lines := sh.lines(input)
		if name == "sort" {
			slices.Sort(lines)
		}
		if name == "tac" || l.has("-r --reverse") {
			slices.Reverse(lines)
		}
		return joinLines(slices.Compact(lines))
	})
}

// translate returns the output of tr. It works out lower-casing, squeezing spaces, and changing one character.
func translate(l commandLine, input string) string {
	from, to := decodeEscapes(l.operand(0)), decodeEscapes(l.operand(1))
	switch {
	case inList("A-Z [:upper:]", from) && inList("a-z [:lower:]", to):
		return strings.ToLower(input)
	case l.has("-s") && from == " " && to == "":
		for strings.Contains(input, "  ") {
			input = strings.ReplaceAll(input, "  ", " ")
		}
		return input
	case len(from) != 1 || len(to) > 1 || l.has("-c -C"):
		return unknownPartOf(input) + "\n"
	}
	return strings.ReplaceAll(input, from, to)
}

// cut returns the output of cut. It works out one field or character, as in -f2, and all from one on, as in -f2-.
func (sh *shell) cut(l commandLine, input string) string {
	spec, separator := l.last("-f --fields", ""), l.last("-d --delimiter", "\t")
	if spec == "" {
		spec, separator = l.last("-c -b --characters --bytes", ""), ""
	}
	n, err := strconv.Atoi(strings.TrimSuffix(spec, "-"))
	if err != nil || n < 1 || strings.Contains(input, unknown) {
		return unknown + "\n"
	}
	lines := sh.lines(input)
	for i, text := range lines {
		sh.spend(len(text)/16, 0)
		if fields := strings.Split(text, separator); len(fields) > 1 {
			fields = fields[min(n-1, len(fields)):]
			if !strings.HasSuffix(spec, "-") {
				fields = fields[:min(len(fields), 1)]
			}
			lines[i] = strings.Join(fields, separator)
		}
	}
	return joinLines(lines)
}

// headOrTail runs head and tail.
func (sh *shell) headOrTail(name string, l commandLine, args []string, input string) string {
	count := l.last("-n --lines", "10")
	// The old spelling, as in head -5.
	if len(args) > 0 && len(args[0]) > 1 && strings.Trim(args[0], "-0123456789") == "" {
		count = args[0][1:]
	}
	n, err := strconv.Atoi(count)
	lines := sh.lines(input)
	switch {
	case l.has("-c --bytes"):
		return unknownPartOf(input) + "\n"
	case err != nil || n < 0 || !known(input): // an unknown line may stand for many
	case name == "head":
		lines = lines[:min(n, len(lines))]
	case count[0] == '+':
		lines = lines[min(max(n-1, 0), len(lines)):]
	default:
		lines = lines[max(len(lines)-n, 0):]
	}
	return joinLines(lines)
}
