// Package paths compares paths as a file system would, and resolves them as the kernel would.
// Its paths have forward slashes on every system.
package paths

import (
	"strings"
)

// A Style is a file system's way of spelling paths. The zero value is that of Linux.
type Style struct {
	Windows bool // backslashes and drive letters
	Fold    bool // letter case makes no difference
}

// Slash gives a path the one spelling that the other methods expect.
func (s Style) Slash(path string) string {
	if !s.Windows {
		return path
	}
	path = strings.ReplaceAll(path, `\`, "/")
	if rest, ok := strings.CutPrefix(path, "//?/UNC/"); ok {
		path = "//" + rest
	} else if strings.HasPrefix(path, "//?/") || strings.HasPrefix(path, "//./") {
		path = path[4:]
	}
	path = unmount(path)
	if hasDrive(path) {
		path = strings.ToUpper(path[:1]) + path[1:]
	}
	volume := s.volume(path)
	names := strings.Split(path[len(volume):], "/")
	for i, name := range names {
		// Windows opens "a.txt" for "a.txt. " and for the stream "a.txt::$DATA".
		name, _, _ = strings.Cut(name, ":")
		if trimmed := strings.TrimRight(name, ". "); trimmed != "" {
			names[i] = trimmed
		}
	}
	return volume + strings.Join(names, "/")
}

// unmount turns /c/dir into c:/dir. Git Bash, Cygwin and WSL each mount the drives somewhere.
func unmount(path string) string {
	for _, mount := range [...]string{"/cygdrive/", "/mnt/", "/"} {
		rest, mounted := strings.CutPrefix(path, mount)
		drive, below, _ := strings.Cut(rest, "/")
		if mounted && len(drive) == 1 && isLetter(drive[0]) {
			return drive + ":/" + below
		}
	}
	return path
}

// Abs joins a path to the folder that it is relative to. It keeps "..", which may follow a symlink.
func (s Style) Abs(dir, path string) string {
	path = s.Slash(path)
	switch volume := s.volume(path); {
	case s.IsAbs(path):
		return path
	case volume == "":
		return Join(dir, path)
	case volume == s.volume(dir): // C:name
		return Join(dir, path[len(volume):])
	default:
		return volume + "/" + path[len(volume):]
	}
}

// IsAbs says whether a path starts at the top of a volume.
func (s Style) IsAbs(path string) bool {
	if s.Windows && hasDrive(path) {
		path = path[len("C:"):]
	}
	return strings.HasPrefix(path, "/")
}

// Clean folds "." and ".." in an absolute path as text.
func (s Style) Clean(path string) string {
	volume := s.volume(path)
	clean := make([]byte, 0, len(path))
	for name := range strings.SplitSeq(path[len(volume):], "/") {
		switch name {
		case "", ".":
		case "..":
			for len(clean) > 0 && clean[len(clean)-1] != '/' {
				clean = clean[:len(clean)-1]
			}
			clean = clean[:max(len(clean)-1, 0)]
		default:
			clean = append(append(clean, '/'), name...)
		}
	}
	if len(clean) == 0 {
		return volume + "/"
	}
	return volume + string(clean)
}

// Parent returns the folder of a clean absolute path. The top of a volume is its own parent.
func (s Style) Parent(path string) string {
	volume := s.volume(path)
	if i := strings.LastIndexByte(path, '/'); i > len(volume) {
		return path[:i]
	}
	return volume + "/"
}

// Rel returns the part of path below dir, which is empty for dir itself. Both must be clean.
func (s Style) Rel(dir, path string) (rel string, inside bool) {
	if dir == "" {
		return "", false
	}
	dir = strings.TrimSuffix(dir, "/")
	if rest, ok := strings.CutPrefix(path, dir); ok && (rest == "" || rest[0] == '/') {
		return strings.TrimPrefix(rest, "/"), true
	}
	if !s.Fold {
		return "", false
	}
	// Name by name, since two cases of a letter can differ in length.
	for want := range strings.SplitSeq(dir, "/") {
		name, rest, _ := strings.Cut(path, "/")
		if !strings.EqualFold(name, want) {
			return "", false
		}
		path = rest
	}
	return path, true
}

// Holds says whether path is dir or lies under it.
func (s Style) Holds(dir, path string) bool {
	_, inside := s.Rel(dir, path)
	return inside
}

// Same says whether two clean paths, or two names, are one.
func (s Style) Same(a, b string) bool { return a == b || s.Fold && strings.EqualFold(a, b) }

// Between spells path from dir, climbing with ".." where it must.
// It returns path if they are on different volumes.
func (s Style) Between(dir, path string) string {
	for up := ""; ; up += "../" {
		if rel, inside := s.Rel(dir, path); inside {
			return strings.TrimSuffix(up+rel, "/")
		}
		if s.Parent(dir) == dir {
			return path
		}
		dir = s.Parent(dir)
	}
}

// volume returns the "C:" or "//host/share" that a path starts with.
func (s Style) volume(path string) string {
	switch {
	case !s.Windows:
		return ""
	case hasDrive(path):
		return path[:2]
	case strings.HasPrefix(path, "//"):
		parts := strings.SplitN(path, "/", 5)
		return strings.Join(parts[:min(len(parts), 4)], "/")
	}
	return ""
}

// Join appends a relative path to a folder without cleaning it.
func Join(dir, name string) string {
	if dir == "" || strings.HasSuffix(dir, "/") {
		return dir + name
	}
	return dir + "/" + name
}

func hasDrive(path string) bool { return len(path) >= 2 && path[1] == ':' && isLetter(path[0]) }

func isLetter(c byte) bool {
	isLower := 'a' <= c && c <= 'z'
	isUpper := 'A' <= c && c <= 'Z'
	return isLower || isUpper
}
