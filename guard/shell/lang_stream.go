package shell

import (
	"strings"

	"turngate/guard/paths"
)

// A stream is text on its way through a pipe. Most output is never looked at, so it is made on demand.
type stream struct {
	pending []func() string // output that is not yet made, in order
	text    string          // made and not yet read
	making  bool            // set while pending runs, so that a stream that feeds itself ends
}

// streamOf is a stream whose text is already known.
func streamOf(text string) *stream { return &stream{text: text} }

// print adds to the shell's output.
func (sh *shell) print(text string) {
	if sh.out != nil {
		sh.printLater(func() string { return text })
	}
}

// printLater adds output that is costly to work out. The function is called only if something reads the stream.
func (sh *shell) printLater(text func() string) {
	if sh.out != nil {
		sh.out.pending = append(sh.out.pending, text)
	}
}

// peek returns what is left in a stream.
func (a *analysis) peek(s *stream) string {
	if s == nil || s.making { // as in cat f > f
		return unknown + "\n"
	}
	if len(s.pending) > 0 {
		a.enter()
		s.making = true
		var text strings.Builder
		text.WriteString(s.text)
		for _, part := range s.pending {
			made := part()
			a.spend(1, len(made))
			text.WriteString(made)
		}
		*s = stream{text: text.String()}
		a.leave()
	}
	return s.text
}

// lines splits a text into lines without their newlines.
func (a *analysis) lines(text string) []string {
	if text == "" {
		return nil
	}
	a.spend(strings.Count(text, "\n"), 0)
	return strings.Split(strings.TrimSuffix(text, "\n"), "\n")
}

// joinLines undoes lines.
func joinLines(lines []string) string {
	if len(lines) == 0 {
		return ""
	}
	return strings.Join(lines, "\n") + "\n"
}

func firstLine(text string) string {
	first, _, _ := strings.Cut(text, "\n")
	return first
}

// readFile returns what a file would hold by now.
func (sh *shell) readFile(name string) string {
	switch {
	case name == "-" || name == "/dev/stdin":
		return sh.peek(sh.in)
	case name == "/dev/null":
		return ""
	case !known(name) || !known(sh.dir):
		return unknown + "\n"
	}
	_, node := sh.resolve(name, true)
	text, ok := node.Read()
	if !ok || node.Kind != paths.File {
		return unknown + "\n"
	}
	sh.readsDisk = sh.readsDisk || node.Text == nil
	sh.spend(8, len(text))
	return text
}

// input returns what a filter reads: the files, or stdin if there are none.
func (sh *shell) input(files []string) string {
	if len(files) == 0 {
		return sh.peek(sh.in)
	}
	var text strings.Builder
	for _, name := range files {
		text.WriteString(sh.readFile(name))
	}
	return text.String()
}

// printInput passes the files, or stdin if there are none, on to the output, as cat does.
func (sh shell) printInput(files ...string) {
	sh.printLater(func() string { return sh.input(files) })
}
