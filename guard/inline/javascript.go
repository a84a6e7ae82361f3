package inline

// javaScriptBlock reads statements, which end at a semicolon, or where a name starts after a line or a block.
func (r *reader) javaScriptBlock(tokens []token) {
	var statement []token
	for i, t := range tokens {
		if t.kind == newline {
			continue
		}
		isApart := at(tokens, i-1).kind == newline || at(tokens, i-1).opens("{")
		startsAnother := isApart && t.kind == name && !t.is("of in from instanceof") && endsValue(statement)
		followsBlock := at(statement, len(statement)-1).opens("{") && statement[0].is("if else for while function")
		if t.is(";") || startsAnother || followsBlock {
			r.javaScriptStatement(statement)
			statement = nil
		}
		if !t.is(";") {
			statement = append(statement, t)
		}
	}
	r.javaScriptStatement(statement)
}

func (r *reader) javaScriptStatement(tokens []token) {
	if len(tokens) == 0 || !r.enter(tokens) {
		return
	}
	defer r.leave()
	first, next := tokens[0], at(tokens, 1)
	switch {
	case first.opens("{") && len(tokens) == 1:
		r.block(first.inner)
	case first.is("else try finally do"):
		r.javaScriptStatement(tokens[1:])
	case first.is("catch") && next.opens("("):
		r.assign(next.inner, value{})
		r.javaScriptStatement(tokens[2:])
	case first.is("if while") && next.opens("("):
		r.operand(next.inner)
		r.javaScriptStatement(tokens[2:])
	case first.is("for") && next.is("await"):
		r.javaScriptStatement(append([]token{first}, tokens[2:]...))
	case first.is("for") && next.opens("("):
		r.javaScriptLoop(next.inner, func() { r.javaScriptStatement(tokens[2:]) })
	case first.is("import") && next.kind != group && !next.is("."), first.is("import") && next.opens("{"):
		r.javaScriptImport(tokens[1:])
	case first.is("const let var"):
		for _, part := range split(tokens[1:], ",") {
			target, source, _ := cut(part, "=")
			r.assign(target, r.expression(source))
		}
	case first.is("catch"):
		r.javaScriptStatement(tokens[1:])
	default:
		r.operand(tokens)
	}
}

func (r *reader) javaScriptLoop(header []token, body func()) {
	target, items, isOverItems := cut(header, "of in")
	if _, _, counts := cut(header, ";"); counts || !isOverItems {
		r.block(header)
		body()
		return
	}
	if at(target, 0).is("const let var") {
		target = target[1:]
	}
	source := r.operand(items)
	if _, _, isOverKeys := cut(header, "in"); isOverKeys && !source.isTable {
		source = value{}
	}
	r.loop(target, source, body)
}

// javaScriptImport reads what follows "import" in a declaration.
func (r *reader) javaScriptImport(tokens []token) {
	names, source, hasNames := cut(tokens, "from")
	if !hasNames {
		names, source = nil, tokens
	}
	module := r.load(r.operand(source).String())
	for _, part := range split(names, ",") {
		if at(part, 0).opens("{") {
			r.importNames(module, withoutNewlines(part[0].inner), "as")
		} else if len(part) > 0 { // fs, or * as fs
			r.assign(part[len(part)-1:], module)
		}
	}
}

// javaScriptFunction reads a function if the tokens start with one, and returns how many it took.
func (r *reader) javaScriptFunction(tokens []token) (v value, length int) {
	if at(tokens, 1).is("=>") {
		parameters, body := tokens[:1], tokens[2:]
		if tokens[0].opens("(") {
			parameters = tokens[0].inner
		}
		return r.define(parameters, func() { r.javaScriptStatement(body) }), len(tokens)
	}
	end := 2
	if at(tokens, 1).kind == name {
		end = 3
	}
	if !tokens[0].is("function") || !at(tokens, end).opens("{") {
		return value{}, 0
	}
	v = r.define(tokens[end-1].inner, func() { r.block(tokens[end].inner) })
	r.assign(tokens[1:end-1], v)
	return v, end + 1
}
