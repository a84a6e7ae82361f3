package commit

import (
	"bytes"
	"compress/zlib"
	"encoding/hex"
	"io"
	"os"
	"path/filepath"
	"strings"

	"turngate/checks/checkout"
	"turngate/checks/fspath"
)

// maxObject bounds what is read of one object. A folder of half a million files is smaller.
const maxObject = 32 << 20

// A store is a repository's objects folder.
type store struct {
	dir      string
	inflater io.ReadCloser // reused, since each has a window of 32 KiB
}

// read returns an object's content, from the store or from one that it borrows from.
func (s *store) read(id ID) ([]byte, error) {
	if data, err := s.readIn(s.dir, id); err == nil {
		return data, nil
	}
	alternates, _ := checkout.ReadSmall(filepath.Join(s.dir, "info", "alternates"), 1<<16)
	for line := range strings.Lines(alternates) {
		if data, err := s.readIn(fspath.From(s.dir, strings.TrimSpace(line)), id); err == nil {
			return data, nil
		}
	}
	return nil, errUnreadable
}

// readIn looks for an object in a file of its own, and then in each pack.
func (s *store) readIn(dir string, id ID) ([]byte, error) {
	name := hex.EncodeToString([]byte(id))
	if loose, err := checkout.ReadSmall(filepath.Join(dir, name[:2], name[2:]), maxObject); err == nil {
		data, err := s.inflate(strings.NewReader(loose))
		_, content, _ := bytes.Cut(data, []byte{0}) // after its type and size
		return content, err
	}
	entries, _ := os.ReadDir(filepath.Join(dir, "pack"))
	for _, entry := range entries {
		stem, isIndex := strings.CutSuffix(entry.Name(), ".idx")
		if !isIndex || !entry.Type().IsRegular() {
			continue
		}
		if data, err := s.readPacked(filepath.Join(dir, "pack", stem), id); err == nil {
			return data, nil
		}
	}
	return nil, errUnreadable
}

func (s *store) inflate(compressed io.Reader) ([]byte, error) {
	var err error
	if resetter, ok := s.inflater.(zlib.Resetter); ok {
		err = resetter.Reset(compressed, nil)
	} else {
		s.inflater, err = zlib.NewReader(compressed)
	}
	if err != nil {
		s.inflater = nil
		return nil, err
	}
	data, err := io.ReadAll(io.LimitReader(s.inflater, maxObject+1))
	if len(data) > maxObject {
		return nil, errUnreadable
	}
	return data, err
}
