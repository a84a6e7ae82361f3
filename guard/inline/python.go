package inline

import "slices"

// pythonBlock reads lines. A compound statement takes the rest of its line, and the deeper lines after it.
func (r *reader) pythonBlock(tokens []token) {
	indent := 0
	for len(tokens) > 0 {
		if tokens[0].kind == newline {
			indent, tokens = len(tokens[0].text), tokens[1:]
			continue
		}
		isCompound := tokens[0].is("if elif else while try except finally with for def class async")
		end := 1
		for ; end < len(tokens); end++ {
			endsLine := tokens[end].kind == newline && at(tokens, end+1).kind != newline
			if endsLine && (!isCompound || len(tokens[end].text) <= indent) {
				break
			}
		}
		if isCompound {
			header, body, _ := cut(tokens[:end], ":")
			r.pythonCompound(tokens[0], header[1:], body)
		} else {
			for _, statement := range split(withoutNewlines(tokens[:end]), ";") {
				r.pythonSimple(statement)
			}
		}
		tokens = tokens[end:]
	}
}

func withoutNewlines(tokens []token) []token {
	return slices.DeleteFunc(slices.Clone(tokens), func(t token) bool { return t.kind == newline })
}

func (r *reader) pythonCompound(keyword token, header, body []token) {
	switch {
	case keyword.is("for"):
		target, items, _ := cut(header, "in")
		r.loop(target, r.operand(items), func() { r.block(body) })
	case keyword.is("def") && len(header) > 1:
		r.operand(header[2:])
		r.assign(header[:1], r.define(header[1].inner, func() { r.block(body) }))
	default:
		if keyword.is("class async") {
			r.doubtName(keyword.text)
		}
		r.operand(header)
		r.block(body)
	}
}

func (r *reader) pythonSimple(tokens []token) {
	switch {
	case at(tokens, 0).is("import"):
		for _, part := range split(tokens[1:], ",") {
			path, alias, isRenamed := cut(part, "as")
			module := r.load(dotted(path))
			if !isRenamed && len(path) > 0 { // "import os.path" gives os
				alias, module = path[:1], r.load(path[0].text)
			}
			r.assign(alias, module)
		}
	case at(tokens, 0).is("from"):
		path, names, _ := cut(tokens[1:], "import")
		if at(names, 0).opens("(") {
			names = names[0].inner
		}
		r.importNames(r.load(dotted(path)), names, "as")
	default:
		r.expression(tokens)
	}
}

func dotted(tokens []token) (text string) {
	for _, t := range tokens[:min(len(tokens), 9)] {
		text += t.text
	}
	return text
}

// comprehension reads "element for target in items", which may go on with conditions and further loops.
func (r *reader) comprehension(element, clauses []token) value {
	if !r.enter(clauses) {
		return value{}
	}
	defer r.leave()
	clause, more, hasMore := cut(clauses, "for")
	target, source, _ := cut(clause, "in")
	items, condition, _ := cut(source, "if")
	// The variables are the comprehension's own.
	defer r.scope()()
	r.loop(target, r.operand(items), func() {
		r.operand(condition)
		if hasMore {
			r.comprehension(element, more)
		} else {
			r.operand(element)
		}
	})
	return value{}
}
