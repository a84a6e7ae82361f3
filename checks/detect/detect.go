// Package detect reads a project's files and proposes its first checks.toml. It runs nothing.
package detect

import (
	"cmp"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"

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
	tool      string // tells two checks of one role apart, where the toolchain does not
	source    string // where the command came from, worded to follow "From"
	found     string // the same, as an entry of the proposal's Found
	isOwn     bool   // though among a language's defaults, it has the project's flags
	comment   string

	trace  trace
	duties []duty

	// These are the keys of the same names.
	dir                   string
	env                   []variable
	glob, exclude, inputs []string
	failOnOutput          bool
	exclusive, advisory   bool

	slow bool // it gets the timeout of a test
	// readOnly says that it cannot disturb whatever else is running.
	readOnly bool
	// service says why it depends on more than files, if it does. Such a check is not cached, and stays off Stop.
	service string

	// A check that was split off a script has, as rest, the command of the check for the script's other steps.
	wasSplit   bool
	rest       string
	needsRest  bool
	needsBuild bool // it waits for the check that builds its folder
}

func (c Check) runsTests() bool { return c.role == roleTest || c.role == roleAll }

// A variable is one entry of a check's env.
type variable struct {
	name, value string
}

// anyToolchain is that of a task runner or a tool which belongs to no language.
const anyToolchain ecosystem.Toolchain = ""

// A role is what a check is for, and its name where there is no other of the kind.
type role string

const (
	roleBuild  role = "build"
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
	p.readCI()
	p.detectFolders()
	p.finishChecks()
	p.noteRefusals()
	p.noteCI()
	p.noteUnread()
	p.confineChecks()
	p.activateEnvironments()
	p.findSetup()
	p.nameChecks()
	for _, c := range p.Checks {
		if !slices.Contains(p.Found, c.found) {
			p.Found = append(p.Found, c.found)
		}
		if c.service != "" {
			p.note("%s does not run at Stop: %s", c.Name, c.service)
		}
	}
	return p.Proposal
}

// detectFolders looks at the top, and at each folder that holds a project or in which CI runs something.
func (p *project) detectFolders() {
	dirs := append(slices.Collect(maps.Keys(p.markers)), "")
	for _, call := range p.ci.calls {
		if !slices.ContainsFunc(strings.Split(call.dir, "/"), isPassedOver) {
			dirs = append(dirs, call.dir)
		}
	}
	dirs = slices.Compact(slices.Sorted(slices.Values(dirs)))
	for i, dir := range dirs {
		if p.foldersChecked() >= maxFolders {
			p.note("%d more folders, from %s on, were not looked at; add their checks by hand", len(dirs)-i, dir)
			break
		}
		folder{project: p, dir: dir}.detectChecks()
	}
	roles := []role{roleBuild, roleTest, roleTypes, roleVet, roleLint, roleFormat, roleAll}
	slices.SortStableFunc(p.Checks, func(a, b Check) int {
		return cmp.Or(cmp.Compare(a.dir, b.dir), slices.Index(roles, a.role)-slices.Index(roles, b.role))
	})
}

// otherProjects lists the files of the build tools and hook managers that init does not read.
var otherProjects = []string{
	"build.zig", "meson.build", "configure.ac", "pubspec.yaml", "build.sbt", "stack.yaml", "cabal.project",
	"dune-project", "gleam.toml", "rebar.config", "project.clj", "deps.edn", "Project.toml", "Makefile.PL",
	"Makefile.toml", "magefile.go", "Earthfile", "pants.toml", "BUCK", "moon.yml", "lefthook.yml",
}

func (p *project) noteUnread() {
	top := folder{project: p}
	isAbsent := func(name string) bool { return !top.has(name) }
	p.noteList("seen, and not understood", slices.DeleteFunc(slices.Concat(otherProjects, otherCI), isAbsent))
	p.noteList("not valid, so passed over", p.unreadable)
}

// A project is the files that are read, and the proposal so far.
type project struct {
	Proposal
	top    fs.FS
	files  []string // sorted
	places []string // the folders that hold nested worktrees, or are likely to

	markers   map[string][]string // the names of the project files in each folder
	taskFiles map[string]taskFile // those read so far
	listings  map[string][]string // what list has found so far
	ci        ci

	packageManifests func() string // the text of every package.json

	// These become notes.
	leftOut             []refusal
	notInCI, unreadable []string
}

func newProject(top fs.FS, files []string) *project {
	p := &project{
		top: top, files: slices.Compact(slices.Sorted(slices.Values(files))),
		markers: map[string][]string{}, taskFiles: map[string]taskFile{}, listings: map[string][]string{},
	}
	p.packageManifests = sync.OnceValue(func() string {
		top := folder{project: p}
		return top.read(top.list("package.json")...)
	})
	var patterns []string
	for _, l := range languages() {
		patterns = append(patterns, ecosystem.ProjectMarkers(l.toolchain)...)
	}
	for _, file := range p.files {
		dir, name := path.Split(file)
		isMarker := slices.ContainsFunc(patterns, func(pattern string) bool { return matches(pattern, name) })
		if isMarker && !slices.ContainsFunc(strings.Split(dir, "/"), isPassedOver) {
			dir = strings.TrimSuffix(dir, "/")
			p.markers[dir] = append(p.markers[dir], name)
		}
	}
	return p
}

// noteList makes one note of several things, if there are any.
func (p *project) noteList(lead string, items []string) {
	const maxItems = 8
	var unique []string
	for _, item := range items {
		if !slices.Contains(unique, item) {
			unique = append(unique, item)
		}
	}
	if len(unique) > maxItems {
		unique = append(unique[:maxItems], fmt.Sprintf("and %d more", len(unique)-maxItems))
	}
	if len(unique) > 0 {
		p.note("%s: %s", lead, strings.Join(unique, ", "))
	}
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
