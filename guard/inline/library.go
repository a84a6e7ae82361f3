package inline

import (
	"cmp"
	"path"
	"slices"
	"strings"
)

// find looks a name up in the language's table.
func (r *reader) find(name string) (v value, found bool) {
	for _, row := range r.rows {
		member, ok := strings.CutPrefix(name, row.prefix)
		if !ok || !inList(row.names, member) {
			continue
		}
		if row.role == holdsOwnDir {
			return textValue(cmp.Or(r.OwnDir, Unknown)), true
		}
		if row.role != holdsArguments {
			return value{role: row.role, name: cmp.Or(row.sameAs, name)}, true
		}
		for _, arg := range r.Args {
			v.items = append(v.items, textValue(arg))
		}
		r.Work += len(r.Args)
		return v, true
	}
	return value{}, false
}

// load returns the module of a name. Any that is not in the table runs code that is not read.
func (r *reader) load(name string) value {
	if r.Language == JavaScript {
		if strings.HasSuffix(name, ".json") {
			return value{}
		}
		name = strings.TrimSuffix(strings.TrimPrefix(name, "node:"), "/promises")
	} else if top, _, _ := strings.Cut(name, "."); len(r.Imports) < maxDepth && !slices.Contains(r.Imports, top) {
		r.Imports = append(r.Imports, top)
	}
	v, _ := r.find(name)
	if v.role != module && v.role != safeModule {
		r.doubt("its script loads " + name)
		return value{}
	}
	return v
}

// member returns an attribute or a property.
func (r *reader) member(v value, name string) value {
	if v.name != "" {
		if found, ok := r.find(v.name + "." + strings.TrimSuffix(name, "Sync")); ok {
			return found
		}
	}
	method, isKnown := r.find("." + name)
	switch {
	case v.role.isPowerful() || v.role == makesPath:
		r.doubtName(v.name + "." + name)
		return value{}
	case v.role == environment && r.Language == JavaScript:
		return r.getenv(textValue(name))
	case !isKnown && r.Language == Python, r.Language == JavaScript && inList(r.forbidden, name):
		r.doubtName("." + name)
	case name == "write" && slices.Contains(r.Imports, "xml"): // a tree's write takes a path
		r.doubtName("." + name)
	case method.role == isParent:
		return r.compute(givesParent, arguments{value: value{items: []value{v}}})
	case method.role != plain:
		method.receiver = &v
	}
	return method
}

// call notes what a call changes, and returns its result.
func (r *reader) call(callee value, args arguments) value {
	if callee.function != nil {
		r.invoke(callee.function, args)
		return value{}
	}
	if callee.receiver != nil {
		args.items = append([]value{*callee.receiver}, args.items...)
	}
	for _, arg := range args.items {
		if arg.function != nil {
			r.callBack(arg.function, callee, args.item(0))
		}
	}
	if callee.role == loads {
		return r.load(args.item(0).String())
	}
	if callee.role.isPowerful() {
		r.perform(callee, args)
		return value{}
	}
	return r.compute(callee.role, args)
}

// callBack reads a function that is handed to another, which for forEach and its like gets each item of a list.
func (r *reader) callBack(f *function, callee, list value) {
	if callee.role != visits || list.isTable || len(list.items) == 0 {
		r.invoke(f, arguments{})
		return
	}
	r.Work += len(list.items)
	for i := range list.items {
		r.invoke(f, arguments{value: value{items: list.items[i : i+1]}})
	}
}

// perform notes the change that a call makes.
func (r *reader) perform(callee value, args arguments) {
	first, _ := args.get(0, "file filename path name src")
	second, hasSecond := args.get(1, "dst target mode")
	for keyword := range args.named {
		if strings.HasSuffix(keyword, "dir_fd") {
			first, second = value{}, value{}
		}
	}
	// Other objects than paths have a rename or a copy, whose argument is no path.
	if callee.receiver != nil && callee.role != opens && (!first.isText || args.spreads) {
		first, second = value{}, value{}
	}
	switch callee.role {
	case opens:
		if mode := second.String(); hasSecond && strings.Trim(mode, "rwxabts+U") != "" || args.spreads {
			r.doubt("its script opens a file in a mode that is not known")
		} else if strings.ContainsAny(mode, "wxa+") {
			r.change(Write, first, value{})
		}
	case readsFile:
		setsFlag := func(pair value) bool { return !inList("encoding start end", pair.item(0).String()) }
		isPlain := second.isText || second.function != nil || second.isTable
		if hasSecond && !isPlain || slices.ContainsFunc(second.items, setsFlag) {
			r.doubt("its script opens a file in a mode that is not known")
		}
	case replaces: // a string's takes two arguments, a date's takes keywords, and a path's takes one
		if hasSecond && len(args.items) < 3 || args.spreads {
			r.change(Move, second, first)
		}
	case duplicates: // a dict's takes no argument, and a path's takes one
		if hasSecond {
			r.change(Copy, second, first)
		}
	case writes, removes, makesDir:
		r.change(Write+Op(callee.role-writes), first, value{})
	case moves, copies, copiesTree, links:
		r.change(Write+Op(callee.role-writes), second, first)
	case linksTo:
		r.change(Link, first, second)
	case changesDir:
		r.guessed = true
		if !r.defining {
			r.Dir = r.made(join(r.Dir, first.String())).String()
		}
	default:
		r.doubtName(callee.name)
	}
}

// change records a change, as far as its paths are known.
func (r *reader) change(op Op, target, source value) {
	r.attempted++
	c := Change{Op: op, Path: join(r.Dir, target.String())}
	if op == Link {
		c.From = source.String()
	} else if op >= Move {
		c.From = join(r.Dir, source.String())
	}
	r.Work += 16 + (len(c.Path)+len(c.From))/16
	if r.defining || strings.Contains(c.Path+c.From, Unknown) {
		r.doubt("the path that it changes is not known")
	}
	if !r.defining && target.String() != "" {
		r.Changes = append(r.Changes, c)
	}
}

// compute returns the result of a call that changes nothing, where that may become a path.
func (r *reader) compute(does role, args arguments) value {
	first := args.item(0)
	text := first.String()
	switch does {
	case givesSame:
		return value{text: first.text, isText: first.isText, items: first.items, isTable: first.isTable}
	case givesPairs:
		if first.isTable {
			return value{items: first.items}
		}
	case givesNumbered:
		var numbered value
		for i := range first.items {
			numbered.items = append(numbered.items, value{items: []value{{}, first.item(i)}})
		}
		r.Work += 8 * len(first.items)
		return numbered
	case joins, makesPath:
		return r.joinAll("", args.items, join)
	case givesAbsolute:
		return r.joinAll(r.Dir, args.items, func(dir, name string) string { return clean(join(dir, name)) })
	case appends:
		return r.joinAll(text, args.items[min(1, len(args.items)):], func(dir, name string) string {
			return clean(cmp.Or(dir, ".") + "/" + name)
		})
	case joinsItems:
		return r.joinItems(first, args.item(1))
	case formats:
		return r.fill(first, "{}", args.items[1:])
	case givesParent:
		if !strings.Contains(text, Unknown) {
			return textValue(path.Dir(text))
		}
	case expandsHome:
		if rest, ok := strings.CutPrefix(text, "~"); ok {
			return r.made(r.Getenv("HOME") + rest)
		}
		return textValue(text)
	case givesHome:
		return textValue(r.Getenv("HOME"))
	case givesVariable:
		return r.getenv(first)
	case globs:
		pattern := r.joinAll("", args.items, join).String()
		if !strings.ContainsAny(pattern, "?[") {
			return value{items: []value{textValue(strings.ReplaceAll(pattern, "*", Unknown))}}
		}
	case listsPaths:
		return value{items: []value{r.made(text + "/" + Unknown)}}
	case givesBunFile:
		return value{role: module, name: "BunFile"}
	}
	return value{}
}

func (r *reader) getenv(name value) value {
	if strings.Contains(name.String(), Unknown) {
		return value{}
	}
	return textValue(r.Getenv(name.text))
}

// join is os.path.join. A name that is absolute, or may be, takes the place of the folder.
func join(dir, name string) string {
	hasDrive := len(name) > 2 && name[1] == ':'
	if dir == "" || hasDrive || strings.IndexAny(name, `/\`+Unknown) == 0 {
		return name
	}
	return dir + "/" + name
}

// clean is path.Clean, unless a ".." could take an unknown part away.
func clean(name string) string {
	if strings.Contains(name, Unknown) {
		return name
	}
	return path.Clean(name)
}

// joinAll joins the names to dir. One that is not known is taken to lie in the folder before it.
func (r *reader) joinAll(dir string, names []value, add func(dir, name string) string) value {
	for _, name := range names {
		if strings.HasPrefix(name.String(), Unknown) && dir != "" {
			dir = r.made(dir + "/" + name.String()).String()
		} else {
			dir = r.made(add(dir, name.String())).String()
		}
	}
	return textValue(cmp.Or(dir, "."))
}

// joinItems is "/".join(items) in Python, and items.join("/") in JavaScript.
func (r *reader) joinItems(separator, list value) value {
	if r.Language == JavaScript {
		separator, list = list, separator
	}
	joined := list.item(0)
	for i := 1; i < len(list.items) && joined.isText; i++ {
		r.Work++
		joined = r.made(joined.text + separator.String() + list.item(i).String())
	}
	return textValue(joined.String())
}

// fill puts values in the places that a mark such as %s stands for. Text with other marks is not followed.
func (r *reader) fill(format value, mark string, values []value) value {
	text := r.made(format.String()).String()
	if strings.Count(text, mark) != strings.Count(text, mark[:1]) || strings.Count(text, mark) > len(values) {
		return value{}
	}
	pieces := strings.Split(text, mark)
	filled := textValue(pieces[0])
	for i, piece := range pieces[1:] {
		filled = r.made(filled.String() + values[i].String() + piece)
	}
	return filled
}
