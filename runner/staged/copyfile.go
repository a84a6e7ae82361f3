package staged

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"time"
)

// copyFile makes a new file with the original's mode and time, by which tools tell whether their packages are
// current. rewrite, unless nil, changes its text. A file that is gone or unreadable is left out.
func copyFile(from, to string, original item, rewrite func(text []byte) []byte) error {
	const largestText = 4 << 20
	var err error
	if rewrite == nil || original.stamp.Size > largestText {
		err = cloneFile(from, to, original.mode.Perm())
	} else {
		err = copyText(from, to, original.mode.Perm(), rewrite)
	}
	if failure, ok := errors.AsType[*fs.PathError](err); ok && failure.Op == "open" && failure.Path == from {
		if errors.Is(err, fs.ErrNotExist) || errors.Is(err, fs.ErrPermission) {
			return nil
		}
	}
	if err != nil {
		return err
	}
	return os.Chtimes(to, time.Time{}, time.Unix(0, original.stamp.Mtime))
}

func copyText(from, to string, perm fs.FileMode, rewrite func(text []byte) []byte) error {
	text, err := os.ReadFile(from)
	if err != nil {
		return err
	}
	target, err := createFile(to, perm)
	if err != nil {
		return err
	}
	_, err = target.Write(rewrite(text))
	return errors.Join(err, target.Close())
}

func copyBytes(from, to string, perm fs.FileMode) error {
	source, err := os.OpenFile(from, os.O_RDONLY|openFlags, 0)
	if err != nil {
		return err
	}
	defer source.Close()
	target, err := createFile(to, perm)
	if err != nil {
		return err
	}
	_, err = io.Copy(target, source)
	return errors.Join(err, target.Close())
}

// createFile fails if the name is taken, so that it never writes through a link.
func createFile(name string, perm fs.FileMode) (*os.File, error) {
	return os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL|openFlags, perm)
}
