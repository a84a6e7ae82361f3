// Package detect reads a project's files and proposes its first checks.toml. It runs nothing.
package detect

import (
	"cmp"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"turngate/checks/ecosystem"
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

	role      role
	toolchain ecosystem.Toolchain
	tool      string // tells two checks of one toolchain and role apart
	comment   string

	// These are the keys of the same names.
	dir                   string
	env                   []variable
	glob, exclude, inputs []string
	failOnOutput          bool
	exclusive             bool

	slow bool // it gets the timeout of a test
	// readOnly says that it cannot disturb whatever else is running.
	readOnly bool
	// uncachedBecause names the service that it depends on, if there is one.
	uncachedBecause string
	// doneBy lists the commands by which a project's own script is seen to do this check's work.
	doneBy []string

	// A check that was split off a script has the script's command as origin, and that of the check for the
	// script's other steps as rest.
	origin, rest string
	needsRest    bool
}

func (c Check) runsTests() bool { return c.role == roleTest || c.role == roleAll }

// A variable is one entry of a check's env.
type variable struct {
	name, value string
}

// These stand in for the toolchain of a check that may run any.
const (
	byMake   ecosystem.Toolchain = "make"
	byScript ecosystem.Toolchain = "script"
)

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
	p.detectEach(ecosystem.Go, detectGo)
	p.detectEach(ecosystem.Node, detectNode)
	p.detectEach(ecosystem.Python, detectPython)
	p.detectEach(ecosystem.Rust, detectRust)
	p.detectEach(ecosystem.Maven, detectMaven)
	p.detectEach(ecosystem.Gradle, detectGradle)
	detectMake(folder{project: p})
	detectScript(folder{project: p})
	p.confineChecks()
	p.findServices()
	p.findSetup()
	p.nameChecks()
	return p.Proposal
}

// detectEach looks at each folder that holds a project of the toolchain.
func (p *project) detectEach(toolchain ecosystem.Toolchain, detect func(folder)) {
	manifests := ecosystem.ProjectMarkers(toolchain)
	dirs := p.foldersWith(manifests)
	for i, dir := range dirs {
		if p.foldersChecked() >= maxFolders && dir != "" {
			p.note("%d more folders with a %s, from %s on, were not looked at; add their checks by hand",
				len(dirs)-i, manifests[0], dir)
			return
		}
		detect(folder{project: p, dir: dir})
	}
}

// A project is the files that are read, and the proposal so far.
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
		if slices.Contains(manifests, name) && !slices.ContainsFunc(strings.Split(dir, "/"), isPassedOver) {
			dirs = append(dirs, strings.TrimSuffix(dir, "/"))
		}
	}
	slices.Sort(dirs)
	return slices.Compact(dirs)
}

// isPassedOver says whether the projects in a folder of this name get no checks.
func isPassedOver(name string) bool {
	// A check's dir cannot name a folder with a backslash, which it reads as a slash.
	return ecosystem.HoldsNoOwnProject(name) || strings.Contains(name, `\`)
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
		case ecosystem.IsFilledByTools(entry.Name()):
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
				return commands.run(c.doneBy...) && !commands.run("cd", "-C", "--prefix")
			}
			return commands.run(c.doneBy...) && commands.run(c.dir, "./"+c.dir, c.dir+"/")
		})
		if covered {
			inputs = append(inputs, c.inputs...)
		}
		return covered
	})
	return inputs
}

// nameChecks gives each check a name of its own. It uses the role alone where that is enough.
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
			tool := cmp.Or(c.tool, string(c.toolchain))
			name = strings.TrimSuffix(name, string(c.role)) + tool + "-" + string(c.role)
		}
		unique := name
		for n := 2; taken[unique]; n++ {
			unique = fmt.Sprintf("%s-%d", name, n)
		}
		p.Checks[i].Name, taken[unique] = unique, true
	}
}

// slug is a folder's path as part of a check's name.
func slug(dir string) string {
	isSeparator := func(r rune) bool { return (r < 'a' || r > 'z') && (r < '0' || r > '9') }
	words := strings.FieldsFunc(strings.ToLower(dir), isSeparator)
	if len(words) == 0 {
		return "folder"
	}
	name := strings.Join(words, "-")
	return strings.TrimLeft(name[max(0, len(name)-32):], "-")
}
