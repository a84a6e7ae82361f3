package clients

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"turngate/cmd/internal/jsonedit"
)

// newFile is what a missing or blank settings file is read as.
const newFile = "{}\n"

// An entry is the matcher group that turngate wants under one event, as compact JSON.
type entry struct{ event, group string }

func receiptKey(path []string) string { return "/" + strings.Join(path, "/") }

// merge returns the settings with exactly the wanted entries of turngate's. Nil stands for no file.
func merge(
	text *string, dialect jsonedit.Dialect, wanted []entry, sandbox *Sandbox, receipt *Receipt,
) (*string, error) {
	source, fresh := newFile, text == nil || jsonedit.IsBlank(*text)
	switch {
	case fresh && len(wanted) == 0:
		return text, nil
	case fresh:
		receipt.Blank = text
	default:
		source = *text
	}
	doc, err := parseGroups(source, dialect)
	if err != nil {
		return nil, err
	}
	m := merger{Document: doc, receipt: receipt}
	for _, e := range wanted {
		if err := m.put(e); err != nil {
			return nil, err
		}
	}
	if err := m.setSandbox(sandbox); err != nil {
		return nil, err
	}
	if fresh {
		delete(receipt.Padding, receiptKey(nil))
	}
	for _, event := range jsonedit.Items(doc.Find("hooks")) {
		keep := slices.ContainsFunc(wanted, func(e entry) bool { return e.event == event.Name })
		if err := m.removeOwn(event.Name, keep); err != nil {
			return nil, err
		}
	}
	merged := doc.String()
	emptied := merged != source && jsonedit.Trim(merged) == "{}"
	_, wasEmptyObject := receipt.Padding[receiptKey(nil)]
	if emptied && !wasEmptyObject {
		return receipt.Blank, nil
	}
	return &merged, nil
}

// A merger edits a document, and notes in the receipt what it will need to undo that.
type merger struct {
	*jsonedit.Document
	receipt *Receipt
}

// put adds an entry, or replaces turngate's first group under that event.
func (m merger) put(e entry) error {
	groups := m.Find("hooks", e.event)
	switch {
	case m.Find("hooks") == nil:
		return m.addAt(nil, "hooks", fmt.Sprintf(`{%q:[%s]}`, e.event, e.group))
	case groups == nil:
		return m.addAt([]string{"hooks"}, e.event, "["+e.group+"]")
	case !jsonedit.IsList(groups):
		return fmt.Errorf("line %d: %q is not a list", m.Line(groups), e.event)
	}
	for _, group := range jsonedit.Items(groups) {
		if !isOwnGroup(group.Value) {
			continue
		}
		// Clients rewrite their settings in their own key order, which is no reason for another edit.
		if jsonedit.Equal(jsonedit.Compact(group.Value), e.group) {
			return nil
		}
		return m.Replace(group.Value, e.group)
	}
	return m.addAt([]string{"hooks", e.event}, "", e.group)
}

// addAt adds to the container at a path, and notes the blanks of one that was empty.
func (m merger) addAt(path []string, name, value string) error {
	container := m.Find(path...)
	if len(jsonedit.Items(container)) == 0 {
		if m.receipt.Padding == nil {
			m.receipt.Padding = map[string]string{}
		}
		m.receipt.Padding[receiptKey(path)] = m.Padding(container)
	}
	return m.Add(container, name, value)
}

// removeOwn removes turngate's handlers from an event, except for its first group if that is to be kept.
func (m merger) removeOwn(event string, keep bool) error {
	path := []string{"hooks", event}
	if !jsonedit.IsList(m.Find(path...)) {
		return nil
	}
	for i := 0; i < len(jsonedit.Items(m.Find(path...))); {
		group := jsonedit.Items(m.Find(path...))[i].Value
		handlers, _ := jsonedit.Member(group, "hooks")
		own := slices.IndexFunc(jsonedit.Items(handlers), isOwnItem)
		var err error
		switch {
		case own < 0:
			i++
		case !isOwnGroup(group):
			err = m.Remove(handlers, own, "")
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
	if err := m.Remove(m.Find(path...), index, padding); err != nil {
		return err
	}
	if wasThere || len(path) == 0 || !m.IsBare(m.Find(path...)) {
		return nil
	}
	parent := path[:len(path)-1]
	_, index = jsonedit.Member(m.Find(parent...), path[len(path)-1])
	return m.prune(parent, index)
}

func isOwnItem(handler jsonedit.Item) bool {
	return isOwnHandler(gjson.Parse(jsonedit.Compact(handler.Value)))
}

// isOwnGroup says whether a group holds turngate's handlers and no others.
func isOwnGroup(group *jsonedit.Value) bool {
	handlers, _ := jsonedit.Member(group, "hooks")
	list := jsonedit.Items(handlers)
	return len(list) > 0 && !slices.ContainsFunc(list, func(it jsonedit.Item) bool { return !isOwnItem(it) })
}
