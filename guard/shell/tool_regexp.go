package shell

import (
	"regexp"
	"slices"
	"strings"
)

// compile reads a POSIX regular expression. It returns nil for one that Go's engine would read otherwise.
func (sh *shell) compile(pattern string, extended, ignoreCase bool) *regexp.Regexp {
	hasWordEdge := strings.Contains(pattern, `\<`) || strings.Contains(pattern, `\>`)
	readsOtherwise := hasWordEdge || strings.Contains(pattern, "{")
	if len(pattern) > 256 || !known(pattern) || readsOtherwise {
		return nil
	}
	sh.spend(100, 0)
	if !extended {
		// In a basic expression these are operators only after a backslash.
		pattern = strings.NewReplacer(
			`\\`, `\\`,
			`\|`, `|`, `\(`, `(`, `\)`, `)`, `\+`, `+`, `\?`, `?`,
			`|`, `\|`, `(`, `\(`, `)`, `\)`, `+`, `\+`, `?`, `\?`,
		).Replace(pattern)
	}
	if ignoreCase {
		pattern = "(?i)" + pattern
	}
	expr, _ := regexp.Compile("(?m)" + pattern) // nil on an error
	return expr
}

// cutUnescaped cuts at the first delimiter that no backslash precedes, nor in a regular expression a bracket encloses.
func cutUnescaped(text string, delimiter byte, isRegexp bool) (before, after string) {
	for i := 0; i < len(text); i++ {
		switch {
		case text[i] == delimiter:
			return text[:i], text[i+1:]
		case text[i] == '\\':
			i++
		case text[i] == '[' && isRegexp:
			if width, _ := matchClass(text[i:], 0); width > 0 {
				i += width - 1
			}
		}
	}
	return text, ""
}

// matching keeps the lines that an expression may match.
func (sh *shell) matching(lines []string, expr *regexp.Regexp, invert bool) []string {
	return slices.DeleteFunc(lines, func(text string) bool {
		sh.spend(1, len(text))
		return expr != nil && known(text) && expr.MatchString(text) == invert
	})
}
