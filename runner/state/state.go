// Package state keeps disposable files: private to the user, written atomically, versioned and trimmed.
// Whatever cannot be read counts as absent. Only the records of an installation outlive a version.
package state

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"hash/adler32"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// version changes with the meaning of any record, which makes every older one foreign.
const version = 1

// InstallPrefix starts the names of the records that install leaves at the top of a state folder: the saved PATH,
// and the receipts that uninstall needs. Nothing can make them again, so they are not disposable.
const InstallPrefix = "install-"

// installVersion is the version of those records. It never changes; they can only gain fields.
const installVersion = 1

// isInstallRecord says whether a path names one of those records.
func isInstallRecord(path string) bool {
	// Further down a record may be named after a check, and a check may be called "install-deps".
	folder := filepath.Dir(path)
	atTop := filepath.Base(folder) == "turngate" || filepath.Base(filepath.Dir(folder)) == "folders"
	return atTop && strings.HasPrefix(filepath.Base(path), InstallPrefix)
}

// WriteFile replaces a file atomically, and makes its folders, private ones, if need be.
// It does not sync: after a power cut a record fails its checksum and counts as absent.
func WriteFile(path string, data []byte, perm fs.FileMode) error {
	temp, err := inFolder(path, func() (*os.File, error) {
		return os.CreateTemp(filepath.Dir(path), "."+filepath.Base(path)+".*.tmp")
	})
	if err != nil {
		return err
	}
	_, err = temp.Write(data)
	if err == nil && perm != 0o600 {
		err = temp.Chmod(perm)
	}
	err = errors.Join(err, temp.Close())
	if err == nil {
		err = os.Rename(temp.Name(), path)
	}
	if err != nil {
		_ = os.Remove(temp.Name())
	}
	return err
}

// Open is os.OpenFile for a private file, and makes its folders if need be.
func Open(path string, flag int) (*os.File, error) {
	return inFolder(path, func() (*os.File, error) { return os.OpenFile(path, flag|os.O_CREATE, 0o600) })
}

// inFolder tries first and makes the folder second, as it is nearly always there.
func inFolder[T any](path string, try func() (T, error)) (T, error) {
	result, err := try()
	if errors.Is(err, fs.ErrNotExist) && os.MkdirAll(filepath.Dir(path), 0o700) == nil {
		return try()
	}
	return result, err
}

// Save writes a record as JSON, under a line that holds the version and a checksum.
func Save[T any](path string, record T) error {
	body, err := json.Marshal(record)
	if err != nil {
		return err
	}
	return WriteFile(path, append(header(path, body), body...), 0o600)
}

// Load reads what Save wrote. A missing, damaged or foreign file gives the zero value and false.
func Load[T any](path string) (T, bool) {
	var record, none T
	data, err := os.ReadFile(path)
	body := data[bytes.IndexByte(data, '\n')+1:]
	if err != nil || !bytes.HasPrefix(data, header(path, body)) {
		return none, false
	}
	if err := json.Unmarshal(body, &record); err != nil {
		return none, false
	}
	return record, true
}

func header(path string, body []byte) []byte {
	recordVersion := version
	if isInstallRecord(path) {
		recordVersion = installVersion
	}
	return fmt.Appendf(nil, "turngate %d %08x\n", recordVersion, adler32.Checksum(body))
}
