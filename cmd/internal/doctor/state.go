package doctor

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"turngate/checks/fspath"
)

// examineState finds out whether passes, logs and sessions can be kept.
func (e *exam) examineState() {
	for _, dir := range slices.Compact([]string{e.Root.StateDir(), e.Root.SharedStateDir()}) {
		if place, err := findUnwritable(dir); err != nil {
			e.report(Fault, "make it a folder that you can write to, or remove it",
				"turngate's state cannot be written in %s: %v", e.show(place), cause(err))
		}
	}
}

// findUnwritable tries a state folder and those directly in it, any of which a run under sudo may have made.
// For one that is not there yet, it tries the folder in which it would be made.
func findUnwritable(dir string) (string, error) {
	if _, err := os.Lstat(dir); err != nil {
		existing := nearestExisting(dir)
		return existing, tryWriting(existing)
	}
	places := []string{dir}
	entries, _ := os.ReadDir(dir) // writing will fail as well, and say why
	for _, entry := range entries {
		if entry.IsDir() {
			places = append(places, filepath.Join(dir, entry.Name()))
		}
	}
	for _, place := range places {
		if err := tryWriting(place); err != nil {
			return place, err
		}
	}
	return "", nil
}

func nearestExisting(dir string) string {
	for dir != filepath.Dir(dir) {
		if fspath.Lexists(dir) {
			break
		}
		dir = filepath.Dir(dir)
	}
	return dir
}

// tryWriting writes a file and removes it. It is not left empty, since a full disk still takes empty files.
func tryWriting(dir string) error {
	file, err := os.CreateTemp(dir, ".turngate-doctor-")
	if err != nil {
		return err
	}
	_, err = file.WriteString("x")
	return errors.Join(err, file.Close(), os.Remove(file.Name()))
}

// cause is an error without the name of the trial file.
func cause(err error) error {
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		return pathError.Err
	}
	return err
}
