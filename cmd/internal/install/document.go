package install

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tailscale/hujson"
)

const (
	byteOrderMark = "\uFEFF"
	blanks        = " \t\r\n"

	// The parser recurses once for each level, so the brackets bound its stack.
	maxBrackets = 100_000
)

// A document is a JSON object that is edited by splicing its text, so every byte outside an edit stays as it was.
// An edit invalidates the values that were taken from the document before it.
type document struct {
	text    string
	root    *hujson.Value
	bom     string
	newline string
	indent  string // one level; empty if the object is written on one line
}

// A dialect is what a client accepts, and how to write where the document has no habit of its own.
type dialect struct {
	comments bool
	indent   string
}

func parseDocument(text string, dialect dialect) (*document, error) {
	d := &document{newline: "\n", indent: cmp.Or(dialect.indent, "  ")}
	if rest, ok := strings.CutPrefix(text, byteOrderMark); ok {
		d.bom, text = byteOrderMark, rest
	}
	if strings.Contains(text, "\x00") {
		return nil, errors.New("it is not UTF-8 text")
	}
	if strings.Count(text, "[")+strings.Count(text, "{") > maxBrackets {
		return nil, fmt.Errorf("it has more than %d lists and objects", maxBrackets)
	}
	if err := d.set(text); err != nil {
		return nil, err
	}
	if d.root.Value.Kind() != '{' {
		return nil, errors.New("it is not a JSON object")
	}
	if err := d.checkDialect(dialect.comments); err != nil {
		return nil, err
	}
	if strings.Contains(text, "\r\n") {
		d.newline = "\r\n"
	}
	if members := items(d.root); len(members) > 0 {
		if !strings.Contains(text[d.root.StartOffset:d.root.EndOffset], "\n") {
			d.indent = ""
		} else if first := d.indentAt(members[0].start); first != "" {
			d.indent = first
		}
	}
	return d, nil
}

func (d *document) set(text string) error {
	root, err := hujson.Parse([]byte(text))
	if err != nil {
		return errors.New(strings.TrimPrefix(err.Error(), "hujson: "))
	}
	d.text, d.root = text, &root
	return nil
}

// checkDialect refuses what the parser accepts and the client does not.
func (d *document) checkDialect(allowComments bool) error {
	for v := range d.root.All() {
		if list := items(v); len(list) > 0 && list[len(list)-1].value.AfterExtra != nil {
			return fmt.Errorf("line %d: a comma follows the last item", d.line(list[len(list)-1].comma()))
		}
	}
	if allowComments || d.root.IsStandard() {
		return nil
	}
	plain, at := d.plain(), 0
	for at < len(plain) && plain[at] == d.text[at] {
		at++
	}
	return fmt.Errorf("line %d: JSON has no comments", d.line(at))
}

func (d *document) String() string { return d.bom + d.text }

// plain is the text with its comments blanked, so offsets are the same in both.
func (d *document) plain() string {
	root := d.root.Clone()
	root.Standardize()
	return string(root.Pack())
}

func (d *document) line(offset int) int { return 1 + strings.Count(d.text[:offset], "\n") }

func (d *document) indentAt(offset int) string {
	line := d.text[strings.LastIndexByte(d.text[:offset], '\n')+1 : offset]
	return line[:len(line)-len(strings.TrimLeft(line, " \t"))]
}

// An item is an element of a list or a member of an object.
type item struct {
	name  string
	start int // of the name, if there is one
	value *hujson.Value
}

func (it item) comma() int { return it.value.EndOffset + len(it.value.AfterExtra) }

func items(container *hujson.Value) []item {
	if container == nil {
		return nil
	}
	var list []item
	switch c := container.Value.(type) {
	case *hujson.Object:
		for i := range c.Members {
			m := &c.Members[i]
			list = append(list, item{m.Name.Value.(hujson.Literal).String(), m.Name.StartOffset, &m.Value})
		}
	case *hujson.Array:
		for i := range c.Elements {
			list = append(list, item{"", c.Elements[i].StartOffset, &c.Elements[i]})
		}
	}
	return list
}

// member returns the value of a name and its position. Of repeated names the last counts, as it does in the clients.
func member(object *hujson.Value, name string) (*hujson.Value, int) {
	list := items(object)
	for i := len(list) - 1; i >= 0; i-- {
		if list[i].name == name {
			return list[i].value, i
		}
	}
	return nil, -1
}

func (d *document) find(path ...string) *hujson.Value {
	v := d.root
	for _, name := range path {
		v, _ = member(v, name)
	}
	return v
}

// padding is the run of blanks before a container's closing bracket.
func (d *document) padding(container *hujson.Value) string {
	inside := d.text[:container.EndOffset-1]
	return inside[len(strings.TrimRight(inside, blanks)):]
}

// bare says whether a container holds nothing, not even a comment.
func (d *document) bare(container *hujson.Value) bool {
	return container.EndOffset-container.StartOffset-len(d.padding(container)) == len("{}")
}

// add appends a compact JSON value to a container. Lists take an empty name.
func (d *document) add(container *hujson.Value, name, value string) error {
	list, padding := items(container), d.padding(container)
	closing := container.EndOffset - 1
	end := closing - len(padding)
	outer := d.indentAt(container.StartOffset)
	inner := outer + d.indent
	if len(list) > 0 && d.line(list[len(list)-1].start) != d.line(container.StartOffset) {
		inner = d.indentAt(list[len(list)-1].start)
	}
	lead, colon := "", ":"
	if d.indent != "" {
		lead, colon = d.newline+inner, ": "
	}
	if name != "" {
		lead += string(hujson.String(name)) + colon
	}
	entry := lead + d.render(value, inner)
	if len(list) == 0 {
		if d.indent != "" {
			padding = d.newline + outer
		}
		return d.set(d.text[:end] + entry + padding + d.text[closing:])
	}
	// The comma goes right after the last value, and the entry after any comment on that value.
	last := list[len(list)-1].value.EndOffset
	return d.set(d.text[:last] + "," + d.text[last:end] + entry + d.text[end:])
}

func (d *document) replace(old *hujson.Value, value string) error {
	return d.set(d.text[:old.StartOffset] + d.render(value, d.indentAt(old.StartOffset)) + d.text[old.EndOffset:])
}

// remove undoes add. A container that it empties gets the given padding.
func (d *document) remove(container *hujson.Value, index int, padding string) error {
	list := items(container)
	gone := list[index]
	if index < len(list)-1 {
		between := d.text[gone.value.EndOffset:gone.comma()]
		return d.set(d.text[:gone.start] + strings.TrimLeft(between+d.text[gone.comma()+1:], blanks))
	}
	head, gap := d.text[:container.StartOffset+1], d.text[container.StartOffset+1:gone.start]
	if index > 0 {
		comma := list[index-1].comma()
		head, gap = d.text[:comma], d.text[comma+1:gone.start]
	}
	tail := d.text[gone.value.EndOffset:]
	if rest := strings.TrimLeft(tail, blanks); index == 0 && len(rest) == len(d.text)-container.EndOffset+1 {
		tail = padding + rest
	}
	if d.set(head+strings.TrimRight(gap, blanks)+tail) == nil {
		return nil
	}
	// The gap ends in a line comment, which needs its line break.
	return d.set(head + gap + tail)
}

func (d *document) render(compact, indent string) string {
	var pretty bytes.Buffer
	if d.indent == "" || json.Indent(&pretty, []byte(compact), indent, d.indent) != nil {
		return compact
	}
	// A project's formatter may read the file, and formatters keep a short list of strings on one line.
	lines := strings.Split(pretty.String(), "\n")
	for i := len(lines) - 3; i >= 0; i-- {
		if strings.HasSuffix(lines[i], "[") && strings.HasSuffix(lines[i+1], `"`) {
			lines = slices.Replace(lines, i, i+3, lines[i]+strings.TrimSpace(lines[i+1])+strings.TrimSpace(lines[i+2]))
		}
	}
	return strings.Join(lines, d.newline)
}
