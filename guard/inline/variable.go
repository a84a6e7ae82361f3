package inline

import "maps"

// lookUp returns what a name stands for.
func (r *reader) lookUp(name string) value {
	if inList(r.forbidden, name) {
		r.doubtName(name)
	}
	isFirst := !r.mentioned[name]
	r.mentioned[name] = true
	if v, ok := r.variables[name]; ok {
		return v
	}
	if v, ok := r.library[name]; ok {
		return v
	}
	if v, ok := r.find(r.builtins + name); ok {
		return v
	}
	if isFirst {
		r.free = append(r.free, name)
	}
	return value{}
}

// set gives a name a value. Branches are not told apart, so the last value wins, and a second one is a guess.
func (r *reader) set(name string, v value) {
	wasMentioned := r.mentioned[name]
	old := r.lookUp(name)
	r.declared[name] = true
	// A use that was read earlier may run later, and this assignment may not run at all.
	hidesPower := old.role.isPowerful() || v.role.isPowerful() && wasMentioned
	if hidesPower && old.name != v.name {
		r.doubt("its script gives " + name + " two meanings")
	}
	isReplaced := wasMentioned && (old.isText || v.isText) && old.String() != v.String()
	r.guessed = r.guessed || isReplaced || v.items != nil // a list may be changed in place
	if v.role == plain {
		r.variables[name] = v
		return
	}
	delete(r.variables, name)
	r.library[name] = v
}

// assign gives a value to a target: a name, a pattern of them, or part of an object.
func (r *reader) assign(target []token, v value) {
	if len(target) == 0 || !r.enter(target) {
		r.use(v)
		return
	}
	defer r.leave()
	first, last := target[0], len(target)-1
	parts := split(target, ",")
	bare, extra, hasExtra := cut(target, "= :")
	switch {
	case len(parts) > 1 || target[last].is(","):
		r.unpack(parts, r.use(v))
	case hasExtra && (len(bare) == 1 || first.is("* ** ...")): // a default, or a type
		r.operand(extra)
		r.assign(bare, v)
	case first.is("* ** ..."):
		r.use(v)
		r.assign(target[1:], value{})
	case len(target) == 1 && first.kind == name:
		r.set(first.text, v)
	case len(target) == 1 && first.opens("{"):
		r.importNames(v, withoutNewlines(first.inner), ":")
	case len(target) == 1 && first.kind == group:
		r.unpack(split(first.inner, ","), r.use(v))
	case len(target) == 2 && first.kind == name && target[1].is("+"):
		r.set(first.text, r.made(r.use(r.lookUp(first.text)).String()+r.use(v).String()))
	default:
		r.use(v)
		r.operand(target)
		r.guessed = r.guessed || !at(target, last).opens("[") || first.is("os process")
	}
}

func (r *reader) unpack(targets [][]token, v value) {
	for i, target := range targets {
		if at(target, 0).is("* ** ...") {
			v = value{}
		}
		r.assign(target, v.item(i))
	}
}

// importNames takes members out of a value, each under its own name or under the one after the separator.
func (r *reader) importNames(from value, tokens []token, separator string) {
	for _, part := range split(tokens, ",") {
		key, target, isRenamed := cut(part, separator)
		if !isRenamed {
			target = part
		}
		if at(key, 0).is("...") {
			r.assign(target, from)
			continue
		}
		if at(key, 0).kind != name {
			r.doubt("its script takes names that it does not list")
		}
		r.assign(target, r.member(from, at(key, 0).text))
	}
}

// loop reads a body once for each item, or just once if the items are not known.
func (r *reader) loop(target []token, source value, body func()) {
	for i := range max(len(source.items), 1) {
		item := source.item(i)
		if source.isTable && len(source.items) > 0 {
			item = source.items[i].item(0)
		}
		r.assign(target, item)
		body()
		if r.Work > maxWork {
			return
		}
	}
}

// scope returns a function that puts the variables back as they are now.
func (r *reader) scope() (restore func()) {
	outer := maps.Clone(r.variables)
	r.Work += len(outer)
	return func() { r.variables = outer }
}

// A function is one that the script defines.
type function struct {
	parameters []token
	body       func()
	// changes says that it changes files, and so is worth reading again for each call. It is unset during one.
	changes bool
}

// define reads a function with unknown arguments, which shows whether any call of it could change a file.
func (r *reader) define(parameters []token, body func()) value {
	f := &function{parameters: parameters, body: body, changes: true}
	wasDefining, attempted := r.defining, r.attempted
	r.defining = true
	r.invoke(f, arguments{})
	r.defining, f.changes = wasDefining, r.attempted > attempted
	// It may assign to the variables around it, whenever it runs.
	r.guessed = true
	return value{function: f}
}

func (r *reader) invoke(f *function, args arguments) {
	if !f.changes || !r.enter(f.parameters) {
		return
	}
	defer r.leave()
	defer r.scope()()
	f.changes = false
	for i, parameter := range split(f.parameters, ",") {
		v, _ := args.get(i, at(parameter, 0).text)
		r.assign(parameter, v)
	}
	f.body()
	f.changes = true
}
