package cache

import (
	"os"
	"path"
	"path/filepath"
	"strings"

	"turngate/checks"
	"turngate/checks/checkout"
	"turngate/checks/ecosystem"
)

// A link leads a check with a glob to a folder of the project that the glob does not name.
// What a link leads to outside the project is in the journal instead.
type link struct {
	name, target string // relative to the top
	// isPackage says that it is a workspace package among the dependencies, of which every file may be imported.
	isPackage bool
}

// leadsTo says whether the check reads a file through the link, and only through it.
func (l link) leadsTo(check checks.Check, file string) bool {
	rest, behind := strings.CutPrefix(file, l.target+"/")
	if l.target == "." {
		rest, behind = file, true
	}
	return behind && !check.Covers(file) && (l.isPackage || check.Covers(l.name+"/"+rest))
}

// linksOf lists the links that a check with a glob follows.
func (p *Project) linksOf(check checks.Check) []link {
	var links []link
	all := p.Tree.FolderLinks()
	// A folder behind one link may hold another.
	for known := -1; known < len(links); {
		known = len(links)
		for i, name := range all {
			if l, ok := resolveLink(p.Checkout.Top, reachedAs(check, links, name), name); ok {
				links, all[i] = append(links, l), ""
			}
		}
	}
	// A check that is given files is taken to read them one by one.
	if !check.Run.TakesFiles() {
		links = append(links, p.workspaceLinks(check)...)
	}
	return links
}

// reachedAs gives the path by which a check comes to a link: its own, or one through another link.
// It gives "" if there is none.
func reachedAs(check checks.Check, followed []link, name string) string {
	if name == "" || mayCheckUnder(check, name) {
		return name
	}
	for _, l := range followed {
		if rest, behind := strings.CutPrefix(name, l.target+"/"); behind && mayCheckUnder(check, l.name+"/"+rest) {
			return l.name + "/" + rest
		}
	}
	return ""
}

// resolveLink is false unless the link at name leads to a place in the checkout.
func resolveLink(top, reachedAs, name string) (link, bool) {
	if reachedAs == "" {
		return link{}, false
	}
	resolved, err := filepath.EvalSymlinks(filepath.Join(top, name))
	target, inside := checkout.Within(top, resolved)
	return link{name: reachedAs, target: target}, err == nil && inside
}

// workspaceLinks lists the project's own packages that are installed where the check looks for dependencies.
// One in which the glob picks files is left out, as the glob then says which of them matter.
func (p *Project) workspaceLinks(check checks.Check) []link {
	var links []link
	for _, modules := range nodeModules(check) {
		for _, name := range linkedPackages(p.Home.Top, modules) {
			text, _ := os.Readlink(filepath.Join(p.Home.Top, name))
			if ecosystem.InDependencies(filepath.ToSlash(text)) {
				continue // pnpm's links into its store
			}
			l, ok := resolveLink(p.Home.Top, name, name)
			if ok && !ecosystem.InDependencies(l.target) && !mayCheckUnder(check, l.target) {
				l.isPackage = true
				links = append(links, l)
			}
		}
	}
	return links
}

// nodeModules lists the folders in which Node would look from the places that the glob names.
func nodeModules(check checks.Check) []string {
	var folders []string
	for _, root := range check.Glob.Roots() {
		if root == "" {
			return nil // the glob reaches into every package
		}
		for dir := root; ; dir = path.Dir(dir) {
			folders = append(folders, path.Join(dir, "node_modules"))
			if dir == path.Dir(dir) {
				break
			}
		}
	}
	return folders
}

func linkedPackages(top, dir string) []string {
	var names []string
	entries, _ := os.ReadDir(filepath.Join(top, dir))
	for _, entry := range entries {
		name := dir + "/" + entry.Name()
		if entry.Type()&(os.ModeSymlink|os.ModeIrregular) != 0 {
			names = append(names, name)
		} else if strings.HasPrefix(entry.Name(), "@") {
			names = append(names, linkedPackages(top, name)...)
		}
	}
	return names
}
