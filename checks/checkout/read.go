package checkout

import (
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
)

// ReadSmall reads a file, or as much as shows that it is longer than limit. It is for the files that
// every tool call reads: an os.File would start the runtime's poller, which costs more than the read.
func ReadSmall(path string, limit int) (string, error) {
	// Without O_NONBLOCK, a named pipe in the file's place would hang every tool call.
	file, err := syscall.Open(path, syscall.O_RDONLY|syscall.O_NONBLOCK|syscall.O_CLOEXEC, 0)
	if err != nil {
		return "", &fs.PathError{Op: "open", Path: path, Err: err}
	}
	defer syscall.Close(file)
	data := make([]byte, 0, 2048)
	for {
		n, err := syscall.Read(file, data[len(data):cap(data)])
		if err != nil {
			return "", &fs.PathError{Op: "read", Path: path, Err: err}
		}
		data = data[:len(data)+n]
		if n == 0 || len(data) > limit {
			return string(data), nil
		}
		data = slices.Grow(data, 1)
	}
}

// readPath reads a one-line file that names another place, after a prefix and relative to the resolved
// folder base. It returns "" if there is none.
func readPath(file, prefix, base string) string {
	text, err := ReadSmall(file, 1<<16)
	path, ok := strings.CutPrefix(strings.TrimRight(text, "\r\n"), prefix)
	if err != nil || !ok || path == "" {
		return ""
	}
	if path == "../.." { // the usual commondir, which needs no system call
		return filepath.Dir(filepath.Dir(base))
	}
	return resolveFrom(base, path)
}

// CoreSetting is the Setting of a key under [core].
func (c Checkout) CoreSetting(key string) string { return c.Setting("core", key) }

// Setting returns the value of a key in the repository's own config files, or "". It follows no includes.
func (c Checkout) Setting(section, key string) string {
	shared, _ := ReadSmall(filepath.Join(c.CommonDir, "config"), 4<<20)
	own, _ := ReadSmall(filepath.Join(c.GitDir, "config.worktree"), 4<<20)
	return lastSetting(shared+"\n"+own, section, key)
}

// lastSetting finds a key's last value in a config file as git writes it.
func lastSetting(config, section, key string) string {
	value, inSection := "", false
	for line := range strings.Lines(strings.TrimPrefix(config, "\uFEFF")) {
		line = strings.TrimSpace(line)
		if header, ok := strings.CutPrefix(line, "["); ok {
			title, rest, _ := strings.Cut(header, "]")
			inSection, line = strings.EqualFold(title, section), rest
		}
		name, text, _ := strings.Cut(line, "=")
		if inSection && strings.EqualFold(strings.TrimSpace(name), key) {
			value = unquoteSetting(text)
		}
	}
	return value
}

// unquoteSetting takes the quotes, the backslashes and a comment out of a value.
func unquoteSetting(text string) string {
	var value []byte
	quoted := false
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == '"':
			quoted = !quoted
		case c == '\\' && i+1 < len(text):
			i++
			value = append(value, text[i])
		case !quoted && (c == '#' || c == ';'):
			return strings.TrimSpace(string(value))
		default:
			value = append(value, c)
		}
	}
	return strings.TrimSpace(string(value))
}
