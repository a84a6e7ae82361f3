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
func (d *document) line(key toml.Key) int {
	var at toml.Primitive
	meta, _ := toml.Decode(d.text, &at)
	if len(d.keys) > 0 {
		key = d.keys[d.position(key)]
	}
	for _, name := range key {
		var table map[string]toml.Primitive
		_ = meta.PrimitiveDecode(at, &table) // below an array there is no table, and the array's line will do
		if next, ok := table[name]; ok {
			at = next
		}
	}
	var located toml.ParseError
	errors.As(meta.PrimitiveDecode(at, new(refuser)), &located)
	return located.Position.Line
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
}

// spelling is the key's last part as the user wrote it.
func (v value) spelling() string { return v.key[len(v.key)-1] }

// fail records a mistake in this value.
func (v value) fail(format string, args ...any) {
	if len(v.doc.mistakes) < maxMistakes {
		message := v.key.String() + ": " + fmt.Sprintf(format, args...)
		v.doc.mistakes = append(v.doc.mistakes, &Error{Path: v.doc.path, Line: v.doc.line(v.key), Message: message})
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
		entries = append(entries, value{doc: v.doc, key: append(slices.Clip(v.key), name), name: folded, raw: raw})
	}
	slices.SortFunc(entries, func(a, b value) int { return cmp.Compare(v.doc.position(a.key), v.doc.position(b.key)) })
	return entries
}

// table lists a table whose keys are ours, and so may be written in any letter case, once.
func (v value) table() []value {
	entries := v.entries("[" + v.key.String() + "]")
	for i, entry := range entries[:min(len(entries), 64)] {
		if j := slices.IndexFunc(entries[:i], func(e value) bool { return e.name == entry.name }); j >= 0 {
			entry.fail("the same key as %q; keep one of them", entries[j].spelling())
		}
	}
	return entries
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
			entry := value{doc: v.doc, key: v.key, name: v.name, raw: item}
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
