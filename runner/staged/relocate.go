package staged

import (
	"bytes"
	"path/filepath"
	"strings"

	"turngate/checks/checkout"
)

// A relocation moves one carried file or folder, and turns the paths in it from the checkout to the copy.
// Left alone, a workspace link or an editable install would lead back to unstaged code.
type relocation struct {
	from, to string // from has its links resolved
	copy     *Copy
	owner    string // the top of the checkout in which it was installed
}

func (c *Copy) relocationOf(name string) *relocation {
	user := c.index.user
	r := &relocation{from: under(user.Top, name), to: under(c.Checkout.Top, name), copy: c, owner: user.Top}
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
	return under(r.copy.Checkout.Top, name), inside && e.isRegular()
}

// path gives the copy's counterpart of an absolute path, or the path itself if there is none.
func (r *relocation) path(absolute string) string {
	for _, spelling := range spellings(absolute) {
		if rel, ok := checkout.Within(r.from, spelling); ok {
			return under(r.to, rel)
		}
		for _, top := range []string{r.copy.index.user.Top, r.owner} {
			if rel, ok := checkout.Within(top, spelling); ok {
				if r.copy.lacks(rel) {
					return absolute
				}
				return under(r.copy.Checkout.Top, rel)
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

// mayHoldPaths knows the files into which package managers write where they installed.
func mayHoldPaths(file string, size int64) bool {
	const largest = 4 << 20
	if size > largest {
		return false
	}
	dir, name := filepath.Split(file)
	switch filepath.Base(dir) {
	case "bin", ".bin", "Scripts":
		return true
	case "site-packages":
		return isImportHook(name)
	}
	return name == "direct_url.json" || name == "go.work" || name == "package_config.json" || strings.HasPrefix(name, ".pnpm-workspace-state")
}

// isImportHook knows the files by which an editable install tells Python where the sources are.
func isImportHook(name string) bool {
	return strings.HasSuffix(name, ".pth") || strings.HasSuffix(name, ".egg-link") || strings.HasPrefix(name, "_") && strings.HasSuffix(name, ".py")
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
	return []byte(mendShebang(moved.String()+text[done:], filepath.ToSlash(r.copy.Checkout.Top)))
}

// mendShebang starts a Python script through the shell if its interpreter's new path is one that a
// first line cannot hold. To Python, the shell's two lines are a string.
func mendShebang(script, top string) string {
	const longest = 255
	line, rest, _ := strings.Cut(script, "\n")
	program, moved := strings.CutPrefix(line, "#!"+top)
	if !moved || !strings.Contains(program, "python") || len(line) <= longest && !strings.Contains(top, " ") {
		return script
	}
	program, options, _ := strings.Cut(program, " ")
	quoted := `"` + strings.NewReplacer(`"`, `\"`, "$", `\$`, "`", "\\`").Replace(top+program) + `"`
	return "#!/bin/sh\n'''exec' " + quoted + " " + options + ` "$0" "$@"` + "\n' '''\n" + rest
}
