package shell

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"turngate/guard/paths"
)

// grep returns the output of grep or rg, where that is a list of files or a choice of its input's lines.
func (sh *shell) grep(name string, l line) string {
	patterns, files := l.all("-e --regexp"), l.operands
	if len(patterns) == 0 && !l.has("-f --file --files") && len(files) > 0 {
		patterns, files = files[:1], files[1:]
	}
	// Perl's \K drops what comes before it from the match, which a group can stand in for.
	if before, after, ok := strings.Cut(strings.Join(patterns, "\n"), `\K`); ok && l.has("-P") {
		patterns = []string{"(?:" + before + ")(?P<kept>" + after + ")"}
	}
	var expr *regexp.Regexp
	if len(patterns) > 0 {
		expr = sh.grepExpr(name, l, patterns)
	}
	without := l.has("--files-without-match") || name != "rg" && l.has("-L")
	switch {
	case without || l.has("-l --files-with-matches --files --name-only"):
	case l.has("-q --quiet"):
		return ""
	case len(files) > 0 || sh.in == nil || l.has("-c -n -r -R -A -B -C --count --line-number"):
		return unknown + "\n"
	default:
		return sh.grepInput(l, expr)
	}
	holds := func(node *paths.Node) bool {
		return expr == nil || l.has("-v --invert-match") || sh.holds(node, expr) != without
	}
	var found []string
	for _, file := range orDot(files) {
		switch sh.kind(file, true) {
		case paths.File:
			if _, node := sh.resolve(file, true); holds(node) {
				found = append(found, file)
			}
		case paths.Dir:
			found = append(found, sh.sample(file, func(e entry) bool {
				return !sh.grepSkips(name, l, e) && (e.Kind == paths.Dir || e.Kind == paths.File && holds(e.Node))
			})...)
		default:
			found = append(found, file)
		}
	}
	return joinLines(found)
}

// grepStatus fails "grep -q PATTERN FILE" for a guarded file that is known to hold no match.
func (sh *shell) grepStatus(name string, l line) status {
	plain := !slices.ContainsFunc(l.options, func(o option) bool { return !among("-q -l -s -i -w -E -F", o.name) })
	if !plain || len(l.operands) != 2 || !l.has("-q -l") || sh.unsettled || sh.kind(l.operands[1], true) != paths.File {
		return unsure
	}
	if path, file := sh.resolve(l.operands[1], true); sh.Guarded(path, false) && !sh.holds(file, sh.grepExpr(name, l, l.operands[:1])) {
		return failed
	}
	return unsure
}

func (sh *shell) grepInput(l line, expr *regexp.Regexp) string {
	input := sh.peek(sh.in)
	lines := sh.matching(sh.lines(input), expr, l.has("-v --invert-match"))
	exact := expr != nil && known(input)
	if n, err := strconv.Atoi(l.last("-m --max-count", "")); err == nil && n >= 0 && exact {
		lines = lines[:min(n, len(lines))]
	}
	if !l.has("-o --only-matching") {
		return joinLines(lines)
	}
	if !exact {
		return unknown + "\n"
	}
	var parts []string
	for _, text := range lines {
		for _, match := range expr.FindAllStringSubmatch(text, sampleMatches) {
			sh.spend(1, 0)
			parts = append(parts, match[max(expr.SubexpIndex("kept"), 0)])
		}
	}
	return joinLines(parts)
}

// holds says whether a file may have a match.
func (sh *shell) holds(file *paths.Node, expr *regexp.Regexp) bool {
	text, ok := file.Read()
	sh.spend(8, len(text))
	return !ok || expr == nil || !known(text) || expr.MatchString(text)
}

func (sh *shell) grepExpr(name string, l line, patterns []string) *regexp.Regexp {
	fixed := name == "fgrep" || l.has("-F --fixed-strings")
	extended := fixed || name == "rg" || name == "egrep" || l.has("-E -P --extended-regexp --perl-regexp")
	if fixed {
		patterns = slices.Clone(patterns)
		for i := range patterns {
			patterns[i] = regexp.QuoteMeta(patterns[i])
		}
	}
	or := `\|`
	if extended {
		or = "|"
	}
	pattern := strings.Join(patterns, or)
	if len(patterns) == 1 && l.has("-w --word-regexp") {
		pattern = `\b` + pattern + `\b`
	}
	if len(patterns) == 1 && l.has("-x --line-regexp") {
		pattern = "^" + pattern + "$"
	}
	return sh.compile(pattern, extended, l.has("-i --ignore-case -S --smart-case"))
}

// grepSkips says whether a recursive search leaves an entry out.
func (sh *shell) grepSkips(name string, l line, e entry) bool {
	fits := func(pattern string) bool {
		return sh.match(strings.TrimPrefix(strings.TrimSuffix(strings.TrimSuffix(pattern, "**"), "/"), "**/"), e.Name()) || sh.match(pattern, e.rel)
	}
	if name == "rg" && e.Name()[0] == '.' && !l.has("--hidden -. -u") {
		return true
	}
	if name == "rg" && !l.has("-u --no-ignore --no-ignore-vcs") && sh.repository(line{}).ignored(e) {
		return true
	}
	wanted := l.all("--include")
	for _, glob := range l.all("-g --glob --iglob") {
		if unwanted, ok := strings.CutPrefix(glob, "!"); !ok {
			wanted = append(wanted, glob)
		} else if fits(unwanted) {
			return true
		}
	}
	if e.Kind == paths.Dir {
		return slices.ContainsFunc(l.all("--exclude-dir"), fits)
	}
	for _, kind := range l.all("-t --type") { // most types are named after their extension
		wanted = append(wanted, "*."+kind)
	}
	return slices.ContainsFunc(l.all("--exclude"), fits) || len(wanted) > 0 && !slices.ContainsFunc(wanted, fits)
}
