package checks

import (
	"slices"
	"time"
)

// A key is the one definition of a key in checks.toml, which the reader, its messages and the JSON schema share.
// A table's keys are listed by a function that binds them to the fields of the struct that they fill.
type key struct {
	name   string
	about  string // for an editor to show
	read   func(value)
	schema func() schema
}

// A kind is a type of value: how it is read, and how JSON Schema describes it, given its default.
type kind[T any] struct {
	read   func(value) T
	schema func(standard T) schema
}

// field defines a key that sets a field. What the field holds beforehand is the default.
func field[T any](name string, to *T, k kind[T], about string) key {
	return key{
		name:   name,
		about:  about,
		read:   func(v value) { *to = k.read(v) },
		schema: func() schema { return k.schema(*to) },
	}
}

// subtable defines a key that holds a table of further keys.
func subtable[T any](name string, to *T, keys func(*T) []key, about string) key {
	return key{
		name:   name,
		about:  about,
		read:   func(table value) { readTable(table, keys(to)) },
		schema: func() schema { return tableSchema(keys(to)) },
	}
}

func namesOf(keys []key) []string {
	names := make([]string, len(keys))
	for i, k := range keys {
		names[i] = k.name
	}
	return names
}

func indexOf(keys []key, name string) int {
	return slices.IndexFunc(keys, func(k key) bool { return k.name == name })
}

func hasKey(keys []key, name string) bool { return indexOf(keys, name) >= 0 }

func readTable(table value, keys []key) {
	readTableOr(table, keys, func(v value) { v.unknown(namesOf(keys)...) })
}

// readTableOr is readTable for a table that has its own advice on keys that it does not know.
func readTableOr(table value, keys []key, unknown func(value)) {
	for _, v := range table.table() {
		if i := indexOf(keys, v.name); i >= 0 {
			keys[i].read(v)
		} else {
			unknown(v)
		}
	}
}

func boolean() kind[bool] {
	return kind[bool]{
		read:   value.boolean,
		schema: func(standard bool) schema { return schema{Type: "boolean", Default: encode(standard)} },
	}
}

func duration() kind[time.Duration] {
	return kind[time.Duration]{read: value.duration, schema: durationSchema}
}

// oneText is a string that is not blank.
func oneText[T any](read func(value) T) kind[T] {
	return kind[T]{read: read, schema: func(T) schema { return textSchema() }}
}

// texts is a list of such strings, or one.
func texts[T any](read func(value) T) kind[T] {
	return kind[T]{read: read, schema: func(T) schema { return oneOrList(textSchema()) }}
}

// oneWord is one of some words, which stand for the values from first on.
func oneWord[T ~int | ~uint8](first T, words ...string) kind[T] {
	return kind[T]{
		read:   func(v value) T { return first + T(v.oneOf(words...)) },
		schema: func(T) schema { return schema{Enum: words} },
	}
}

// either is one of two words.
func either(ifFalse, ifTrue string) kind[bool] {
	return kind[bool]{
		read:   func(v value) bool { return v.oneOf(ifFalse, ifTrue) == 1 },
		schema: func(bool) schema { return schema{Enum: []string{ifFalse, ifTrue}, Default: encode(ifFalse)} },
	}
}
