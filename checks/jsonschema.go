package checks

import (
	"encoding/json"
	"strings"
	"time"
)

// A schema is a JSON Schema of draft 7, the one that TOML editors know best.
type schema struct {
	Draft       string          `json:"$schema,omitempty"`
	Title       string          `json:"title,omitempty"`
	Description string          `json:"description,omitempty"`
	Type        string          `json:"type,omitempty"`
	Default     json.RawMessage `json:"default,omitempty"`

	Enum    []string        `json:"enum,omitempty"`
	Const   json.RawMessage `json:"const,omitempty"`
	Pattern string          `json:"pattern,omitempty"`
	Minimum *int            `json:"minimum,omitempty"`
	Above   *int            `json:"exclusiveMinimum,omitempty"`
	Maximum *int            `json:"maximum,omitempty"`
	Items   *schema         `json:"items,omitempty"`

	Properties   map[string]schema   `json:"properties,omitempty"`
	Others       json.RawMessage     `json:"additionalProperties,omitempty"` // a schema, or false
	Names        *schema             `json:"propertyNames,omitempty"`
	Required     []string            `json:"required,omitempty"`
	Dependencies map[string][]string `json:"dependencies,omitempty"`

	AnyOf []schema `json:"anyOf,omitempty"`
	Not   *schema  `json:"not,omitempty"`
	If    *schema  `json:"if,omitempty"`
	Then  *schema  `json:"then,omitempty"`
}

// JSONSchema describes checks.toml to an editor. It has each key and word in its usual spelling, and leaves to
// Parse what a schema cannot tell, such as a cycle of needs.
func JSONSchema() []byte {
	config := Default()
	top := tableSchema(sectionKeys(&config))
	top.Draft, top.Title = "http://json-schema.org/draft-07/schema#", "checks.toml"
	top.Description = "The checks and the guard's rules of a project that uses turngate."
	text, _ := json.MarshalIndent(top, "", "  ") // plain fields cannot fail
	return append(text, '\n')
}

func encode[T bool | int | string | []string | schema](content T) json.RawMessage {
	text, _ := json.Marshal(content) // plain fields cannot fail
	return text
}

// tableSchema describes a table whose keys are ours.
func tableSchema(keys []key) schema {
	table := schema{Type: "object", Properties: map[string]schema{}, Others: encode(false)}
	for _, k := range keys {
		property := k.schema()
		property.Description = k.about
		table.Properties[k.name] = property
	}
	return table
}

// entriesSchema describes a table whose keys the user names.
func entriesSchema(namePattern string, entry schema) schema {
	return schema{Type: "object", Names: &schema{Pattern: namePattern}, Others: encode(entry)}
}

func textSchema() schema { return schema{Type: "string", Pattern: `\S`} }

func anyText[T any](T) schema { return schema{Type: "string"} }

func oneOrList(item schema) schema {
	return schema{AnyOf: []schema{item, {Type: "array", Items: &item}}}
}

func durationSchema(standard time.Duration) schema {
	const number, unit = `([0-9]+\.?[0-9]*|\.[0-9]+)`, ` *(ns|us|ms|s|m|h) *`
	written := schema{Type: "string", Pattern: "^(" + number + "|(" + number + unit + ")+)$"}
	written.Not = &schema{Pattern: `^[^1-9]*$`}
	seconds := schema{Type: "number", Above: new(0)}
	short := strings.Replace(standard.String(), "m0s", "m", 1)
	return schema{AnyOf: []schema{written, seconds}, Default: encode(short)}
}
