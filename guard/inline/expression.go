package inline

import (
	"strconv"
	"strings"
)

// A value is what is known of an expression. Of the zero value, nothing is.
type value struct {
	text    string // of a string or a path, if isText
	isText  bool
	items   []value // of a list, or the pairs of key and value if isTable
	isTable bool

	role     role   // of something in the tables
	name     string // under which it is there
	receiver *value // of a method
	function *function
}

func textValue(text string) value { return value{text: text, isText: true} }

func (v value) String() string {
	if v.isText {
		return v.text
	}
	return Unknown
}

func (v value) item(i int) value {
	if i >= len(v.items) || v.isTable {
		return value{}
	}
	return v.items[i]
}

// made counts text that is put together.
func (r *reader) made(text string) value {
	r.Work += len(text) / 16
	if len(text) > maxPath {
		return value{}
	}
	return textValue(text)
}

// use marks a value as going where it is not followed. What can write must not.
func (r *reader) use(v value) value {
	if v.role.isPowerful() {
		r.doubtName(v.name + " as a value")
		return value{}
	}
	return v
}

func (r *reader) operand(tokens []token) value { return r.use(r.expression(tokens)) }

// expression reads every token, whether or not they make an expression.
func (r *reader) expression(tokens []token) value {
	if len(tokens) == 0 || !r.enter(tokens) {
		return value{}
	}
	defer r.leave()
	parts := split(tokens, ",")
	target, source, assigns := cut(tokens, "=")
	_, _, isInFunction := cut(target, "lambda =>")
	isPython := r.Language == Python
	if element, clauses, loops := cut(tokens, "for"); loops && isPython {
		return r.comprehension(element, clauses)
	}
	if assigns && !isInFunction && (isPython || len(parts) == 1) {
		v := r.expression(source)
		r.assign(target, v)
		return v
	}
	if len(parts) > 1 || tokens[len(tokens)-1].is(",") {
		return r.list(parts)
	}
	if source, target, renames := cut(tokens, "as"); renames && isPython {
		r.assign(target, r.operand(source))
		return value{}
	}
	return r.operation(tokens)
}

// list reads the items of a list. One that spreads another leaves their places unknown.
func (r *reader) list(parts [][]token) (v value) {
	spreads := false
	for _, part := range parts {
		v.items = append(v.items, r.operand(part))
		spreads = spreads || at(part, 0).is("* ...")
	}
	if spreads {
		return value{}
	}
	return v
}

// table reads what stands in braces: a dict, a set, an object, or the body of a method or a switch.
func (r *reader) table(tokens []token) value {
	if _, _, isNoTable := cut(tokens, "for ; const let var return if"); isNoTable && r.Language == JavaScript {
		r.block(tokens)
		return value{}
	}
	if _, _, loops := cut(tokens, "for"); loops {
		return r.operand(tokens)
	}
	v := value{isTable: true}
	for _, part := range split(withoutNewlines(tokens), ",") {
		key, item, hasKey := cut(part, ":")
		pair := []value{textValue(at(key, 0).text), r.operand(item)}
		if isBareKey := hasKey && len(key) == 1 && key[0].kind == name; !isBareKey || r.Language == Python {
			pair[0] = r.operand(key)
		}
		if !hasKey && r.Language == JavaScript {
			pair[0] = value{}
		}
		v.items = append(v.items, value{items: pair})
	}
	return v
}

// operation reads operands from left to right. It knows the operators that join text and paths.
func (r *reader) operation(tokens []token) (result value) {
	sign, isFirst := "", true
	for len(tokens) > 0 {
		if tokens[0].is("await async") || tokens[0].kind == newline {
			tokens = tokens[1:]
			continue
		}
		if tokens[0].kind == operator {
			sign, tokens = sign+tokens[0].text, tokens[1:]
			result, isFirst, sign = r.use(result), false, sign[:min(len(sign), 2)]
			continue
		}
		followsText := sign == "" && tokens[0].kind != name // Python joins strings that stand side by side
		var next value
		next, tokens = r.chain(tokens)
		switch {
		case isFirst:
			result = next
		case sign == "+" || followsText:
			result = r.made(r.use(result).String() + r.use(next).String())
		case sign == "/":
			result = r.joinAll(result.String(), []value{r.use(next)}, join)
		case sign == "%":
			result = r.fill(result, "%s", append(r.use(next).items, next))
		default:
			r.use(result)
			r.use(next)
			result = value{}
		}
		sign, isFirst = "", false
	}
	return result
}

// chain reads one operand with its attributes, calls and indexes.
func (r *reader) chain(tokens []token) (v value, rest []token) {
	v, length := r.primary(tokens)
	isNamed := tokens[0].kind == name
	for rest = tokens[length:]; len(rest) > 0; rest = rest[1:] {
		switch t := rest[0]; {
		case t.is(".") && at(rest, 1).kind == name:
			rest = rest[1:]
			v = r.member(v, rest[0].text)
		case t.is("."): // as in 1.5 and f?.()
			continue
		case t.opens("("):
			if !isNamed && v.function == nil {
				r.doubt("its script calls what it has computed")
			}
			v = r.call(v, r.arguments(t.inner))
		case t.opens("["):
			v = r.index(r.use(v), t.inner)
		default:
			return v, rest
		}
		isNamed = rest[0].kind == name
	}
	return v, nil
}

// primary reads the start of an operand, and returns how many tokens that took.
func (r *reader) primary(tokens []token) (v value, length int) {
	t := tokens[0]
	if r.Language == JavaScript {
		if f, taken := r.javaScriptFunction(tokens); taken > 0 {
			return f, taken
		}
	} else if t.is("lambda") {
		parameters, body, _ := cut(tokens[1:], ":")
		return r.define(parameters, func() { r.operand(body) }), len(tokens)
	}
	_, _, loops := cut(t.inner, "for")
	switch {
	case t.kind == name:
		v = r.lookUp(t.text)
	case t.kind == literal:
		v = textValue(t.text)
	case t.kind == template:
		v = textValue("")
		for i := range t.inner {
			v = r.made(v.String() + r.operand(t.inner[i:i+1]).String())
		}
	case t.opens("{"):
		v = r.table(t.inner)
	case t.opens("[") && !loops:
		v = r.list(split(t.inner, ","))
	default:
		v = r.expression(t.inner)
	}
	return v, 1
}

func (r *reader) index(v value, tokens []token) value {
	key := r.operand(tokens)
	if key.isText && r.Language == JavaScript && inList(r.forbidden, key.text) {
		r.doubtName(key.text)
	}
	if v.role == environment {
		return r.getenv(key)
	}
	if i, err := strconv.Atoi(at(tokens, 0).text); err == nil && len(tokens) == 1 && tokens[0].kind == number {
		return v.item(i)
	}
	return value{}
}

// The arguments of a call.
type arguments struct {
	value                    // its items are those given by position
	named   map[string]value // Python's keyword arguments
	spreads bool
}

// get returns the argument at a position, or under one of the keywords in a list.
func (a arguments) get(i int, keywords string) (v value, isGiven bool) {
	for keyword := range strings.FieldsSeq(keywords) {
		if v, ok := a.named[keyword]; ok {
			return v, true
		}
	}
	return a.item(i), i < len(a.items) || a.spreads
}

func (r *reader) arguments(tokens []token) (a arguments) {
	if _, _, loops := cut(tokens, "for"); loops {
		a.items = []value{r.operand(tokens)}
		return a
	}
	for _, part := range split(tokens, ",") {
		a.spreads = a.spreads || at(part, 0).is("* ** ...")
		if r.Language == JavaScript || !at(part, 1).is("=") {
			a.items = append(a.items, r.operand(part))
			continue
		}
		if a.named == nil {
			a.named = map[string]value{}
		}
		a.named[part[0].text] = r.operand(part[2:])
		if part[0].kind != name { // an assignment to something else
			r.operand(part[:1])
		}
	}
	return a
}
