package install

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"

	"turngate/checks/checkout"
	"turngate/checks/fspath"
	"turngate/cmd/internal/clients"
	"turngate/runner/state"
)

// An edit is a pending change to one settings file.
type edit struct {
	file          string
	before, after *string // nil for no file
	removal       bool
	depth         int // how many folders above the file go with it, if they are empty
	receipt       clients.Receipt
	receiptFile   string
}

// prepare works out the edit that leaves a file with the wanted entries. Wanting none makes it a removal.
func (r Request) prepare(client *clients.Profile, file string, want clients.Registration) (*edit, error) {
	e := &edit{file: file, removal: len(want.Events) == 0, receiptFile: r.receiptFile(file)}
	e.depth = client.Depth(r.Scope)
	if settings, _ := client.ReadSettings(r.Scope, file); settings.HasHooks() {
		e.receipt, _ = state.Load[clients.Receipt](e.receiptFile)
	} else {
		e.noteEmptyFolder()
	}
	if r.Scope != clients.User {
		want.Manifest = r.manifest()
	}
	var err error
	e.before, err = clients.ReadText(file)
	if err == nil {
		e.after, err = client.Rewrite(e.before, want, &e.receipt)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w; nothing was changed, so mend the file and run this again", r.show(file), err)
	}
	return e, nil
}

// receiptFile is where the receipt for a settings file is kept. Every release has used this name.
func (r Request) receiptFile(file string) string {
	if r.Scope == clients.User {
		return filepath.Join(checkout.CacheDir(), state.InstallPrefix+checkout.PathID(file))
	}
	// It is named by the file's place in the repository, so that it survives a move of the project.
	if rel, ok := checkout.Within(r.Root.Main().Top, file); ok {
		file = rel
	}
	return filepath.Join(r.Root.SharedStateDir(), state.InstallPrefix+checkout.PathID(file))
}

func (e *edit) changes() bool { return !sameText(e.before, e.after) }

func (e *edit) apply() error {
	if !e.changes() {
		return nil
	}
	if !e.removal && !e.receipt.Empty() {
		if err := state.Save(e.receiptFile, e.receipt); err != nil {
			return err
		}
	}
	if err := writeText(e.file, e.after, 0o644); err != nil {
		return err
	}
	if e.removal || e.receipt.Empty() {
		_ = os.Remove(e.receiptFile) // there may be none
	}
	if e.after == nil && !e.receipt.Folder {
		e.removeEmptyFolders()
	}
	return nil
}

// noteEmptyFolder records if the nearest folder on the way to the file is empty, since it must stay.
func (e *edit) noteEmptyFolder() {
	folder := filepath.Dir(e.file)
	for level := range e.depth {
		if entries, err := os.ReadDir(folder); err == nil {
			if len(entries) == 0 {
				e.receipt.Folder, e.receipt.Above = level == 0, level
			}
			return
		}
		folder = filepath.Dir(folder)
	}
}

func (e *edit) removeEmptyFolders() {
	folder := filepath.Dir(e.file)
	for range cmp.Or(e.receipt.Above, e.depth) {
		if fspath.IsLink(folder) || os.Remove(folder) != nil { // it fails, rightly, unless the folder is empty
			return
		}
		folder = filepath.Dir(folder)
	}
}
