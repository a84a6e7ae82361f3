package packaged

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"

	"github.com/tidwall/gjson"

	"turngate/checks/checkout"
	"turngate/checks/fspath"
	"turngate/runner/state"
)

const (
	copyFolder = "packaged-binary"
	sourceFile = "source.json"
)

// A Copy is the one that hooks start in place of a package's binary.
type Copy struct {
	from, to folder
	source   source
}

// CopyOf plans a copy of a binary inside dir. It reports false for a binary that came in no package.
func CopyOf(binary, dir string, root checkout.Checkout) (Copy, bool) {
	binary = fspath.Resolve(binary)
	from := folderOf(binary)
	if from.sum() == "" {
		return Copy{}, false
	}
	c := Copy{from: from, to: folder(filepath.Join(dir, copyFolder))}
	if isCopy(binary) {
		c.source = from.source()
	} else {
		c.source = sourceOf(from, root)
	}
	return c, true
}

// Program is the copy's full path.
func (c Copy) Program() string { return c.to.binary() }

// Follows says whether the copy will find its package after an upgrade.
func (c Copy) Follows() bool {
	_, found := c.source.find()
	return found
}

// Write makes the copy.
func (c Copy) Write() error {
	if err := c.to.replaceWith(c.from); err != nil {
		return err
	}
	text, err := json.Marshal(c.source)
	if err != nil {
		return err
	}
	return state.WriteFile(c.to.file(sourceFile), text, 0o600)
}

// RemoveCopy deletes the copy inside dir, if there is one.
func RemoveCopy(dir string) error { return os.RemoveAll(filepath.Join(dir, copyFolder)) }

// Follow starts the program again as the version that the package now has, if this is a copy of another.
// Whatever goes wrong, this version carries on: while the package is away or half unpacked, hooks must still answer.
func Follow() {
	self, err := os.Executable()
	if err != nil || !isCopy(self) {
		return
	}
	own := folderOf(self)
	current, found := own.source().find()
	if !found || current.sum() == own.sum() {
		return
	}
	if own.replaceWith(current) == nil {
		_ = syscall.Exec(own.binary(), os.Args, os.Environ()) // on Windows the next call is the first to be new
	}
}

func isCopy(binary string) bool {
	return strings.HasSuffix(filepath.ToSlash(binary), "/"+copyFolder+"/"+Here().Binary())
}

// source is read on every tool call, where encoding/json would cost more than all the rest of Follow.
func (f folder) source() source {
	text, _ := os.ReadFile(f.file(sourceFile)) // a copy that has lost its source stays as it is
	s := source{Plugin: gjson.GetBytes(text, "plugin").Str}
	for _, project := range gjson.GetBytes(text, "projects").Array() {
		s.Projects = append(s.Projects, project.Str)
	}
	return s
}

func (f folder) replaceWith(from folder) error {
	binary, err := os.ReadFile(from.binary())
	if err != nil {
		return err
	}
	sum := Sum(binary)
	if sum != from.sum() {
		return fmt.Errorf("%s does not match its checksum; install the package again", from.binary())
	}
	if runtime.GOOS == "windows" {
		// A running program can be renamed there, but not replaced.
		_ = os.Rename(f.binary(), f.binary()+".old")
	}
	if err := state.WriteFile(f.binary(), binary, 0o755); err != nil {
		_ = os.Rename(f.binary()+".old", f.binary())
		return err
	}
	return state.WriteFile(f.file(SumFile), []byte(sum), 0o600)
}
