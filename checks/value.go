package checks

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/BurntSushi/toml"
)

// maxMistakes is how many are reported. More than this have one cause, and finding
// each one's line costs a pass over the file.
const maxMistakes = 10

// A document collects the mistakes found while its values are read.
type document struct {
	path, text string
	keys       []toml.Key // in file order
	order      map[string]int
	mistakes   []error
}

func (d *document) err() error { return errors.Join(d.mistakes...) }

// position orders keys as the file does. A table that is only implied stands where its first key does.
func (d *document) position(key toml.Key) int {
	if d.order == nil {
		d.order = make(map[string]int, len(d.keys))
		for i, k := range slices.Backward(d.keys) {
			for n := range k {
				d.order[strings.Join(k[:n+1], "\x00")] = i
			}
		}
	}
	return d.order[strings.Join(key, "\x00")]
}

// line finds a key's line. The library tells it only in an error, so this decodes the key into something that refuses.
// Of a key that several tables of a list have, it finds the one in the last table of the text.
func (d *document) line(text string, key toml.Key) int {
	var at toml.Primitive
	meta, _ := toml.Decode(text, &at)
	if len(d.keys) > 0 {
		key = d.keys[d.position(key)]
	}
	for _, name := range key {
		var list []toml.Primitive
		if meta.PrimitiveDecode(at, &list) == nil && len(list) > 0 {
			at = list[len(list)-1]
		}
		var table map[string]toml.Primitive
		_ = meta.PrimitiveDecode(at, &table) // where there is no table, the line of what is there will do
		if next, ok := table[name]; ok {
			at = next
		}
	}
	var located toml.ParseError
	errors.As(meta.PrimitiveDecode(at, new(refuser)), &located)
	return located.Position.Line
}

// through returns the text up to the end of one table of a [[list]].
func (d *document) through(item listItem) string {
	const mostTries = 8 // only a line in a string that looks like the list's header costs another
	name := item.list[len(item.list)-1]
	end, headers := 0, 0
	for line := range strings.Lines(d.text) {
		if strings.HasPrefix(strings.TrimLeft(line, " \t\uFEFF"), "[[") && strings.Contains(line, name) {
			headers++
			mayBeNext := headers > item.number && headers <= item.number+mostTries
			if mayBeNext && countTables(d.text[:end], item.list) >= item.number {
				return d.text[:end]
			}
		}
		end += len(line)
	}
	return d.text
}

// countTables counts the tables of a [[list]]. Text that is not TOML has none.
func countTables(text string, list toml.Key) int {
	var ignored toml.Primitive
	meta, _ := toml.Decode(text, &ignored)
	count := 0
	for _, key := range meta.Keys() {
		if slices.Equal(key, list) {
			count++
		}
	}
	return count
}

// A refuser is a value into which nothing can be decoded.
type refuser struct{}

func (*refuser) UnmarshalTOML(any) error { return errors.ErrUnsupported }

// A value is one key's content as TOML parsed it. Its methods give the zero value after recording a mistake.
type value struct {
	doc  *document
	key  toml.Key
	name string // the key's last part in lower case, with "_" for "-"
	raw  any
	item listItem // zero outside a list of tables
}

// A listItem says which table of a list a value is, or is in.
type listItem struct {
	list   toml.Key
	number int  // from 1
	inline bool // the list is written as [{...}, {...}]
}

// line is where the value stands. In an inline list it is where the list starts.
func (v value) line() int {
	switch {
	case v.item.list == nil:
		return v.doc.line(v.doc.text, v.key)
	case v.item.inline:
		return v.doc.line(v.doc.text, v.item.list)
	}
	return v.doc.line(v.doc.through(v.item), v.key)
}

// spelling is the key's last part as the user wrote it.
func (v value) spelling() string { return v.key[len(v.key)-1] }

// fail records a mistake in this value.
func (v value) fail(format string, args ...any) {
	if len(v.doc.mistakes) < maxMistakes {
		message := v.key.String() + ": " + fmt.Sprintf(format, args...)
		v.doc.mistakes = append(v.doc.mistakes, &Error{Path: v.doc.path, Line: v.line(), Message: message})
	}
}

func (v value) wrongType(want string) {
	var got string
	switch raw := v.raw.(type) {
	case string:
		got = "the string " + strconv.Quote(raw)
	case []any:
		got = "a list"
	case []map[string]any:
		got = "a [[list of tables]]"
	case map[string]any:
		got = "a table"
	default:
		got = fmt.Sprint(raw)
	}
	v.fail("got %s; write %s", got, want)
}

func (v value) unknown(known ...string) {
	if guess := Nearest(v.name, known); guess != "" {
		v.fail("unknown key; did you mean %q?", guess)
	} else {
		v.fail("unknown key; the keys here are %s", strings.Join(known, ", "))
	}
}

// entries lists a table whose keys the user names, in file order.
func (v value) entries(example string) []value {
	table, ok := v.raw.(map[string]any)
	if !ok {
		v.wrongType("a table, like " + example)
	}
	entries := make([]value, 0, len(table))
	for name, raw := range table {
		folded := strings.ReplaceAll(strings.ToLower(name), "-", "_")
		key := append(slices.Clip(v.key), name)
		entries = append(entries, value{doc: v.doc, key: key, name: folded, raw: raw, item: v.item})
	}
	slices.SortFunc(entries, func(a, b value) int { return cmp.Compare(v.doc.position(a.key), v.doc.position(b.key)) })
	return entries
}

// entry returns a key that the table is known to have.
func (v value) entry(name string) value {
	entries := v.entries("")
	return entries[slices.IndexFunc(entries, func(entry value) bool { return entry.name == name })]
}

// table lists a table whose keys are ours, and so may be written in any letter case, once.
func (v value) table() []value {
	entries := v.entries("[" + v.key.String() + "]")
	const mostCompared = 64 // more than any table has keys, and the comparison is quadratic
	for i, entry := range entries[:min(len(entries), mostCompared)] {
		if j := slices.IndexFunc(entries[:i], func(e value) bool { return e.name == entry.name }); j >= 0 {
			entry.fail("the same key as %q; keep one of them", entries[j].spelling())
		}
	}
	return entries
}

// tables lists the items of a list of tables.
func (v value) tables() []value {
	var items []value
	add := func(raw any, inline bool) {
		item := v
		item.raw, item.item = raw, listItem{list: v.key, number: len(items) + 1, inline: inline}
		items = append(items, item)
	}
	switch list := v.raw.(type) {
	case []map[string]any:
		for _, raw := range list {
			add(raw, false)
		}
	case []any:
		for _, raw := range list {
			add(raw, true)
		}
	default:
		v.wrongType("a line that says [[" + v.key.String() + "]], with two brackets, above each one")
	}
	return items
}

func (v value) text(example string) string {
	text, ok := v.raw.(string)
	if !ok {
		v.wrongType("a string, like " + example)
	} else if strings.ContainsRune(text, 0) {
		v.fail("the string holds a NUL character; remove it")
	}
	return text
}

func (v value) boolean() bool {
	b, ok := v.raw.(bool)
	if !ok {
		v.wrongType("true or false, without quotes")
	}
	return b
}

// list reads a list of strings, or one string. example is for the message about anything else.
func (v value) list(example string) []string {
	items, ok := v.raw.([]any)
	if !ok {
		items = []any{v.raw}
	}
	texts := make([]string, 0, len(items))
	for _, item := range items {
		text, ok := item.(string)
		switch {
		case !ok:
			entry := v
			entry.raw = item
			entry.wrongType("a string or a list of strings, like " + example)
		case strings.TrimSpace(text) == "":
			v.fail("an entry is empty; remove it")
		default:
			texts = append(texts, strings.TrimSpace(text))
		}
	}
	return texts
}

func (v value) patterns() Patterns {
	patterns, err := Compile(v.list(`["*.go", "docs/**"]`)...)
	if err != nil {
		v.fail("%v", err)
	}
	return patterns
}

// choice returns the index of the word among the choices.
func (v value) choice(word string, choices ...string) int {
	i := slices.Index(choices, strings.ToLower(strings.TrimSpace(word)))
	if i < 0 {
		v.fail(`%q is not a choice; write one of "%s"`, word, strings.Join(choices, `", "`))
	}
	return max(i, 0)
}

// oneOf is choice for the value itself. As in a key, "_" may stand for "-".
func (v value) oneOf(choices ...string) int {
	return v.choice(strings.ReplaceAll(fmt.Sprint(v.raw), "_", "-"), choices...)
}

// duration reads a value like "90s", or a number of seconds.
func (v value) duration() time.Duration {
	text := strings.ReplaceAll(strings.ToLower(fmt.Sprint(v.raw)), " ", "")
	if seconds, err := strconv.ParseFloat(text, 64); err == nil {
		text = strconv.FormatFloat(seconds, 'f', -1, 64) + "s"
	}
	d, err := time.ParseDuration(text)
	if err != nil || d <= 0 {
		v.wrongType(`a positive duration, like "90s" or "5m", or a number of seconds`)
	}
	return d
}
