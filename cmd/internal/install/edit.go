package install

import (
	"fmt"
	"os"
	"path/filepath"

	"turngate/checks/checkout"
	"turngate/hookio"
	"turngate/runner/state"
)

// An edit is a pending change to one settings file.
type edit struct {
	file          string
	before, after *string
	removal       bool
	receipt       receipt
	receiptFile   string
}

func (r Request) prepare(client hookio.Client, file string, wanted []entry) (*edit, error) {
	store := r.Root.SharedStateDir()
	if r.Scope == User {
		store = checkout.CacheDir()
	}
	// Named by its place in the repository, so that the receipt survives a move of the project.
	name := file
	if rel, ok := checkout.Within(r.Root.Main().Top, file); ok && r.Scope != User {
		name = rel
	}
	e := &edit{file: file, removal: wanted == nil, receiptFile: filepath.Join(store, "install-"+checkout.Checkout{Top: name}.ID())}
	if s, _ := ReadSettings(client, r.Scope, file); len(s.Hooks) > 0 {
		e.receipt, _ = state.Load[receipt](e.receiptFile)
	} else {
		neighbours, err := os.ReadDir(filepath.Dir(file))
		e.receipt.Folder = err == nil && len(neighbours) == 0
	}
	var err error
	if e.before, err = readText(file); err == nil {
		e.after, err = merge(e.before, r.dialect(client), wanted, &e.receipt)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w; nothing was changed, so mend the file and run this again", r.show(file), err)
	}
	return e, nil
}

// dialect indents a new file like package.json: prettier and biome read it too, as they know only .gitignore.
func (r Request) dialect(client hookio.Client) dialect {
	d := dialectOf(client)
	if text, _ := readText(filepath.Join(r.Root.Top, "package.json")); text != nil && r.Scope != User {
		if manifest, err := parseDocument(*text, d); err == nil {
			d.indent = manifest.indent
		}
	}
	return d
}

func (e *edit) changes() bool { return !sameText(e.before, e.after) }

func (e *edit) apply() error {
	if !e.changes() {
		return nil
	}
	if !e.removal && !e.receipt.empty() {
		if err := state.Save(e.receiptFile, e.receipt); err != nil {
			return err
		}
	}
	if err := writeText(e.file, e.after, 0o644); err != nil {
		return err
	}
	if e.removal || e.receipt.empty() {
		_ = os.Remove(e.receiptFile) // there may be none
	}
	if folder := filepath.Dir(e.file); e.after == nil && !e.receipt.Folder && !isLink(folder) {
		_ = os.Remove(folder) // fails, rightly, unless it is empty
	}
	return nil
}
