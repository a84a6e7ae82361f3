package shell

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// parameter expands $name and ${name...}.
func (sh *shell) parameter(e *expansion, p *syntax.ParamExp, inQuotes bool) {
	// Zsh's nested expansions and flags, and ${!prefix*}, are not worked out.
	if p.Param == nil || p.Flags != nil || p.Names != 0 {
		sh.runSubstitutions(p)
		e.quoted(unknown)
		return
	}
	values, found, isList := sh.selectValues(p)
	if p.Exp != nil && sh.alternative(e, p, values, inQuotes) {
		return
	}
	if !found {
		values = []string{unknown}
	}
	switch {
	case p.Length || p.Width || p.IsSet:
		values = []string{unknownName}
	case p.Slice != nil:
		values = sh.slice(p, values, isList)
	default:
		values = sh.edit(p, values)
	}
	joinsList := e.mode != asFields || inQuotes && p.Param.Value == "*"
	if !isList || joinsList {
		sh.insert(e, strings.Join(values, " "), inQuotes)
		return
	}
	for i, value := range values {
		if i > 0 {
			e.split()
		}
		sh.insert(e, value, inQuotes)
	}
}

// selectValues returns the values that a name and its index pick. isList is set for $@, ${name[@]} and their like,
// which make a field of each value.
func (sh *shell) selectValues(p *syntax.ParamExp) (values []string, found, isList bool) {
	name := p.Param.Value
	if p.Excl && p.Index != nil { // ${!name[@]} lists the indexes
		values, found = sh.lookup(name)
		if !found || sh.binding(name+keyedMark) != nil {
			return []string{unknown}, true, true
		}
		indexes := make([]string, len(values))
		for i := range indexes {
			indexes[i] = strconv.Itoa(i)
		}
		return indexes, true, true
	}
	if p.Excl { // ${!name} is the variable that name names
		name = sh.value(name)
	}
	if n, err := strconv.Atoi(name); err == nil && n > 0 { // $1
		values, found = sh.lookup(positionalKey)
		return values[min(n-1, len(values)):min(n, len(values))], found, false
	}
	if name == "#" {
		values, found = sh.lookup(positionalKey)
		if found && known(strings.Join(values, "")) {
			return []string{strconv.Itoa(len(values))}, true, false
		}
		return []string{unknownName}, true, false
	}
	values, found = sh.lookup(name)
	index := "0"
	if p.Index != nil {
		index = sh.arithmetic(p.Index)
	}
	if name == "@" || name == "*" || index == "@" || index == "*" {
		return values, found, true
	}
	if keyed := sh.values(name + "[" + index + "]"); keyed != nil {
		return keyed, true, false
	}
	n, err := strconv.Atoi(index)
	if n < 0 {
		n += len(values)
	}
	if err != nil || n < 0 {
		return []string{unknown}, true, false
	}
	n = min(n, len(values))
	return values[n:min(n+1, len(values))], found, false
}

// arithmetic returns an index or an offset that is a word, perhaps with a minus. Other sums are not worked out.
func (sh *shell) arithmetic(expr syntax.ArithmExpr) string {
	sign, operand := "", expr
	if minus, ok := expr.(*syntax.UnaryArithm); ok && minus.Op == syntax.Minus {
		sign, operand = "-", minus.X
	}
	if word, ok := operand.(*syntax.Word); ok {
		return sign + sh.text(word)
	}
	sh.runSubstitutions(expr)
	return unknown
}

// alternative handles ${name:-word} and its like, and says whether it added the value itself.
// A name that is nowhere to be found is taken to be unset, as the author of the fallback expects.
func (sh *shell) alternative(e *expansion, p *syntax.ParamExp, values []string, inQuotes bool) bool {
	op := p.Exp.Op.String()
	// With a colon, an empty value counts as unset.
	isEmpty := len(values) == 1 && values[0] == ""
	unset := len(values) == 0 || op[0] == ':' && isEmpty
	kind := strings.TrimPrefix(op, ":")
	switch {
	case kind == "=" && unset:
		sh.set(p.Param.Value, sh.text(p.Exp.Word))
		sh.insert(e, sh.value(p.Param.Value), inQuotes)
	case kind == "-" && unset, kind == "+" && !unset:
		e.started = e.started || inQuotes
		if p.Exp.Word != nil {
			sh.expand(e, p.Exp.Word.Parts, inQuotes)
		}
	case kind == "+":
		sh.insert(e, "", inQuotes)
	case inList("- = ?", kind):
		// The word's substitutions run if the value turns out to be empty.
		if p.Exp.Word != nil && !known(strings.Join(values, "")) {
			sh.runSubstitutions(p.Exp.Word)
		}
		return false
	default:
		return false
	}
	return true
}

// slice applies ${name:offset:length} to a list, or to the characters of a value.
func (sh *shell) slice(p *syntax.ParamExp, values []string, isList bool) []string {
	// What bash takes for an offset in ${name:h} is zsh's way to say dirname.
	word, isWord := p.Slice.Offset.(*syntax.Word)
	looksLikeModifier := isWord && len(values) == 1 && inList("h t r", word.Lit())
	if looksLikeModifier && sh.binding(word.Lit()) == nil {
		return []string{modify(values[0], []*syntax.Lit{{Value: word.Lit()}})}
	}
	sure := true
	number := func(expr syntax.ArithmExpr, absent int) int {
		if expr == nil {
			return absent
		}
		n, err := strconv.Atoi(sh.arithmetic(expr))
		sure = sure && err == nil
		return min(max(n, -maxBytes), maxBytes)
	}
	offset, length := number(p.Slice.Offset, 0), number(p.Slice.Length, maxBytes)
	text := strings.Join(values, " ")
	switch {
	case !sure || !isList && !known(text):
		return []string{unknownPartOf(text)}
	case !isList:
		return []string{string(subrange([]rune(text), offset, length))}
	case p.Index == nil && offset > 0: // ${@:1} starts at the first argument
		offset--
	}
	return subrange(values, offset, length)
}

// subrange returns length items from an offset on. It counts a negative offset or length from the end.
func subrange[T any](items []T, offset, length int) []T {
	if offset < 0 {
		offset += len(items)
	}
	end := min(offset+length, len(items))
	if length < 0 {
		end = len(items) + length
	}
	if offset < 0 || end < offset {
		return nil
	}
	return items[offset:end]
}

// unknownPartOf returns the mark for an unknown part of a value. A part can hold a slash only if the value can.
func unknownPartOf(value string) string {
	if strings.ContainsAny(value, "/"+unknown) {
		return unknown
	}
	return unknownName
}

// edit applies ${name#pattern}, ${name/old/new}, ${name^^} and their like to each value.
func (sh *shell) edit(p *syntax.ParamExp, values []string) []string {
	var change func(string) string
	switch {
	case p.Repl != nil:
		old, fresh := sh.pattern(p.Repl.Orig), sh.text(p.Repl.With)
		change = func(value string) string { return sh.replace(value, old, fresh, p.Repl.All) }
	case len(p.Modifiers) > 0:
		change = func(value string) string { return modify(value, p.Modifiers) }
	case p.Exp == nil:
		return values
	default:
		switch op := p.Exp.Op.String(); op {
		case "#", "##", "%", "%%":
			pattern := sh.pattern(p.Exp.Word)
			change = func(value string) string { return sh.trim(value, op, pattern) }
		case "^^":
			change = strings.ToUpper
		case ",,":
			change = strings.ToLower
		case "-", ":-", "=", ":=", "?", ":?":
			return values
		default:
			change = unknownPartOf
		}
	}
	values = slices.Clone(values)
	for i := range values {
		values[i] = change(values[i])
	}
	return values
}

// trim drops a prefix (# and ##) or a suffix (% and %%) that matches a pattern.
func (sh *shell) trim(value, op, pattern string) string {
	switch {
	case !known(pattern):
		return unknownPartOf(value)
	case op == "##" && pattern == "*/":
		return baseName(value)
	}
	for n := range len(value) + 1 {
		if len(op) == 2 { // the longest match wins, so it is tried first
			n = len(value) - n
		}
		if op[0] == '#' && sh.match(pattern, value[:n]) {
			return value[n:]
		}
		if op[0] == '%' && sh.match(pattern, value[len(value)-n:]) {
			return value[:len(value)-n]
		}
	}
	return value
}

// replace applies ${name/old/new}. It works out only a pattern without wildcards.
func (sh *shell) replace(value, pattern, fresh string, all bool) string {
	switch {
	case !known(pattern) || hasWildcard(pattern):
		return unknownPartOf(value + fresh)
	case pattern == "":
		return value
	}
	old := unescape(pattern)
	if all {
		sh.spend(0, strings.Count(value, old)*len(fresh))
		return strings.ReplaceAll(value, old, fresh)
	}
	// A leading # ties the pattern to the start of the value, and a % to its end.
	if rest, ok := strings.CutPrefix(value, old[1:]); ok && pattern[0] == '#' {
		return fresh + rest
	}
	if rest, ok := strings.CutSuffix(value, old[1:]); ok && pattern[0] == '%' {
		return rest + fresh
	}
	return strings.Replace(value, old, fresh, 1)
}

// modify applies zsh's ${name:h}, :t and :r.
func modify(value string, modifiers []*syntax.Lit) string {
	for _, modifier := range modifiers {
		switch modifier.Value {
		case "h":
			value = dirName(value)
		case "t":
			value = baseName(value)
		case "r":
			value = strings.TrimSuffix(value, path.Ext(value))
		default:
			value = unknownPartOf(value)
		}
	}
	return value
}
