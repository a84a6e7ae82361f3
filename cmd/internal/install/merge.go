package install

import (
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/tailscale/hujson"
	"github.com/tidwall/gjson"
)

// newFile is what a missing or blank settings file is read as.
const newFile = "{}\n"

// An entry is the matcher group that turngate wants under one event, as compact JSON.
type entry struct{ event, group string }

// A receipt holds what the merged text can no longer tell: what was there, but empty. Without one,
// whatever the removal of turngate's entries leaves empty is removed too.
type receipt struct {
	Folder bool    `json:"folder,omitempty"`
	Blank  *string `json:"blank,omitempty"` // the text of a file that held only blanks
	// Padding has a key for each empty list or object, which is its path, and holds the blanks inside it.
	Padding map[string]string `json:"padding,omitempty"`
}

func (r *receipt) empty() bool { return !r.Folder && r.Blank == nil && len(r.Padding) == 0 }

func receiptKey(path []string) string { return "/" + strings.Join(path, "/") }

func isBlank(text string) bool { return strings.Trim(text, blanks+byteOrderMark) == "" }

// merge returns the settings with exactly the wanted entries of turngate's. Nil stands for no file.
func merge(text *string, dialect dialect, wanted []entry, r *receipt) (*string, error) {
	source, fresh := newFile, text == nil || isBlank(*text)
	switch {
	case fresh && len(wanted) == 0:
		return text, nil
	case fresh:
		r.Blank = text
	default:
		source = *text
	}
	d, err := parseSettings(source, dialect)
	if err != nil {
		return nil, err
	}
	m := merger{d, r}
	for _, e := range wanted {
		if err := m.put(e); err != nil {
			return nil, err
		}
	}
	if fresh {
		delete(r.Padding, receiptKey(nil))
	}
	for _, event := range items(d.find("hooks")) {
		keep := slices.ContainsFunc(wanted, func(e entry) bool { return e.event == event.name })
		if err := m.sweep(event.name, keep); err != nil {
			return nil, err
		}
	}
	merged := d.String()
	if _, wasThere := r.Padding[receiptKey(nil)]; merged != source && !wasThere && strings.Trim(merged, blanks+byteOrderMark) == "{}" {
		return r.Blank, nil
	}
	return &merged, nil
}

func parseSettings(text string, dialect dialect) (*document, error) {
	d, err := parseDocument(text, dialect)
	if err != nil {
		return nil, err
	}
	if hooks := d.find("hooks"); hooks != nil && hooks.Value.Kind() != '{' {
		return nil, fmt.Errorf(`line %d: "hooks" is not an object`, d.line(hooks.StartOffset))
	}
	return d, nil
}

type merger struct {
	*document
	receipt *receipt
}

func (m merger) put(e entry) error {
	groups := m.find("hooks", e.event)
	switch {
	case m.find("hooks") == nil:
		return m.addAt(nil, "hooks", fmt.Sprintf(`{%q:[%s]}`, e.event, e.group))
	case groups == nil:
		return m.addAt([]string{"hooks"}, e.event, "["+e.group+"]")
	case groups.Value.Kind() != '[':
		return fmt.Errorf("line %d: %q is not a list", m.line(groups.StartOffset), e.event)
	}
	for _, group := range items(groups) {
		if !ownGroup(group.value) {
			continue
		}
		// Clients rewrite their settings in their own key order, which is no reason for another edit.
		if sameJSON(compact(group.value), e.group) {
			return nil
		}
		return m.replace(group.value, e.group)
	}
	return m.addAt([]string{"hooks", e.event}, "", e.group)
}

func (m merger) addAt(path []string, name, value string) error {
	container := m.find(path...)
	if len(items(container)) == 0 {
		if m.receipt.Padding == nil {
			m.receipt.Padding = map[string]string{}
		}
		m.receipt.Padding[receiptKey(path)] = m.padding(container)
	}
	return m.add(container, name, value)
}

// sweep removes turngate's handlers from an event, except for its first group if that is to be kept.
func (m merger) sweep(event string, keep bool) error {
	path := []string{"hooks", event}
	if groups := m.find(path...); groups == nil || groups.Value.Kind() != '[' {
		return nil
	}
	for i := 0; i < len(items(m.find(path...))); {
		group := items(m.find(path...))[i].value
		handlers, _ := member(group, "hooks")
		own := slices.IndexFunc(items(handlers), ownItem)
		var err error
		switch {
		case own < 0:
			i++
		case !ownGroup(group):
			err = m.remove(handlers, own, "")
		case keep:
			keep = false
			i++
		default:
			err = m.prune(path, i)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// prune removes an item, and then each container above it that only existed to hold it.
func (m merger) prune(path []string, index int) error {
	padding, wasThere := m.receipt.Padding[receiptKey(path)]
	if err := m.remove(m.find(path...), index, padding); err != nil {
		return err
	}
	if wasThere || len(path) == 0 || !m.bare(m.find(path...)) {
		return nil
	}
	parent := path[:len(path)-1]
	_, index = member(m.find(parent...), path[len(path)-1])
	return m.prune(parent, index)
}

func ownItem(handler item) bool { return ownHandler(gjson.Parse(compact(handler.value))) }

func ownGroup(group *hujson.Value) bool {
	handlers, _ := member(group, "hooks")
	list := items(handlers)
	return len(list) > 0 && !slices.ContainsFunc(list, func(it item) bool { return !ownItem(it) })
}

func compact(v *hujson.Value) string {
	clone := v.Clone()
	clone.Minimize()
	return string(clone.Pack())
}

func sameJSON(a, b string) bool {
	var x, y any
	return json.Unmarshal([]byte(a), &x) == nil && json.Unmarshal([]byte(b), &y) == nil && reflect.DeepEqual(x, y)
}
