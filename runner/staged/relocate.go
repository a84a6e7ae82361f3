package staged

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"turngate/checks/checkout"
	"turngate/checks/ecosystem"
	"turngate/checks/fspath"
)

// A relocation moves one copied file or folder, and turns the paths in it from the checkout to the copy.
// Left alone, a workspace link or an editable install would lead back to unstaged code.
type relocation struct {
	from, to string // from has its links resolved
	copy     *Copy
	owner    string // the top of the checkout in which it was installed
}

func (c *Copy) relocationOf(name string) *relocation {
	user := c.index.user
	r := &relocation{from: fspath.Under(user.Top, name), to: fspath.Under(c.Checkout.Top, name), copy: c, owner: user.Top}
	if resolved, err := filepath.EvalSymlinks(r.from); err == nil && resolved != r.from {
		r.from = resolved
		// A worktree often borrows the main checkout's packages through a link.
		if other := checkout.Find(resolved); other.CommonDir == user.CommonDir {
			r.owner = other.Top
		}
	}
	return r
}

// trackedTarget gives the staged file that stands for the one to which an ignored link leads,
// as with .env -> config/dev.env. The user's own may have unstaged changes.
func (r *relocation) trackedTarget() (target string, tracked bool) {
	name, inside := checkout.Within(r.copy.index.user.Top, r.from)
	_, e := r.copy.lookUp(name)
	return fspath.Under(r.copy.Checkout.Top, name), inside && e.isRegular()
}

// path gives the copy's counterpart of an absolute path, or the path itself if there is none.
func (r *relocation) path(absolute string) string {
	for _, spelling := range spellings(absolute) {
		if rel, ok := checkout.Within(r.from, spelling); ok {
			return fspath.Under(r.to, rel)
		}
		for _, top := range []string{r.copy.index.user.Top, r.owner} {
			if rel, ok := checkout.Within(top, spelling); ok {
				if r.copy.lacks(rel) {
					return absolute
				}
				return fspath.Under(r.copy.Checkout.Top, rel)
			}
		}
	}
	return absolute
}

// spellings gives a path as it is and with its links resolved: it may reach the checkout through one.
func spellings(absolute string) []string {
	if resolved, err := filepath.EvalSymlinks(absolute); err == nil && resolved != absolute {
		return []string{absolute, resolved}
	}
	return []string{absolute}
}

// link gives the target for the copy of a link.
func (r *relocation) link(from, to, target string) string {
	if !filepath.IsAbs(target) {
		if _, inside := checkout.Within(r.copy.Checkout.Top, filepath.Join(filepath.Dir(to), target)); inside {
			return target
		}
		target = filepath.Join(filepath.Dir(from), target)
	}
	return r.path(target)
}

// copyLink makes the copy of a link, unless that is gone.
func (r *relocation) copyLink(from, to string) error {
	target, err := os.Readlink(from)
	if err != nil {
		return nil //nolint:nilerr // a check in place could not follow it either
	}
	return os.Symlink(r.link(from, to, target), to)
}

// rewriterFor gives the function that moves the paths in an installed file or a setting, or nil if it has none.
func (r *relocation) rewriterFor(file string) func(text []byte) []byte {
	dir, name := filepath.Split(file)
	switch {
	case ecosystem.RecordsInstallPath(filepath.Base(dir), name):
		return r.text
	case ecosystem.IsMakefile(name):
		return r.everyMention // a generated one would build in the working tree from anywhere
	}
	return nil
}

// everyMention turns the checkout's path to the copy's, wherever it stands in a text.
func (r *relocation) everyMention(content []byte) []byte {
	from, to := []byte(filepath.ToSlash(r.copy.index.user.Top)), filepath.ToSlash(r.copy.Checkout.Top)
	if !bytes.Contains(content, from) || bytes.IndexByte(content, 0) >= 0 {
		return content
	}
	parts := bytes.Split(content, from)
	moved := slices.Clone(parts[0])
	for _, rest := range parts[1:] {
		if endsName := len(rest) == 0 || strings.ContainsRune(separators+`/\`, rune(rest[0])); endsName {
			moved = append(moved, to...)
		} else {
			moved = append(moved, from...)
		}
		moved = append(moved, rest...)
	}
	return moved
}

func (r *relocation) text(content []byte) []byte {
	if bytes.IndexByte(content, 0) >= 0 {
		return content
	}
	text := string(content)
	var moved strings.Builder
	done := 0
	for start, end := range absolutePaths(text, r.from, r.copy.index.user.Top, r.owner) {
		old := unescapePath(text[start:end])
		if next := r.path(old); next != old {
			moved.WriteString(text[done:start] + filepath.ToSlash(next))
			if strings.HasSuffix(old, "/") {
				moved.WriteByte('/')
			}
			done = end
		}
	}
	return []byte(fixShebang(moved.String()+text[done:], filepath.ToSlash(r.copy.Checkout.Top)))
}

// fixShebang starts a Python script through the shell if its interpreter's new path is one that a
// first line cannot hold. To Python, the shell's two lines are a string.
func fixShebang(script, top string) string {
	const longest = 255
	line, rest, _ := strings.Cut(script, "\n")
	program, moved := strings.CutPrefix(line, "#!"+top)
	fits := len(line) <= longest && !strings.Contains(top, " ")
	if !moved || fits || !strings.Contains(program, "python") {
		return script
	}
	program, options, _ := strings.Cut(program, " ")
	quoted := `"` + strings.NewReplacer(`"`, `\"`, "$", `\$`, "`", "\\`").Replace(top+program) + `"`
	return "#!/bin/sh\n'''exec' " + quoted + " " + options + ` "$0" "$@"` + "\n' '''\n" + rest
}
