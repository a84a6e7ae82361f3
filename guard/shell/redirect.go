package shell

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"turngate/guard/paths"
)

func (sh *shell) redirect(r *syntax.Redirect) {
	number := ""
	if r.N != nil {
		number = r.N.Value
	}
	var in *stream
	switch r.Op {
	case syntax.Hdoc, syntax.DashHdoc:
		in = streamOf(sh.heredoc(r))
	case syntax.WordHdoc:
		in = streamOf(sh.text(r.Word) + "\n")
	case syntax.RdrIn, syntax.DplIn:
		name, reader := sh.text(r.Word), *sh
		in = &stream{pending: []func() string{func() string { return reader.readFile(name) }}}
	default:
		sh.redirectOutput(r, number == "" || number == "1")
		return
	}
	if number == "" || number == "0" {
		sh.in = in
	} else {
		sh.bind(binding{name: "<" + number, values: []string{sh.peek(in)}})
	}
}

func (sh *shell) redirectOutput(r *syntax.Redirect, isStdout bool) {
	writer := *sh
	writer.by, writer.argv = r.Op.String(), nil
	if isStdout && r.Op != syntax.RdrInOut {
		sh.out = nil
	}
	for _, name := range sh.fields([]*syntax.Word{r.Word}, true) {
		// >&2 and >&- name descriptors, but >&log is a file.
		if r.Op == syntax.DplOut && (strings.Trim(name, "0123456789-"+unknown+unknownName) == "" || name == "p") {
			continue
		}
		file := writer.write(name)
		if file != nil && isStdout && (r.Op == syntax.RdrOut || r.Op == syntax.RdrClob) {
			// A later command may read it back, as a list of files or as a patch.
			content := &stream{}
			sh.out, file.Text = content, func() string { return writer.peek(content) }
		}
	}
}

func (sh *shell) heredoc(r *syntax.Redirect) string {
	if r.Hdoc == nil {
		return ""
	}
	quoted := r.Word.Lit() == "" || strings.Contains(r.Word.Lit(), `\`)
	var body strings.Builder
	for _, part := range r.Hdoc.Parts {
		literal, isLiteral := part.(*syntax.Lit)
		switch {
		case !isLiteral:
			body.WriteString(sh.text(&syntax.Word{Parts: []syntax.WordPart{part}}))
		case quoted:
			body.WriteString(literal.Value)
		default:
			body.WriteString(unescapeOnly(literal.Value, "$`\\"))
		}
	}
	sh.spend(0, body.Len())
	if r.Op != syntax.DashHdoc {
		return body.String()
	}
	var trimmed strings.Builder
	for line := range strings.Lines(body.String()) {
		trimmed.WriteString(strings.TrimLeft(line, "\t"))
	}
	return trimmed.String()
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

func (sh shell) printInput(files ...string) {
	sh.printLater(func() string { return sh.input(files) })
}
