// Package jsonedit edits a JSON file that people also edit by hand, and keeps every byte outside the edit.
package jsonedit

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"strings"

	"github.com/tailscale/hujson"
)

const (
	// ByteOrderMark is what some editors put at the start of a UTF-8 file.
	ByteOrderMark = "\uFEFF"

	blanks = " \t\r\n"

	// The parser recurses once for each level, so the brackets bound its stack.
	maxBrackets = 100_000
)

// A Document is a JSON object that is edited by splicing its text, so every byte outside an edit stays as it was.
// An edit invalidates the values that were taken from the document before it.
type Document struct {
	text    string
	root    *Value
	bom     string
	newline string
	indent  string // one level; empty if the object is written on one line
}

// A Dialect is what a client accepts, and how to write where the document has no habit of its own.
type Dialect struct {
	Comments bool
	Indent   string // one level; two spaces if empty
}

// A Value is a part of a Document. Nil stands for one that is not there.
type Value = hujson.Value

// Parse reads a JSON object. Its errors name the line, and complete "the file cannot be read:".
func Parse(text string, dialect Dialect) (*Document, error) {
	d := &Document{newline: "\n", indent: cmp.Or(dialect.Indent, "  ")}
	if rest, ok := strings.CutPrefix(text, ByteOrderMark); ok {
		d.bom, text = ByteOrderMark, rest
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
	if !IsObject(d.root) {
		return nil, errors.New("it is not a JSON object")
	}
	if err := d.checkDialect(dialect.Comments); err != nil {
		return nil, err
	}
	d.adoptLayout()
	return d, nil
}

// adoptLayout takes the line ending and the indentation from the text, where it shows any.
func (d *Document) adoptLayout() {
	if strings.Contains(d.text, "\r\n") {
		d.newline = "\r\n"
	}
	members := Items(d.root)
	if len(members) == 0 {
		return
	}
	if strings.Contains(d.text[d.root.StartOffset:d.root.EndOffset], "\n") {
		d.indent = cmp.Or(d.indentAt(members[0].start), d.indent)
	} else {
		d.indent = ""
	}
}

func (d *Document) set(text string) error {
	root, err := hujson.Parse([]byte(text))
	if err != nil {
		return errors.New(strings.TrimPrefix(err.Error(), "hujson: "))
	}
	d.text, d.root = text, &root
	return nil
}

// checkDialect refuses what the parser accepts and the client does not.
func (d *Document) checkDialect(allowComments bool) error {
	for v := range d.root.All() {
		if list := Items(v); len(list) > 0 && list[len(list)-1].Value.AfterExtra != nil {
			return fmt.Errorf("line %d: a comma follows the last item", d.lineAt(list[len(list)-1].comma()))
		}
	}
	if allowComments || d.root.IsStandard() {
		return nil
	}
	plain, at := d.Plain(), 0
	for at < len(plain) && plain[at] == d.text[at] {
		at++
	}
	return fmt.Errorf("line %d: JSON has no comments", d.lineAt(at))
}

// String is the whole text, as it would be saved.
func (d *Document) String() string { return d.bom + d.text }

// HasByteOrderMark says whether the text starts with one.
func (d *Document) HasByteOrderMark() bool { return d.bom != "" }

// Indent is one level of indentation. It is empty if the object is written on one line.
func (d *Document) Indent() string { return d.indent }

// Line is the number of the line on which a value starts.
func (d *Document) Line(v *Value) int { return d.lineAt(v.StartOffset) }

// Plain is the text with its comments blanked, so offsets are the same in both.
func (d *Document) Plain() string {
	root := d.root.Clone()
	root.Standardize()
	return string(root.Pack())
}

func (d *Document) lineAt(offset int) int { return 1 + strings.Count(d.text[:offset], "\n") }

func (d *Document) indentAt(offset int) string {
	line := d.text[strings.LastIndexByte(d.text[:offset], '\n')+1 : offset]
	return line[:len(line)-len(strings.TrimLeft(line, " \t"))]
}

// An Item is an element of a list or a member of an object.
type Item struct {
	Name  string
	start int // of the name, if there is one
	Value *Value
}

// comma is the offset of the comma that follows an item, if one does.
func (it Item) comma() int { return it.Value.EndOffset + len(it.Value.AfterExtra) }

// Items lists what a list or an object holds. Any other value holds nothing.
func Items(container *Value) []Item {
	if container == nil {
		return nil
	}
	var list []Item
	switch c := container.Value.(type) {
	case *hujson.Object:
		for i := range c.Members {
			m := &c.Members[i]
			name := m.Name.Value.(hujson.Literal).String()
			list = append(list, Item{Name: name, start: m.Name.StartOffset, Value: &m.Value})
		}
	case *hujson.Array:
		for i := range c.Elements {
			list = append(list, Item{start: c.Elements[i].StartOffset, Value: &c.Elements[i]})
		}
	}
	return list
}

// Member returns the value of a name and its position. Of repeated names the last counts, as it does in the clients.
func Member(object *Value, name string) (*Value, int) {
	list := Items(object)
	for i := len(list) - 1; i >= 0; i-- {
		if list[i].Name == name {
			return list[i].Value, i
		}
	}
	return nil, -1
}

// Find follows names from the top of the document.
func (d *Document) Find(path ...string) *Value {
	v := d.root
	for _, name := range path {
		v, _ = Member(v, name)
	}
	return v
}

// IsObject says whether a value is an object.
func IsObject(v *Value) bool { return v != nil && v.Value.Kind() == '{' }

// IsList says whether a value is a list.
func IsList(v *Value) bool { return v != nil && v.Value.Kind() == '[' }

// Trim returns text without the blanks and the byte order mark around it.
func Trim(text string) string { return strings.Trim(text, blanks+ByteOrderMark) }

// IsBlank says whether a file's text holds nothing.
func IsBlank(text string) bool { return Trim(text) == "" }

// Compact is a value as JSON without blanks or comments.
func Compact(v *Value) string {
	clone := v.Clone()
	clone.Minimize()
	return string(clone.Pack())
}

// Equal says whether two JSON texts hold the same value, in whatever order of keys.
func Equal(a, b string) bool {
	var x, y any
	err := errors.Join(json.Unmarshal([]byte(a), &x), json.Unmarshal([]byte(b), &y))
	return err == nil && reflect.DeepEqual(x, y)
}
