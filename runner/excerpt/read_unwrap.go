package excerpt

import (
	"strings"

	"github.com/tidwall/gjson"
)

// cutLabels removes a task's label, and a second one if one task runner started another. It returns the inner label.
func cutLabels(text string) (label, body string) {
	label, body = cutLabel(text)
	if len(body) == len(text) {
		return label, body
	}
	if inner, rest := cutLabel(body); inner != "" {
		return inner, rest
	}
	return label, body
}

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
	case first[0] == '[' && last == ']': // concurrently, npm-run-all, scripts: "[unit]"
		if name := first[1 : len(first)-1]; isTaskName(name) && !isStatusTag(name) {
			return first, rest
		}
	case last == ':' && isNumber(first[:len(first)-1]): // ctest --verbose, where the test's result has no label
		return "", rest
	case last == ':':
		if isPackageTask(first[:len(first)-1]) {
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

// isPackageTask recognises turbo's "web:test" and lerna's "@app/web".
func isPackageTask(name string) bool {
	hasTask := strings.IndexByte(name, ':') > 0 && isLower(name[len(name)-1])
	if !hasTask && name[0] != '@' {
		return false
	}
	mayBeCode := isUpper(name[0]) || containsAny(name, ".", "::")
	return !mayBeCode && isTaskName(name)
}

func isTaskName(name string) bool {
	for i := range len(name) {
		if c := name[i]; !isAlphanumeric(c) && strings.IndexByte("-_:@/.", c) < 0 {
			return false
		}
	}
	isProgress := len(name) > 2 && isDigit(name[0])
	return name != "" && !isProgress
}

// isStatusTag reports whether a word in brackets tells how things went, rather than who is speaking.
func isStatusTag(name string) bool {
	return loadLexicon().meaningOf(hashLetters(name))&(logLevel|passWord|failWord) != 0
}

// A goEvent is a line of `go test -json`.
type goEvent struct{ test, output string }

// parseGoEvent reads the two members that matter, and reports whether text is an event.
func parseGoEvent(text string) (goEvent, bool) {
	if !hasAnyPrefix(text, `{"Time":"`, `{"Action":"`, `{"ImportPath":"`) || !strings.Contains(text, `"Action":"`) {
		return goEvent{}, false
	}
	return goEvent{test: gjson.Get(text, "Test").Str, output: gjson.Get(text, "Output").Str}, true
}
