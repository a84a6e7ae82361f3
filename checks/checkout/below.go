package checkout

import (
	"os"
	"path/filepath"
	"strings"
	"time"

	"turngate/checks/ecosystem"
)

const (
	belowDepth = 3 // enough for host/owner/name
	// BelowLimit is the time after which Below gives up. A starting folder can be a whole home folder.
	BelowLimit = 250 * time.Millisecond
)

// Below lists the checkouts up to three folders below dir, the nearest first. It follows no symlink, and
// enters no hidden folder and no folder of dependencies.
func Below(dir string) []Checkout {
	deadline := time.Now().Add(BelowLimit)
	var found []Checkout
	level := []string{resolve(dir)}
	for range belowDepth {
		var next []string
		for _, parent := range level {
			for _, folder := range projectFolders(parent) {
				if c, ok := At(folder); ok {
					found = append(found, c)
				}
				if time.Now().After(deadline) {
					return found
				}
				next = append(next, folder)
			}
			if time.Now().After(deadline) {
				return found
			}
		}
		level = next
	}
	return found
}

// projectFolders lists the folders in dir that could be, or hold, a project of the user's.
func projectFolders(dir string) []string {
	entries, _ := os.ReadDir(dir) // what cannot be listed shows no checkout
	var folders []string
	for _, entry := range entries {
		name := entry.Name()
		if entry.IsDir() && !strings.HasPrefix(name, ".") && !ecosystem.InDependencies(name) {
			folders = append(folders, filepath.Join(dir, name))
		}
	}
	return folders
}
