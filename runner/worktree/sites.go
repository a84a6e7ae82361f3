package worktree

import (
	"cmp"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"turngate/checks/ecosystem"
	"turngate/checks/fspath"
	"turngate/runner/cache"
)

// An Install is an editable install that leads to another checkout.
type Install struct {
	Hook string  // the file in site-packages that says so
	Root Foreign // the folder that it imports from, as an entry of PYTHONPATH would
	// Package is the dotted name that a finder maps. It is empty for a .pth file, which offers all of Root.
	Package string
	// Fixed says that PYTHONPATH cannot correct it: the finder goes first, or the package's folder has another name.
	Fixed bool
}

// Installs lists the editable installs in some site-packages folders that lead to another checkout.
func (p Place) Installs(sites []string) []Install {
	var found []Install
	for _, site := range sites {
		for _, entry := range readFolder(site) {
			hook := filepath.Join(site, entry.Name())
			switch {
			case entry.IsDir():
			case strings.HasSuffix(hook, ".pth"):
				found = append(found, p.pathInstalls(hook)...)
			case strings.HasPrefix(entry.Name(), "_") && strings.HasSuffix(hook, ".py"):
				found = append(found, p.finderInstalls(hook)...)
			}
		}
	}
	return found
}

func (p Place) pathInstalls(hook string) []Install {
	var found []Install
	for line := range strings.Lines(readText(hook)) {
		line = strings.TrimSpace(line)
		if line == "" || line[0] == '#' || strings.HasPrefix(line, "import ") {
			continue
		}
		root, away := p.foreign(fspath.From(fspath.Resolve(filepath.Dir(hook)), line))
		if away && !root.isInstalled() {
			found = append(found, Install{Hook: hook, Root: root})
		}
	}
	return found
}

func (p Place) finderInstalls(hook string) []Install {
	text := readText(hook)
	if !p.mayBeNamedIn(text) {
		return nil
	}
	// A name and its path in a finder, as setuptools and editables write them.
	mapping := regexp.MustCompile(`['"]([\pL\d_.-]+)['"]\s*[:,]\s*\[?(?:'([^'\n]+)'|"([^"\n]+)")`)
	var found []Install
	for _, match := range mapping.FindAllStringSubmatch(text, -1) {
		name := match[1]
		code, away := p.foreign(strings.ReplaceAll(cmp.Or(match[2], match[3]), `\\`, `\`))
		if !away || code.isInstalled() {
			continue
		}
		module := "/" + strings.TrimSuffix(strings.TrimSuffix(code.Rel, ".py"), "/__init__")
		root, regular := strings.CutSuffix(module, "/"+strings.ReplaceAll(name, ".", "/"))
		found = append(found, Install{
			Hook:    hook,
			Root:    Foreign{Top: code.Top, Rel: path.Clean("." + root)},
			Package: name,
			Fixed:   !regular || strings.Contains(text, "meta_path.insert"),
		})
	}
	return found
}

// SitePackages lists the package folders of the Python environment with a prefix.
func SitePackages(prefix string) []string {
	return slices.Concat(matches(prefix, "lib/py*/*-packages"), matches(prefix, "Lib/site-packages"))
}

func virtualEnvNames() []string { return []string{".venv", "venv", "env"} }

// sites lists the package folders of every Python that the check may start. It asks no program,
// so it lists too many rather than too few: the correction does no harm where it is not needed.
func (c command) sites() []string {
	var prefixes []string
	for _, name := range []string{"VIRTUAL_ENV", "UV_PROJECT_ENVIRONMENT", "CONDA_PREFIX"} {
		if value := c.getenv(name); value != "" {
			prefixes = appendNew(prefixes, fspath.From(c.here.Top, value))
		}
	}
	for _, dir := range c.workFolders() {
		for _, name := range virtualEnvNames() {
			prefixes = appendNew(prefixes, filepath.Join(dir, name))
		}
	}
	start := c.own(c.check.Dir)
	interpreters := []call{{program: "python3", dir: start}, {program: "python", dir: start}}
	for _, each := range slices.Concat(c.calls, interpreters) {
		if loads, _ := loadedBy(each.program); loads&python != 0 && each.program != "" {
			prefixes = appendNew(prefixes, c.prefixesOf(cache.LookPath(each.program, each.dir, c.env))...)
		}
	}
	var sites []string
	for _, prefix := range prefixes {
		sites = appendNew(sites, SitePackages(prefix)...)
	}
	return sites
}

// prefixesOf lists the Python environments that a program may belong to.
func (c command) prefixesOf(program string) []string {
	if program == "" {
		return nil
	}
	prefix := filepath.Dir(filepath.Dir(program))
	if ecosystem.IsVirtualEnv(prefix) {
		return []string{prefix}
	}
	home := c.getenv("HOME")
	prefixes := []string{
		prefix,
		filepath.Join(prefix, "local"), // where Debian's pip installs
		filepath.Dir(filepath.Dir(fspath.Resolve(program))),
		cmp.Or(c.getenv("PYTHONUSERBASE"), filepath.Join(home, ".local")),
	}
	if filepath.Base(filepath.Dir(program)) == "shims" {
		prefixes = slices.Concat(prefixes, matches(prefix, "versions/*"), matches(prefix, "installs/python/*"))
	}
	return append(prefixes, matches(home, "Library/Python/*")...)
}
