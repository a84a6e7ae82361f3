package checks

import (
	"errors"
	"fmt"
	"strings"

	"github.com/BurntSushi/toml"

	"turngate/checks/checkout"
)

// Limits on the file. The TOML parser recurses and is quadratic in a key's depth, and
// the file is read on every tool call.
const (
	maxSize    = 1 << 20
	maxNesting = 256
)

// An Error is a mistake in checks.toml.
type Error struct {
	Path    string
	Line    int // 0 if it concerns the whole file
	Message string
}

func (e *Error) Error() string {
	if e.Line == 0 {
		return e.Path + ": " + e.Message
	}
	return fmt.Sprintf("%s:%d: %s", e.Path, e.Line, e.Message)
}

// Load reads a checks.toml. If there is none, the error matches fs.ErrNotExist.
func Load(path string) (Config, error) {
	text, err := checkout.ReadSmall(path, maxSize)
	if err != nil {
		return Default(), err
	}
	return Parse(path, text)
}

// Parse reads the text of a checks.toml; path is for messages. The error lists every mistake, and
// the Config beside it keeps the text and the [guard] table but has no checks.
func Parse(path, text string) (Config, error) {
	config := Default()
	config.Path, config.Text = path, text
	doc, top, err := parseDocument(path, text)
	if err != nil {
		return config, err
	}
	readSections(top, &config)
	if err := doc.err(); err != nil {
		config.Checks = nil
		return config, err
	}
	return config, nil
}

// parseGuard reads only the [guard] table, so that a mistake in a check does not stop the agent's edits.
func parseGuard(path, text string) (Guard, error) {
	doc, top, err := parseDocument(path, text)
	if err != nil {
		return Guard{}, err
	}
	var guard Guard
	sections := sectionKeys(&Config{})
	for _, section := range top.table() {
		if section.name == "guard" {
			guard = readGuard(section)
		} else if meantForGuard(section.name, sections) {
			unknownSection(section)
		}
	}
	return guard, doc.err()
}

// parseDocument reads the TOML, and returns its top-level table.
func parseDocument(path, text string) (*document, value, error) {
	if len(text) > maxSize {
		const message = "the file is larger than 1 MiB; move long commands into scripts"
		return nil, value{}, &Error{Path: path, Message: message}
	}
	// A carriage return inside a multi-line command would reach the shell.
	doc := &document{path: path, text: strings.ReplaceAll(text, "\r\n", "\n")}
	if line := tooDeep(doc.text); line > 0 {
		message := fmt.Sprintf("more than %d brackets or dots in a row of keys; close what is open", maxNesting)
		return nil, value{}, &Error{Path: path, Line: line, Message: message}
	}
	var raw any
	meta, err := toml.Decode(doc.text, &raw)
	if err != nil {
		return nil, value{}, syntaxError(path, err)
	}
	doc.keys = meta.Keys()
	return doc, value{doc: doc, raw: raw}, nil
}

// tooDeep returns the line on which nesting passes the limit, or 0. It is an estimate from above
// that does not know strings, which the limit is wide enough to allow for.
func tooDeep(text string) int {
	line, open, dots := 1, 0, 0
	for i := range len(text) {
		switch text[i] {
		case '\n':
			line, dots = line+1, 0
		case '=', ',':
			dots = 0
		case '.':
			dots++
		case '[', '{':
			open++
		case ']', '}':
			open = max(open-1, 0)
		}
		if open > maxNesting || dots > maxNesting {
			return line
		}
	}
	return 0
}

// syntaxError words what the TOML library refused, with a hint at the fix.
func syntaxError(path string, err error) *Error {
	syntax, located := errors.AsType[toml.ParseError](err)
	if !located {
		return &Error{Path: path, Message: err.Error()}
	}
	return &Error{Path: path, Line: syntax.Position.Line, Message: syntax.Message + syntaxHint(syntax.Message)}
}

func syntaxHint(message string) string {
	switch {
	case strings.Contains(message, "escape"):
		return "; write a string that has backslashes in 'single quotes'"
	case strings.Contains(message, "already been"):
		return "; remove or rename one of the two"
	case strings.Contains(message, "UTF-"):
		return "; save the file as UTF-8"
	default:
		return `; a table starts like [check.test] and a key reads like run = "make test", with straight quotes`
	}
}
