package detect

import (
	"io/fs"
	"path"
	"slices"
	"strings"
)

// A folder is one directory of the project; dir is empty at the top. Names are relative to it.
type folder struct {
	*project
	dir string
}

const maxManifestSize = 1 << 20

func (f folder) path(name string) string { return path.Join(".", f.dir, name) }

// sub is a folder named from this one.
func (f folder) sub(name string) folder {
	dir := f.path(name)
	if dir == "." {
		dir = ""
	}
	return folder{project: f.project, dir: dir}
}

// has says whether a file or folder is there, ignored or not.
func (f folder) has(name string) bool {
	_, err := fs.Stat(f.top, f.path(name))
	return err == nil
}

// firstPresent returns the first of the names that the folder has, or "".
func (f folder) firstPresent(names ...string) string {
	if i := slices.IndexFunc(names, f.has); i >= 0 {
		return names[i]
	}
	return ""
}

// read returns the files' text as if written on Unix. A missing file adds none.
func (f folder) read(names ...string) string {
	var text strings.Builder
	for _, name := range names {
		info, err := fs.Stat(f.top, f.path(name))
		if err != nil || !info.Mode().IsRegular() || info.Size() > maxManifestSize {
			continue
		}
		data, _ := fs.ReadFile(f.top, f.path(name))
		text.WriteString(strings.TrimPrefix(strings.ReplaceAll(string(data), "\r\n", "\n"), "\uFEFF") + "\n")
	}
	return text.String()
}

// list returns the project's files under the folder whose base names match a pattern.
func (f folder) list(patterns ...string) []string {
	question := f.dir + "\x00" + strings.Join(patterns, "\x00")
	found, asked := f.listings[question]
	if !asked {
		found = f.search(patterns)
		f.listings[question] = found
	}
	return slices.Clone(found)
}

func (f folder) search(patterns []string) []string {
	prefix := strings.TrimPrefix(f.dir+"/", "/")
	start, _ := slices.BinarySearch(f.files, prefix)
	var found []string
	for _, file := range f.files[start:] {
		name, inside := strings.CutPrefix(file, prefix)
		if !inside {
			break
		}
		if slices.ContainsFunc(patterns, func(pattern string) bool { return matches(pattern, path.Base(name)) }) {
			found = append(found, name)
		}
	}
	return found
}

// lists says whether a file belongs to the project.
func (f folder) lists(name string) bool {
	_, found := slices.BinarySearch(f.files, f.path(name))
	return found
}

// holds says whether a file matches a pattern that starts in the folder.
func (f folder) holds(patterns ...string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		dir, name := path.Split(pattern)
		entries, _ := fs.ReadDir(f.top, f.path(dir))
		return slices.ContainsFunc(entries, func(entry fs.DirEntry) bool { return matches(name, entry.Name()) })
	})
}

func withoutWildcards(pattern string) string { return strings.ReplaceAll(pattern, "*", "") }

// matches is asked about every file of a tree, mostly with a plain name or an extension, which need no matcher.
func matches(pattern, name string) bool {
	if rest := strings.TrimPrefix(pattern, "*"); !strings.ContainsAny(rest, `*?[\`) && !strings.HasSuffix(name, rest) {
		return false
	}
	ok, _ := path.Match(pattern, name) // a pattern that is none matches nothing
	return ok
}

// above lists the folders around this one, the nearest first.
func (f folder) above() []folder {
	var all []folder
	for dir := f.dir; dir != ""; {
		dir = dir[:max(0, strings.LastIndexByte(dir, '/'))]
		all = append(all, folder{project: f.project, dir: dir})
	}
	return all
}

func (f folder) selfAndAbove() []folder { return append([]folder{f}, f.above()...) }

// ignores says whether a .gitignore here or above mentions one of the words.
func (f folder) ignores(words ...string) bool {
	return slices.ContainsFunc(f.selfAndAbove(), func(outer folder) bool {
		return containsAny(outer.read(".gitignore"), words...)
	})
}

// needsIgnoring warns of build output that would count as a change to the project.
func (f folder) needsIgnoring(output string) {
	// .NET's usual .gitignore has "[Oo]bj".
	if !f.ignores(withoutWildcards(output), "]"+output[1:]) {
		f.note("add %s to .gitignore, or each build will count as a change", f.path(output))
	}
}

func containsAny(text string, words ...string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(text, word) })
}

// glob is the pattern for a kind of file anywhere under the folder.
func (f folder) glob(name string) string {
	if f.dir == "" && strings.Contains(strings.TrimSuffix(name, "/"), "/") {
		return "**/" + name
	}
	if f.dir == "" {
		return name
	}
	return f.anchored("**/" + name)
}

// anchored is a pattern that starts in this folder, as one that starts at the top.
func (f folder) anchored(name string) string {
	pattern := strings.TrimPrefix(literal(f.dir)+"/"+name, "/")
	// Without the dot it could read as the home folder, a drive, or a name at any depth.
	if strings.ContainsAny(f.dir, "~:") || !strings.Contains(strings.TrimSuffix(pattern, "/"), "/") {
		return "./" + pattern
	}
	return pattern
}

// outside keeps the paths that lead out of the project, as patterns from its top.
func (f folder) outside(paths []string) []string {
	var inputs []string
	for _, p := range paths {
		if !path.IsAbs(p) {
			p = f.path(p)
		}
		// A folder above the top would take in the project itself.
		isBeside := strings.HasPrefix(p, "../") && path.Base(p) != ".."
		if path.IsAbs(p) || isBeside {
			inputs = append(inputs, literal(p))
		}
	}
	return inputs
}

// literal is the pattern that matches a name and nothing else.
func literal(name string) string {
	escapes := strings.NewReplacer(
		`\`, `\\`, "*", `\*`, "?", `\?`, "[", `\[`, "{", `\{`, "}", `\}`, "!", `\!`, "#", `\#`)
	return escapes.Replace(name)
}

// launch is the command that starts a script of the project's, even one that lost its executable bit.
func (f folder) launch(script string) string {
	if info, err := fs.Stat(f.top, f.path(script)); err == nil && info.Mode()&0o111 != 0 {
		return "./" + script
	}
	if first, _, _ := strings.Cut(f.read(script), "\n"); strings.Contains(first, "bash") {
		return "bash " + script
	}
	return "sh " + script
}
