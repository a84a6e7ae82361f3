package staged

import (
	"io/fs"
	"os"
	"path/filepath"

	"turngate/runner/tree"
)

// A folder is a directory. Windows has no cheaper way to a file than its whole path.
type folder struct{ path string }

func openFolder(path string) (folder, error) {
	_, err := os.Stat(path)
	return folder{path: path}, err
}

func (f folder) close() {}

func (f folder) names() ([]string, error) {
	dir, err := os.Open(f.path)
	if err != nil {
		return nil, err
	}
	defer dir.Close()
	return dir.Readdirnames(-1)
}

// stat gives the mode of a link and the stamp of its target. It is false if there is nothing of that name.
func (f folder) stat(name string) (item, bool) {
	path := filepath.Join(f.path, name)
	info, err := os.Lstat(path)
	if err != nil {
		return item{}, false
	}
	mode := info.Mode()
	if mode&fs.ModeIrregular != 0 {
		mode = fs.ModeSymlink // a junction
	}
	stamp, _ := tree.StampOf(path) // zero for a link to nothing
	return item{name: name, mode: mode, stamp: stamp}, true
}
