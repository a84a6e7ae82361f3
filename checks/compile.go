package checks

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

const (
	wildcards = `*?[{\`
	// maxAlternatives limits the readings of one line, as each {a,b} multiplies them.
	maxAlternatives = 256
)

// A pattern is one reading of a line, with its braces expanded.
type pattern struct {
	segments []string // an absolute path starts with "" or a drive
	anchored bool     // if not, it has one segment, which matches at any depth
	suffix   string   // set if the pattern is "*" and then plain text, as most are
	line     int      // its index among the lines
	absolute bool
	dirOnly  bool
	negated  bool
}

// Compile reads lines as .gitignore does, and also knows {a,b}. To name files outside the top, a line
// may start with "../" or "~/"; one that starts with "/" is read both from the top and as an absolute path.
func Compile(lines ...string) (Patterns, error) {
	set := Patterns{lines: lines}
	for index, line := range lines {
		text, negated := strings.CutPrefix(line, "!")
		if err := validateGlob(text, line); err != nil {
			return Patterns{}, err
		}
		if i := strings.IndexByte(text, '\\'); i >= 0 && !strings.ContainsAny(text[i+1:i+2], wildcards+"]}!# ") {
			return Patterns{}, fmt.Errorf("pattern %q has a backslash; separate folders with / on every system", line)
		}
		alternatives := expandBraces(text)
		if len(alternatives) > maxAlternatives {
			return Patterns{}, fmt.Errorf("pattern %q has more than %d alternatives; split it", line, maxAlternatives)
		}
		for _, alternative := range alternatives {
			for _, p := range readings(alternative) {
				p.line, p.negated = index, negated
				set.list = append(set.list, p)
			}
		}
	}
	return set, nil
}

// CompileGitignore reads the text of one of git's ignore files. Like git, it passes over a line that is malformed.
// It also leaves out those that have a backslash.
func CompileGitignore(text string) Patterns {
	var lines []string
	for line := range strings.Lines(strings.TrimPrefix(text, "\uFEFF")) {
		line = strings.TrimSpace(line)
		if line == "" || line[0] == '#' || strings.Contains(line, `\`) {
			continue
		}
		line = strings.ReplaceAll(strings.ReplaceAll(line, "{", `\{`), "}", `\}`) // to git, braces are text
		if validateGlob(strings.TrimPrefix(line, "!"), line) == nil {
			lines = append(lines, line)
		}
	}
	patterns, _ := Compile(lines...) // what it would refuse has been left out
	return patterns
}

func validateGlob(glob, line string) error {
	if glob == "" || !doublestar.ValidatePattern(glob) {
		return fmt.Errorf(`pattern %q is malformed; close each [ and {, or escape it with \`, line)
	}
	return nil
}

// expandBraces lists the texts that {a,b} stands for.
// It stops early, a little past maxAlternatives. Braces without a comma are text.
func expandBraces(text string) []string {
	start := -1 // the innermost open brace
	for i := 0; i < len(text); i++ {
		switch text[i] {
		case '\\':
			i++
		case '{':
			start = i
		case '}':
			if start < 0 {
				continue
			}
			choices := strings.Split(text[start+1:i], ",")
			if len(choices) == 1 {
				return expandBraces(text[:start] + `\{` + choices[0] + `\}` + text[i+1:])
			}
			var all []string
			for _, choice := range choices {
				if len(all) <= maxAlternatives {
					all = append(all, expandBraces(text[:start]+choice+text[i+1:])...)
				}
			}
			return all
		}
	}
	return []string{text}
}

// readings lists what a line without braces may mean: a path from the top, an absolute one, or both.
func readings(text string) []pattern {
	fromTop := true
	if rest, ok := strings.CutPrefix(text+"/", "~/"); ok {
		if home, err := os.UserHomeDir(); err == nil {
			text, fromTop = filepath.ToSlash(home)+"/"+strings.TrimSuffix(rest, "/"), false
		}
	}
	p := pattern{
		dirOnly:  strings.HasSuffix(text, "/"),
		anchored: strings.Contains(strings.TrimRight(text, "/"), "/"),
	}
	for segment := range strings.SplitSeq(text, "/") {
		repeats := segment == "**" && len(p.segments) > 0 && p.segments[len(p.segments)-1] == "**"
		if segment != "" && segment != "." && !repeats {
			p.segments = append(p.segments, segment)
		}
	}
	if len(p.segments) == 0 {
		return []pattern{{segments: []string{"*"}}}
	}
	p.anchored = p.anchored || p.segments[0] == ".."
	if rest, ok := strings.CutPrefix(p.segments[0], "*"); ok && !p.anchored && plain(rest) {
		p.suffix = rest
	}
	outside := p
	outside.absolute = true
	switch {
	case hasDrive(text):
		return []pattern{outside}
	case text[0] != '/' || strings.ContainsAny(p.segments[0], wildcards):
		return []pattern{p}
	}
	outside.segments = slices.Concat([]string{""}, p.segments)
	if !fromTop {
		return []pattern{outside}
	}
	return []pattern{p, outside}
}

func hasDrive(path string) bool { return len(path) > 2 && path[1] == ':' && path[2] == '/' }
