package shell

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"turngate/guard/paths"
)

// redirect returns false for a file that is known not to open.
func (sh *shell) redirect(r *syntax.Redirect) (opens bool) {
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
		return sh.redirectOutput(r, number == "" || number == "1")
	}
	if number == "" || number == "0" {
		sh.in = in
	} else {
		sh.bind(binding{name: "<" + number, values: []string{sh.peek(in)}})
	}
	return true
}

func (sh *shell) redirectOutput(r *syntax.Redirect, isStdout bool) (opens bool) {
	writer := *sh
	writer.by, writer.argv = r.Op.String(), nil
	if isStdout && r.Op != syntax.RdrInOut {
		sh.out = nil
	}
	// Bash refuses several names. Zsh writes them all, so each is noted.
	names := sh.fields([]*syntax.Word{r.Word}, true)
	opens = len(names) < 2
	for _, name := range names {
		// >&2 and >&- name descriptors, but >&log is a file.
		if r.Op == syntax.DplOut && (strings.Trim(name, "0123456789-"+unknown+unknownName) == "" || name == "p") {
			continue
		}
		if sh.lacksFolder(name) {
			writer.note(Effect{Op: Write}, name, true)
			opens = false
			continue
		}
		file := writer.write(name)
		if file != nil && isStdout && (r.Op == syntax.RdrOut || r.Op == syntax.RdrClob) {
			// A later command may read it back, as a list of files or as a patch.
			content := &stream{}
			sh.out, file.Text = content, func() string { return writer.peek(content) }
		}
	}
	return opens
}

// lacksFolder leaves out absolute names, of which a shell may have its own: /dev/tcp, or Git Bash's /tmp.
func (sh *shell) lacksFolder(name string) bool {
	return strings.IndexByte(name, '/') > 0 && !sh.unsettled && !sh.doubtful && known(sh.abs(name)) && sh.kind(dirName(name), true) == paths.Missing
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
