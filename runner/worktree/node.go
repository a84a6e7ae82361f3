package worktree

import (
	"context"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"turngate/checks/checkout"
	"turngate/checks/ecosystem"
	"turngate/checks/fspath"
)

const (
	nodeModules = "node_modules"
	// pnpm's launchers put this folder of node_modules on NODE_PATH.
	pnpmHoisted = ".pnpm/node_modules"
)

// A foreignPackage is an entry of a node_modules folder that leads to another checkout's code.
type foreignPackage struct {
	name    string
	modules string // the folder that has it
	code    Foreign
}

// nodeRoute finds a package that the check would take from another checkout. No variable corrects that:
// Node looks in the folders above before NODE_PATH, and test runners and compilers resolve names themselves.
func (c command) nodeRoute(ctx context.Context) string {
	packages := c.foreignPackages()
	if i := slices.IndexFunc(packages, c.standsIn); i >= 0 {
		return c.describePackage(packages[i])
	}
	// The rest may belong to another branch, and installing would not hide them. They count only if they are used.
	for _, each := range packages {
		if c.imports(ctx, each) {
			return c.describePackage(each)
		}
	}
	return ""
}

// foreignPackages searches the node_modules folders here, and those that a name would fall through to.
func (c command) foreignPackages() []foreignPackage {
	if c.loads&node == 0 {
		return nil
	}
	var found []foreignPackage
	folders, parts := c.workFolders(), []string{""}
	switch {
	case !c.user.Linked():
		// Nothing is borrowed for the main checkout. It is led astray only by an install through a link to its top.
	case isWholeInstall(c.own(nodeModules)):
		for _, dir := range c.projectFolders() {
			if fspath.IsLink(filepath.Join(dir, nodeModules)) {
				folders = appendNew(folders, dir)
			}
		}
	default:
		folders, parts = c.projectFolders(), []string{"", pnpmHoisted}
		for _, dir := range folders {
			found = append(found, c.foreignCopies(dir)...)
		}
	}
	for i, dir := range folders {
		folders[i] = filepath.Join(dir, nodeModules)
	}
	for _, modules := range appendNew(folders, c.outerModules()...) {
		for _, part := range parts {
			found = append(found, c.foreignPackagesIn(modules, part)...)
		}
	}
	// The copy reports a link to the user's own checkout itself, and only where there is unstaged work.
	return slices.DeleteFunc(found, func(each foreignPackage) bool { return each.code.Top == c.user.Top })
}

// isWholeInstall knows a folder that a package manager has filled and left its record in. Such a worktree is the
// usual one, and is spared a search of every member's packages.
func isWholeInstall(modules string) bool {
	records := []string{".package-lock.json", ".modules.yaml", ".yarn-integrity", ".yarn-state.yml"}
	return !fspath.IsLink(modules) && slices.ContainsFunc(records, func(name string) bool {
		info, err := os.Lstat(filepath.Join(modules, name))
		return err == nil && info.Mode().IsRegular()
	})
}

// outerModules lists the node_modules folders above this place, and those of other checkouts that variables name.
func (c command) outerModules() []string {
	var folders []string
	for _, dir := range fspath.Upwards(c.here.Top)[1:] {
		folders = append(folders, filepath.Join(dir, nodeModules))
	}
	for _, dir := range filepath.SplitList(c.getenv("NODE_PATH") + listSeparator + c.getenv("PATH")) {
		dir = strings.TrimSuffix(dir, string(filepath.Separator)+".bin")
		if filepath.Base(dir) != nodeModules {
			continue
		}
		if _, away := c.foreign(dir); away {
			folders = append(folders, dir)
		}
	}
	return folders
}

// foreignCopies finds the "file:" folders of a package.json that another checkout has installed.
// Some package managers copy them, so that no link gives them away.
func (c command) foreignCopies(dir string) []foreignPackage {
	var found []foreignPackage
	declared := readPackage(dir).declared()
	for _, name := range slices.Sorted(maps.Keys(declared)) {
		folder, isLocal := strings.CutPrefix(declared[name], "file:")
		rel, inside := checkout.Within(c.here.Top, fspath.From(dir, folder))
		if !isLocal || !inside || !fspath.Exists(filepath.Join(c.own(rel), packageManifest)) {
			continue
		}
		installed := nearest(dir, filepath.Join(nodeModules, name))
		if copied, away := c.leadsAway(installed); away {
			modules := filepath.Clean(strings.TrimSuffix(installed, filepath.FromSlash(name)))
			code := Foreign{Top: copied.Top, Rel: rel}
			found = append(found, foreignPackage{name: name, modules: modules, code: code})
		}
	}
	return found
}

func (c command) foreignPackagesIn(modules, part string) []foreignPackage {
	dir := fspath.Under(modules, part)
	if !fspath.Exists(dir) {
		return nil
	}
	_, isOwn := checkout.Within(c.here.Top, modules)
	var found []foreignPackage
	for _, name := range c.linksOut(fspath.Resolve(dir), "") {
		hidden := !isOwn && fspath.Exists(filepath.Join(c.own(nodeModules), part, name))
		if hidden {
			continue
		}
		code, away := c.leadsAway(filepath.Join(dir, name))
		if away && !code.isInstalled() {
			found = append(found, foreignPackage{name: name, modules: modules, code: code})
		}
	}
	return found
}

// linksOut names the packages in a folder that are links, but for those that plainly stay here or in a store.
func (p Place) linksOut(dir, scope string) []string {
	var found []string
	for _, entry := range readFolder(dir) {
		name := entry.Name()
		linked := entry.Type()&(fs.ModeSymlink|fs.ModeIrregular) != 0 // a junction is irregular
		switch {
		case name[0] == '@' && scope == "" && linked:
			found = append(found, p.linksOut(fspath.Resolve(filepath.Join(dir, name)), name+"/")...)
		case name[0] == '@' && scope == "":
			found = append(found, p.linksOut(filepath.Join(dir, name), name+"/")...)
		case name[0] != '.' && linked && !p.staysNear(dir, name):
			found = append(found, scope+name)
		}
	}
	return found
}

// staysNear spares resolving each of the many links that pnpm makes.
func (p Place) staysNear(dir, link string) bool {
	target, _ := os.Readlink(filepath.Join(dir, link))
	if filepath.IsAbs(target) {
		return false
	}
	intoStore := strings.Contains(filepath.ToSlash(target), "/"+nodeModules+"/")
	return intoStore || p.holder(filepath.Join(dir, target)).Top == p.here.Top
}

// standsIn says that the other checkout's package is found in place of the one that is here.
func (c command) standsIn(found foreignPackage) bool {
	_, isOwn := checkout.Within(c.here.Top, found.modules)
	own := c.own(found.code.Rel)
	if isOwn || !hasPackages(c.own(nodeModules)) {
		return fspath.Exists(own)
	}
	// A whole install links every member at the top, unless it is pnpm's.
	return slices.Contains(workspaceMembers(c.here.Top), own) && !fspath.Exists(c.own(nodeModules+"/.pnpm"))
}

// hasPackages overlooks the caches that tools leave in node_modules.
func hasPackages(modules string) bool {
	return slices.ContainsFunc(readFolder(modules), func(entry os.DirEntry) bool {
		return !ecosystem.IsLitter(entry.Name(), entry.IsDir())
	})
}

// imports says whether a file here names the package and has no nearer one of that name.
func (c command) imports(ctx context.Context, found foreignPackage) bool {
	quoted := `["']` + regexp.QuoteMeta(found.name) + `(/[^"']*)?["']`
	imported := `(from|import|require|require\.resolve|mock)[[:space:](]*` + quoted
	declared := quoted + `[[:space:]]*:[[:space:]]*"`
	extended := `"extends"[[:space:]:[]*` + quoted
	files, failed := c.grep(ctx, "-e", imported, "-e", declared, "-e", extended, "--",
		"*.js", "*.[cm]js", "*.ts", "*.[cm]ts", "*.[jt]sx", "*.vue", "*.svelte", "*.astro",
		"*package.json", "*tsconfig*.json")
	return failed || slices.ContainsFunc(files, func(file string) bool {
		dir := filepath.Dir(c.own(file))
		if filepath.Base(file) == packageManifest && readPackage(dir).declared()[found.name] == "" {
			return false // it has a script of that name
		}
		installed := nearest(dir, filepath.Join(nodeModules, found.name))
		_, away := c.leadsAway(installed)
		return away || installed == "" // a variable then supplies it
	})
}

func (c command) describePackage(found foreignPackage) string {
	problem := fmt.Sprintf("the package %s would be loaded from another checkout, %s", found.name, found.code.path())
	dir := filepath.Dir(found.modules)
	if _, isOwn := checkout.Within(c.here.Top, dir); !isOwn {
		dir = c.here.Top
	}
	install := c.installNode(dir)
	modules := filepath.Join(dir, nodeModules)
	switch {
	case fspath.Resolve(modules) != modules:
		return fmt.Sprintf("%s; remove the link %s %s, and %s", problem, nodeModules, c.inFolder(dir), install)
	case !fspath.Exists(c.own(found.code.Rel)):
		return fmt.Sprintf("%s, since it is not in this one; restore it, or stop importing it", problem)
	}
	return problem + "; " + install
}

// installNode words how to install the packages of a folder, by the nearest lock file.
func (p Place) installNode(dir string) string {
	const advice = "install the dependencies with `%s` %s"
	for _, root := range fspath.Upwards(dir) {
		if _, inside := checkout.Within(p.here.Top, root); !inside {
			break
		}
		if install := installerIn(root, node); install != "" {
			return fmt.Sprintf(advice, install, p.inFolder(root))
		}
	}
	return fmt.Sprintf(advice, "npm install", p.inFolder(dir))
}
