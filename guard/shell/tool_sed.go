package shell

import (
	"regexp"
	"slices"
	"strings"
)

// sed notes the files that sed edits in place, and those that its script writes.
func (sh shell) sed(l commandLine) {
	files, suffix := l.operands, l.last("-i -I --in-place", "")
	inPlace := l.has("-i -I --in-place")
	// BSD sed takes the suffix as an argument of its own.
	first := l.operand(0)
	looksLikeSuffix := first == "" || inList(".bak .orig .old .tmp .backup .bk ~", first)
	if inPlace && suffix == "" && len(files) > 1 && looksLikeSuffix {
		files, suffix = files[1:], first
	}
	script := strings.Join(l.all("-e --expression"), "\n")
	if l.has("-f --file") {
		script += "\n" + sh.input(l.all("-f --file"))
	} else if !l.has("-e --expression") && len(files) > 0 {
		script, files = files[0], files[1:]
	}
	commands := sh.parseSed(script)
	for _, c := range commands {
		if c.file != "" {
			sh.write(c.file)
		}
		executes := c.name == 'e' || strings.Contains(c.flags, "e")
		isUnknownScript := c.name == unknown[0] && c.address == "" && strings.TrimSpace(script) == unknown
		if executes || isUnknownScript {
			sh.unreadable("its script may run commands")
		}
	}
	if inPlace {
		sh.inPlace(files, suffix, l.has("--follow-symlinks"))
		return
	}
	sh.printLater(func() string { return sh.sedOutput(commands, l, sh.input(files)) })
}

// A sedCommand is one command of a sed script.
type sedCommand struct {
	address           string // the lines that it applies to; empty for all
	name              byte   // its letter, or the mark for unknown text
	old, fresh, flags string // of s
	file              string // that it writes
}

// parseSed reads just enough of a script to tell its commands from their text.
func (sh *shell) parseSed(script string) (commands []sedCommand) {
	sh.spend(0, len(script))
	for {
		sh.spend(8, 0)
		script = strings.TrimLeft(script, " \t\n;{}")
		if script == "" {
			break
		}
		rest := skipSedAddress(script)
		c := sedCommand{address: strings.TrimSpace(script[:len(script)-len(rest)])}
		if rest == "" {
			if !known(c.address) {
				commands = append(commands, sedCommand{name: unknown[0]})
			}
			break
		}
		c.name, script = rest[0], rest[1:]
		switch {
		case (c.name == 's' || c.name == 'y') && script != "":
			delimiter := script[0]
			c.old, script = cutUnescaped(script[1:], delimiter, c.name == 's')
			c.fresh, script = cutUnescaped(script, delimiter, false)
			rest := strings.TrimLeft(script, "gpiImMe0123456789")
			c.flags, script = script[:len(script)-len(rest)], rest
			if strings.HasPrefix(script, "w") {
				c.file, script, _ = strings.Cut(script[1:], "\n")
			}
		case c.name == 'w' || c.name == 'W':
			c.file, script, _ = strings.Cut(script, "\n")
		case strings.IndexByte("aicrRe#", c.name) >= 0: // the rest of the line is text
			_, script = cutUnescaped(script, '\n', false)
		case strings.IndexByte("btT:", c.name) >= 0: // a label follows
			script = strings.TrimLeftFunc(script, func(r rune) bool { return r != ';' && r != '\n' })
		}
		c.file = strings.TrimSpace(c.file)
		commands = append(commands, c)
	}
	return commands
}

// skipSedAddress returns a script from its first command's letter on, past line numbers and /patterns/.
func skipSedAddress(script string) string {
	for {
		script = strings.TrimLeft(script, "0123456789$,~+! \t"+unknown+unknownName)
		if len(script) > 1 && script[0] == '\\' { // as in \,pattern, with a delimiter of its own
			script = script[1:]
		} else if !strings.HasPrefix(script, "/") {
			return script
		}
		_, script = cutUnescaped(script[1:], script[0], true)
		script = strings.TrimLeft(script, "IM")
	}
}

// sedOutput follows the scripts that pick or trim a path, such as 1p and s/^worktree //.
func (sh *shell) sedOutput(commands []sedCommand, l commandLine, input string) string {
	lines, quiet := sh.lines(input), l.has("-n --quiet --silent")
	for _, c := range commands {
		printsWhenQuiet := c.name == 'p' || c.name == 's'
		keepsFirstLine := c.address == "1" && (c.name == 'q' || quiet && printsWhenQuiet)
		switch {
		case keepsFirstLine && c.name != 's':
			lines = lines[:min(len(lines), 1)]
			quiet = false
			continue
		case keepsFirstLine:
			lines = lines[:min(len(lines), 1)]
		case c.name != 's' || c.address != "":
			return unknown + "\n"
		}
		expr := sh.compile(c.old, l.has("-E -r --regexp-extended"), false)
		if expr == nil || strings.Contains(input, unknown) {
			return unknown + "\n"
		}
		if quiet {
			lines = slices.DeleteFunc(lines, func(text string) bool { return known(text) && !expr.MatchString(text) })
		}
		sh.sedSubstitute(lines, c, expr)
	}
	return joinLines(lines)
}

// sedSubstitute applies an s command, whose pattern is expr, to each of the lines in place.
func (sh *shell) sedSubstitute(lines []string, c sedCommand, expr *regexp.Regexp) {
	// The replacement, respelled for Go. An escape that is not listed becomes unknown text.
	template := strings.NewReplacer(
		`\1`, "${1}", `\2`, "${2}", `\3`, "${3}",
		`\&`, "&", `\/`, "/", `\.`, ".", `\`, unknown,
		"&", "${0}", "$", "$$",
	).Replace(c.fresh)
	for i, text := range lines {
		sh.spend(1, len(text)*len(c.old))
		matches := expr.FindAllStringSubmatchIndex(text, sampleMatches)
		if !strings.Contains(c.flags, "g") {
			matches = matches[:min(len(matches), 1)]
		}
		// From the last to the first, so that the offsets of those still to do stay right.
		for _, at := range slices.Backward(matches) {
			sh.spend(0, len(text)*(1+len(template)))
			replacement := expr.ExpandString(nil, template, text, at)
			lines[i] = text[:at[0]] + string(replacement) + lines[i][at[1]:]
		}
	}
}
