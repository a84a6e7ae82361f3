package clients

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"turngate/cmd/internal/jsonedit"
)

// The keys of Claude Code's sandbox, as paths in its settings.
const (
	SandboxEnabled   = "sandbox.enabled"
	SandboxDenyWrite = "sandbox.filesystem.denyWrite"
)

// A Sandbox is the client's own, turned on.
type Sandbox struct {
	DenyWrite []string
}

// A SandboxReceipt tells turngate's part of the sandbox's settings from the user's.
type SandboxReceipt struct {
	// Was is the JSON that "enabled" had: "" if it was not there.
	Was   string   `json:"was,omitempty"`
	Added []string `json:"added,omitempty"` // to denyWrite
}

// setSandbox leaves the settings with the wanted sandbox, or with nil, as the user had them.
func (m merger) setSandbox(want *Sandbox) error {
	switch {
	case want != nil:
		if err := m.enableSandbox(); err != nil {
			return err
		}
		return m.setDenyWrite(want.DenyWrite)
	case m.receipt.Sandbox == nil:
		return nil
	}
	if err := m.setDenyWrite(nil); err != nil {
		return err
	}
	was := m.receipt.Sandbox.Was
	m.receipt.Sandbox = nil
	enabled, index := jsonedit.Member(m.Find("sandbox"), "enabled")
	switch {
	case enabled == nil || jsonedit.Compact(enabled) != "true": // the user has changed it since
		return nil
	case was == "":
		return m.prune([]string{"sandbox"}, index)
	}
	return m.Replace(enabled, was)
}

func (m merger) enableSandbox() error {
	path := strings.Split(SandboxEnabled, ".")
	enabled := m.Find(path...)
	if m.receipt.Sandbox == nil {
		m.receipt.Sandbox = &SandboxReceipt{}
		if enabled != nil {
			m.receipt.Sandbox.Was = jsonedit.Compact(enabled)
		}
	}
	if enabled == nil {
		return m.create(path, "true")
	}
	return m.Replace(enabled, "true")
}

// setDenyWrite adds the wanted entries that the list lacks, and removes those of turngate's that are not wanted.
func (m merger) setDenyWrite(wanted []string) error {
	path, receipt := strings.Split(SandboxDenyWrite, "."), m.receipt.Sandbox
	indexOf := func(entry string) int {
		return slices.IndexFunc(jsonedit.Items(m.Find(path...)), func(item jsonedit.Item) bool {
			return jsonedit.Equal(jsonedit.Compact(item.Value), toJSON(entry))
		})
	}
	absent := slices.DeleteFunc(slices.Clone(wanted), func(entry string) bool { return indexOf(entry) >= 0 })
	if err := m.extend(path, absent); err != nil {
		return err
	}
	var kept []string
	for _, entry := range slices.Concat(receipt.Added, absent) {
		if slices.Contains(wanted, entry) {
			kept = append(kept, entry)
		} else if index := indexOf(entry); index >= 0 {
			if err := m.prune(path, index); err != nil {
				return err
			}
		}
	}
	slices.Sort(kept)
	receipt.Added = slices.Compact(kept)
	return nil
}

// extend adds strings to the list at a path, which need not be there yet.
func (m merger) extend(path, entries []string) error {
	list := m.Find(path...)
	switch {
	case len(entries) == 0:
		return nil
	case list == nil:
		return m.create(path, toJSON(entries))
	case !jsonedit.IsList(list):
		return fmt.Errorf("line %d: %q is not a list", m.Line(list), path[len(path)-1])
	}
	for _, entry := range entries {
		if err := m.addAt(path, "", toJSON(entry)); err != nil {
			return err
		}
	}
	return nil
}

// create puts a value at a path that has none, with the objects above it that are missing too.
func (m merger) create(path []string, value string) error {
	parent, name := path[:len(path)-1], path[len(path)-1]
	switch object := m.Find(parent...); {
	case object == nil:
		return m.create(parent, "{"+toJSON(name)+":"+value+"}")
	case !jsonedit.IsObject(object):
		return fmt.Errorf("line %d: %q is not an object", m.Line(object), parent[len(parent)-1])
	}
	return m.addAt(parent, name, value)
}

func toJSON[T string | []string](value T) string {
	text, _ := json.Marshal(value) // strings cannot fail
	return string(text)
}
