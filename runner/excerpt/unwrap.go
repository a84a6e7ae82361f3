package excerpt

import (
	"strconv"
	"strings"
)

// cutLabel removes the name that a task runner puts before every line of a task.
func cutLabel(text string) (label, body string) {
	const longestLabel = 60
	space := strings.IndexByte(text[:min(len(text), longestLabel)], ' ')
	if space < 0 {
		space = len(text)
	}
	if space < 2 || space > longestLabel {
		return "", text
	}
	first, rest := text[:space], text[min(space+1, len(text)):]
	switch last := first[len(first)-1]; {
	case first[0] == '[' && last == ']': // concurrently, npm-run-all, scripts
		if name := first[1 : len(first)-1]; isTaskName(name) && !isStatusTag(name) {
			return first, rest
		}
	case last == ':' && isNumber(first[:len(first)-1]): // ctest --verbose, where the test's result has no label
		return "", rest
	case last == ':': // turbo and lerna: "web:test:", "@app/web:"
		name := first[:len(first)-1]
		if colon := strings.IndexByte(name, ':'); (colon > 0 && isLower(name[len(name)-1]) || first[0] == '@') &&
			!isUpper(name[0]) && !strings.Contains(name, ".") && !strings.Contains(name, "::") && isTaskName(name) {
			return first, rest
		}
	case isDigit(last) && isLower(first[0]): // docker compose: "web-1  |"
		if after, ok := strings.CutPrefix(trimLeft(rest), "|"); ok && strings.ContainsAny(first, "-_") {
			return first, strings.TrimPrefix(after, " ")
		}
	case isLower(last) && isLower(first[0]) && strings.IndexByte(first, '/') > 0: // pnpm: "packages/web test:"
		script, after, _ := strings.Cut(rest, " ")
		if strings.HasSuffix(script, ":") && !strings.Contains(first, ".") && isTaskName(first) && isTaskName(script) {
			return first, after
		}
	}
	return "", text
}

func isTaskName(name string) bool {
	for i := range len(name) {
		if c := name[i]; !isAlphanumeric(c) && strings.IndexByte("-_:@/.", c) < 0 {
			return false
		}
	}
	isProgress := name != "" && isDigit(name[0]) && len(name) > 2
	return name != "" && !isProgress
}

// isStatusTag reports whether a word in brackets tells how things went, rather than who is speaking.
func isStatusTag(name string) bool {
	return vocabulary().lookup(hashLetters(name))&(logLevel|passWord|failWord) != 0
}

// A goEvent is a line of `go test -json`.
type goEvent struct{ test, output string }

// parseGoEvent reads the two members that matter, several times faster than a JSON decoder.
func parseGoEvent(text string) (goEvent, bool) {
	if !hasAnyPrefix(text, `{"Time":"`, `{"Action":"`, `{"ImportPath":"`) || !strings.Contains(text, `"Action":"`) {
		return goEvent{}, false
	}
	return goEvent{test: stringMember(text, `"Test":"`), output: stringMember(text, `"Output":"`)}, true
}

func stringMember(object, opening string) string {
	_, rest, found := strings.Cut(object, opening)
	if !found {
		return ""
	}
	var value []byte
	for {
		end := strings.IndexByte(rest, '"')
		if end < 0 {
			return string(value) + rest
		}
		slash := strings.IndexByte(rest[:end], '\\')
		if slash < 0 {
			if value == nil {
				return rest[:end]
			}
			return string(append(value, rest[:end]...))
		}
		// Go's encoder writes no escape that Go's own syntax lacks.
		r, _, after, err := strconv.UnquoteChar(rest[slash:], '"')
		if err != nil {
			r, after = '\\', rest[slash+1:]
		}
		value = append(append(value, rest[:slash]...), string(r)...)
		rest = after
	}
}
