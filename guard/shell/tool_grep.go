package shell

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"turngate/guard/paths"
)

// grep returns the output of grep or rg, where that is a list of files or a choice of its input's lines.
func (sh *shell) grep(name string, l commandLine) string {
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
	case without || l.has("-l --files-with-matches --files --name-only"): // a list of files, made below
	case l.has("-q --quiet"):
		return ""
	case len(files) > 0 || sh.in == nil || l.has("-c -n -r -R -A -B -C --count --line-number"):
		return unknown + "\n"
	default:
		return sh.grepInput(l, expr)
	}
	return sh.grepFiles(name, l, files, func(node *paths.Node) bool {
		return expr == nil || l.has("-v --invert-match") || sh.mayMatch(node, expr) != without
	})
}

// grepFiles returns the output of grep -l: the files, among those named or under them, that isListed accepts.
func (sh *shell) grepFiles(name string, l commandLine, files []string, isListed func(*paths.Node) bool) string {
	var found []string
	for _, file := range orDot(files) {
		switch sh.kind(file, true) {
		case paths.File:
			if _, node := sh.resolve(file, true); isListed(node) {
				found = append(found, file)
			}
		case paths.Dir:
			found = append(found, sh.sampleFiles(file, func(e entry) bool {
				if sh.grepSkips(name, l, e) {
					return false
				}
				return e.Kind == paths.Dir || e.Kind == paths.File && isListed(e.Node)
			})...)
		default:
			found = append(found, file)
		}
	}
	return joinLines(found)
}

// grepStatus fails "grep -q PATTERN FILE" for a guarded file that is known to hold no match.
func (sh *shell) grepStatus(name string, l commandLine) status {
	plain := !slices.ContainsFunc(l.options, func(o option) bool { return !inList("-q -l -s -i -w -E -F", o.name) })
	testsOneFile := plain && len(l.operands) == 2 && l.has("-q -l")
	if !testsOneFile || sh.unnamedChanges || sh.kind(l.operands[1], true) != paths.File {
		return unsure
	}
	path, file := sh.resolve(l.operands[1], true)
	if sh.Guarded(path, false) && !sh.mayMatch(file, sh.grepExpr(name, l, l.operands[:1])) {
		return failed
	}
	return unsure
}

// grepInput returns what grep lets through of its standard input. A nil expression may match any line.
func (sh *shell) grepInput(l commandLine, expr *regexp.Regexp) string {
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

// mayMatch says whether a file may have a match.
func (sh *shell) mayMatch(file *paths.Node, expr *regexp.Regexp) bool {
	text, ok := file.Read()
	sh.spend(8, len(text))
	return !ok || expr == nil || !known(text) || expr.MatchString(text)
}

// grepExpr joins the patterns into one expression, as the options say to read them. It returns nil for one that
// cannot be worked out.
func (sh *shell) grepExpr(name string, l commandLine, patterns []string) *regexp.Regexp {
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
func (sh *shell) grepSkips(name string, l commandLine, e entry) bool {
	matches := func(pattern string) bool {
		// A pattern such as **/dir/** comes down to the name in its middle.
		bareName := strings.TrimSuffix(strings.TrimSuffix(pattern, "**"), "/")
		bareName = strings.TrimPrefix(bareName, "**/")
		return sh.match(bareName, e.Name()) || sh.match(pattern, e.rel)
	}
	if name == "rg" && e.Name()[0] == '.' && !l.has("--hidden -. -u") {
		return true
	}
	if name == "rg" && !l.has("-u --no-ignore --no-ignore-vcs") && sh.repository(commandLine{}).ignored(e) {
		return true
	}
	wanted := l.all("--include")
	for _, glob := range l.all("-g --glob --iglob") {
		if unwanted, ok := strings.CutPrefix(glob, "!"); !ok {
			wanted = append(wanted, glob)
		} else if matches(unwanted) {
			return true
		}
	}
	if e.Kind == paths.Dir {
		return slices.ContainsFunc(l.all("--exclude-dir"), matches)
	}
	for _, kind := range l.all("-t --type") { // most types are named after their extension
		wanted = append(wanted, "*."+kind)
	}
	if slices.ContainsFunc(l.all("--exclude"), matches) {
		return true
	}
	return len(wanted) > 0 && !slices.ContainsFunc(wanted, matches)
}
