// Package detect reads a project's files and proposes its first checks.toml. It runs nothing.
package detect

import (
	"cmp"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"
)

// A Proposal is what was found in a project.
type Proposal struct {
	Found  []string // each toolchain, with the file that gave it away
	Checks []Check
	Setup  string   // installs a new worktree's dependencies; empty if nothing has to
	Notes  []string // what was left out and why, and what the user has to do first
}

// A Check is one proposed [check.NAME] table.
type Check struct {
	Name     string
	Run, Fix string

	role                  role
	toolchain             string
	tool                  string // tells two checks of one toolchain and role apart
	dir                   string
	env                   [][2]string
	glob, exclude, inputs []string
	failOnOutput, slow    bool
	exclusive             bool
	// static says that it only reads, whatever else is running.
	static  bool
	comment string
	// uncachedBecause names the service that it depends on, if there is one.
	uncachedBecause string
	// A check that was split off a script has the script's command as origin, and that of the check for the
	// script's other steps as rest.
	origin, rest string
	needsRest    bool
	// signs are the commands by which a project's own script is seen to do this check's work.
	signs []string
}

// A role is what a check is for, and its name where there is no other of the kind.
type role string

const (
	roleTest   role = "test"
	roleTypes  role = "types"
	roleVet    role = "vet"
	roleLint   role = "lint"
	roleFormat role = "format"
	roleAll    role = "check"
)

// maxFolders keeps the file short in a repository of very many packages.
const maxFolders = 12

// Project proposes checks. files lists, as slash paths, what belongs to the project; top also holds what git ignores.
// worktrees lists the other checkouts that lie within this one.
func Project(top fs.FS, files []string, worktrees ...string) Proposal {
	p := newProject(top, files)
	p.places = p.worktreePlaces(worktrees)
	for _, toolchain := range []struct {
		manifests []string
		detect    func(folder)
	}{
		{[]string{"go.mod"}, detectGo},
		{[]string{"package.json"}, detectNode},
		{pythonManifests, detectPython},
		{[]string{"Cargo.toml"}, detectRust},
		{[]string{"pom.xml"}, detectMaven},
		{gradleManifests, detectGradle},
	} {
		dirs := p.foldersWith(toolchain.manifests)
		for i, dir := range dirs {
			if p.foldersChecked() >= maxFolders && dir != "" {
				p.note("%d more folders with a %s, from %s on, were not looked at; add their checks by hand", len(dirs)-i, toolchain.manifests[0], dir)
				break
			}
			toolchain.detect(folder{p, dir})
		}
	}
	detectMake(folder{p, ""})
	detectScript(folder{p, ""})
	p.confineChecks()
	p.findServices()
	p.findSetup()
	p.nameChecks()
	return p.Proposal
}

type project struct {
	Proposal
	top    fs.FS
	files  []string // sorted
	places []string // the folders that hold nested worktrees, or are likely to
}

func newProject(top fs.FS, files []string) *project {
	return &project{top: top, files: slices.Compact(slices.Sorted(slices.Values(files)))}
}

func (p *project) note(format string, args ...any) {
	if text := fmt.Sprintf(format, args...); !slices.Contains(p.Notes, text) {
		p.Notes = append(p.Notes, text)
	}
}

// foldersWith lists the folders that hold one of the manifests, each before those inside it.
func (p *project) foldersWith(manifests []string) []string {
	var dirs []string
	for _, file := range p.files {
		dir, name := path.Split(file)
		if slices.Contains(manifests, name) && !slices.ContainsFunc(strings.Split(dir, "/"), isForeign) {
			dirs = append(dirs, strings.TrimSuffix(dir, "/"))
		}
	}
	slices.Sort(dirs)
	return slices.Compact(dirs)
}

// isForeign names the folders whose manifests are other people's code, samples or test data.
func isForeign(name string) bool {
	switch strings.ToLower(name) {
	case "vendor", "third_party", "third-party", "external", "testdata", "fixtures", "test", "tests", "e2e", "fuzz",
		"example", "examples", "samples", "template", "templates", "docs", "doc":
		return true
	}
	// A check's dir cannot name a folder with a backslash, which it reads as a slash.
	return isInstalled(name) || strings.HasPrefix(name, "_") || containsAny(name, "{{", `\`)
}

// isInstalled names the folders that tools fill.
func isInstalled(name string) bool {
	return strings.HasPrefix(name, ".") || slices.Contains([]string{"node_modules", "venv", "site-packages", "target", "dist", "build", "__pycache__"}, name)
}

// Walk lists a project's files where git cannot.
func Walk(top fs.FS) []string {
	const limit = 200_000
	var files []string
	// A folder that cannot be read has nothing to offer.
	_ = fs.WalkDir(top, ".", func(file string, entry fs.DirEntry, err error) error {
		switch {
		case len(files) == limit:
			return fs.SkipAll
		case err != nil || file == ".":
		case !entry.IsDir():
			files = append(files, file)
		case isInstalled(entry.Name()):
			return fs.SkipDir
		}
		return nil
	})
	return files
}

func (p *project) foldersChecked() int {
	dirs := map[string]bool{}
	for _, c := range p.Checks {
		dirs[c.dir] = true
	}
	return len(dirs)
}

// dropCovered removes the checks whose work a script of the project's own, run at the top, does too.
// It returns their inputs, which are now the script's.
func (p *project) dropCovered(script string) (inputs []string) {
	p.Checks = slices.DeleteFunc(p.Checks, func(c Check) bool {
		// Which command runs in which folder is only plain when they share a line.
		covered := slices.ContainsFunc(strings.Split(script, "\n"), func(line string) bool {
			commands := splitCommands(line)
			if c.dir == "" {
				return commands.run(c.signs...) && !commands.run("cd", "-C", "--prefix")
			}
			return commands.run(c.signs...) && commands.run(c.dir, "./"+c.dir, c.dir+"/")
		})
		if covered {
			inputs = append(inputs, c.inputs...)
		}
		return covered
	})
	return inputs
}

// nameChecks uses the role alone where that is enough.
func (p *project) nameChecks() {
	base := func(c Check) string {
		if c.dir == "" {
			return string(c.role)
		}
		return slug(c.dir) + "-" + string(c.role)
	}
	uses, taken := map[string]int{}, map[string]bool{}
	for _, c := range p.Checks {
		uses[base(c)]++
	}
	for i, c := range p.Checks {
		name := base(c)
		if uses[name] > 1 {
			name = strings.TrimSuffix(name, string(c.role)) + cmp.Or(c.tool, c.toolchain) + "-" + string(c.role)
		}
		unique := name
		for n := 2; taken[unique]; n++ {
			unique = fmt.Sprintf("%s-%d", name, n)
		}
		p.Checks[i].Name, taken[unique] = unique, true
	}
}

func slug(dir string) string {
	words := strings.FieldsFunc(strings.ToLower(dir), func(r rune) bool { return (r < 'a' || r > 'z') && (r < '0' || r > '9') })
	if len(words) == 0 {
		return "folder"
	}
	name := strings.Join(words, "-")
	return strings.TrimLeft(name[max(0, len(name)-32):], "-")
}
