package jsonedit

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"

	"github.com/tailscale/hujson"
)

// Padding is the run of blanks before a container's closing bracket.
func (d *Document) Padding(container *Value) string {
	inside := d.text[:container.EndOffset-1]
	return inside[len(strings.TrimRight(inside, blanks)):]
}

// IsBare says whether a container holds nothing, not even a comment.
func (d *Document) IsBare(container *Value) bool {
	return container.EndOffset-container.StartOffset-len(d.Padding(container)) == len("{}")
}

// Add appends a compact JSON value to a container. Lists take an empty name.
func (d *Document) Add(container *Value, name, value string) error {
	list, padding := Items(container), d.Padding(container)
	closing := container.EndOffset - 1
	end := closing - len(padding)
	outer := d.indentAt(container.StartOffset)
	inner := outer + d.indent
	if len(list) > 0 && d.lineAt(list[len(list)-1].start) != d.lineAt(container.StartOffset) {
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
	last := list[len(list)-1].Value.EndOffset
	return d.set(d.text[:last] + "," + d.text[last:end] + entry + d.text[end:])
}

// Replace puts a compact JSON value in the place of another.
func (d *Document) Replace(old *Value, value string) error {
	return d.set(d.text[:old.StartOffset] + d.render(value, d.indentAt(old.StartOffset)) + d.text[old.EndOffset:])
}

// Remove undoes Add. A container that it empties gets the given padding.
func (d *Document) Remove(container *Value, index int, padding string) error {
	list := Items(container)
	gone := list[index]
	if index < len(list)-1 {
		beforeComma, afterComma := d.text[gone.Value.EndOffset:gone.comma()], d.text[gone.comma()+1:]
		return d.set(d.text[:gone.start] + strings.TrimLeft(beforeComma+afterComma, blanks))
	}
	// The last item goes with the comma before it. The gap between the two may hold comments, which stay.
	head, gap := d.text[:container.StartOffset+1], d.text[container.StartOffset+1:gone.start]
	if index > 0 {
		comma := list[index-1].comma()
		head, gap = d.text[:comma], d.text[comma+1:gone.start]
	}
	tail := d.text[gone.Value.EndOffset:]
	closing := container.EndOffset - 1
	onlyBlanksFollow := strings.Trim(d.text[gone.Value.EndOffset:closing], blanks) == ""
	if index == 0 && onlyBlanksFollow {
		tail = padding + d.text[closing:]
	}
	err := d.set(head + strings.TrimRight(gap, blanks) + tail)
	if err != nil {
		// The gap ends in a line comment, which needs its line break.
		err = d.set(head + gap + tail)
	}
	return err
}

// render lays a compact value out as the document does, for a line with the given indentation.
func (d *Document) render(compact, indent string) string {
	var pretty bytes.Buffer
	if d.indent == "" || json.Indent(&pretty, []byte(compact), indent, d.indent) != nil {
		return compact
	}
	// A project's formatter may read the file, and formatters keep a short list of strings on one line.
	lines := strings.Split(pretty.String(), "\n")
	for i := len(lines) - 3; i >= 0; i-- {
		if strings.HasSuffix(lines[i], "[") && strings.HasSuffix(lines[i+1], `"`) {
			joined := lines[i] + strings.TrimSpace(lines[i+1]) + strings.TrimSpace(lines[i+2])
			lines = slices.Replace(lines, i, i+3, joined)
		}
	}
	return strings.Join(lines, d.newline)
}

// Encode writes plain fields as JSON, compact if indent is empty. Unlike json.Marshal, it leaves <, > and & as
// they are, which hooks' commands are full of.
func Encode[T any](value T, indent string) string {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", indent)
	_ = encoder.Encode(value) // plain fields into memory cannot fail
	return strings.TrimSpace(text.String())
}
