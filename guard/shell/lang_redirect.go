package shell

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"turngate/guard/paths"
)

// redirect applies one redirection to the shell. It returns false for a file that is known not to open.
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
		name := sh.text(r.Word)
		reader := *sh
		in = &stream{pending: []func() string{func() string { return reader.readFile(name) }}}
	default:
		return sh.redirectOutput(r, number == "" || number == "1")
	}
	if number == "" || number == "0" {
		sh.in = in
	} else {
		// For "read -u N" to find.
		sh.bind(binding{name: "<" + number, values: []string{sh.peek(in)}})
	}
	return true
}

// redirectOutput notes the write of a redirection such as > or >>. It returns false if that is known to fail.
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
		isDescriptor := strings.Trim(name, "0123456789-"+unknown+unknownName) == "" || name == "p"
		if r.Op == syntax.DplOut && isDescriptor {
			continue
		}
		if sh.lacksFolder(name) {
			writer.note(Effect{Op: Write}, name, true)
			opens = false
			continue
		}
		file := writer.write(name)
		truncates := r.Op == syntax.RdrOut || r.Op == syntax.RdrClob
		if file != nil && isStdout && truncates {
			// A later command may read it back, as a list of files or as a patch.
			content := &stream{}
			sh.out = content
			file.Text = func() string { return writer.peek(content) }
		}
	}
	return opens
}

// lacksFolder says whether a file's folder is known to be missing. It leaves out absolute names, of which a shell
// may have its own: /dev/tcp, or Git Bash's /tmp.
func (sh *shell) lacksFolder(name string) bool {
	inRelativeFolder := strings.IndexByte(name, '/') > 0
	if !inRelativeFolder || sh.unnamedChanges || sh.diskUncertain {
		return false
	}
	return known(sh.abs(name)) && sh.kind(dirName(name), true) == paths.Missing
}

// heredoc returns the text of << or <<-, expanded unless the delimiter is quoted.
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
	for row := range strings.Lines(body.String()) {
		trimmed.WriteString(strings.TrimLeft(row, "\t"))
	}
	return trimmed.String()
}
