package detect

import (
	"io/fs"
	"path"
	"slices"
	"strings"
)

// usualPlaces are where agents and people keep worktrees within a checkout.
var usualPlaces = []string{".claude/worktrees", ".worktrees"}

// worktreePlaces lists the folders that hold nested worktrees, or are likely to, and no file of the project.
func (p *project) worktreePlaces(worktrees []string) []string {
	places := slices.Clone(usualPlaces)
	candidates := slices.Clone(worktrees)
	for line := range strings.Lines(folder{project: p}.read(".gitignore")) {
		name := strings.Trim(line, "/* \n")
		if strings.HasSuffix(name, "worktrees") && !strings.ContainsAny(name, "#!*?[") && fs.ValidPath(name) {
			candidates = append(candidates, name)
		}
	}
	for _, place := range candidates {
		if slices.ContainsFunc(places, func(known string) bool { return isWithin(place, known) }) {
			continue
		}
		// The next worktree is likely to be made beside this one.
		if parent := path.Dir(place); parent != "." && !p.holdsFiles(parent) {
			place = parent
		}
		if !p.holdsFiles(place) {
			places = append(places, place)
		}
	}
	return places
}

func isWithin(name, dir string) bool { return strings.HasPrefix(name+"/", dir+"/") }

// holdsFiles does not count a nested checkout, which git lists as a name that ends in a slash.
func (p *project) holdsFiles(dir string) bool {
	start, isFile := slices.BinarySearch(p.files, dir)
	end, _ := slices.BinarySearch(p.files, dir+"0") // "0" follows "/"
	return isFile || slices.ContainsFunc(p.files[start:end], func(file string) bool {
		return isWithin(file, dir) && !strings.HasSuffix(file, "/")
	})
}

// placesEntered lists, from this folder, the places of worktrees that a tool is not yet told to stay out of.
// told is text in which it may be.
func (f folder) placesEntered(w walker, told string) []string {
	if w.exclude == nil {
		told += "\n" + f.read("tsconfig.json", "pyrightconfig.json", "pyproject.toml", "jest.config.js", "jest.config.ts",
			".bazelignore", ".swiftlint.yml", "deno.json", "deno.jsonc")
	}
	var entered []string
	for _, place := range f.places {
		name, inside := strings.CutPrefix(place, strings.TrimPrefix(f.dir+"/", "/"))
		isHidden := strings.Contains("/"+name, "/.")
		if inside && (!isHidden || !w.skipsHidden) && !mentionsFolder(told, name) {
			entered = append(entered, name)
		}
	}
	return entered
}

func mentionsFolder(text, name string) bool {
	words := strings.FieldsFunc(strings.ReplaceAll(text, `\`, ""), func(r rune) bool {
		return strings.ContainsRune(" \n\"'=^>,[]", r)
	})
	return slices.ContainsFunc(words, func(word string) bool {
		return isWithin(name, strings.Trim(strings.TrimPrefix(word, "./"), "/*"))
	})
}

// Exclusions says how to keep a command, run in dir, out of a nested worktree: with these flags for its test
// runners and type checkers. It is empty if they stay out of it already, or have no such flag.
func Exclusions(top fs.FS, files []string, dir, run, worktree string) []string {
	p := newProject(top, files)
	p.places = []string{worktree}
	f := folder{project: p, dir: dir}
	var flags []string
	for _, c := range f.followHere(run) {
		if w, found := f.walkerOf(c); found {
			flags = append(flags, f.exclusionFlags(w, run+" "+strings.Join(c, " "))...)
		}
	}
	return flags
}

func (f folder) exclusionFlags(w walker, told string) []string {
	if w.exclude == nil {
		return nil
	}
	var flags []string
	for _, place := range f.placesEntered(w, told) {
		flags = append(flags, flagWord(w.exclude(place)))
	}
	return flags
}

// flagWord quotes a flag's value for the shell, and leaves its name plain.
func flagWord(flag string) string {
	name, value, hasValue := strings.Cut(flag, "=")
	if !hasValue {
		return flag
	}
	return name + "=" + shellWord(value)
}
