package cache

import (
	"os"
	"path"
	"path/filepath"
	"strings"

	"turngate/checks"
	"turngate/checks/checkout"
	"turngate/checks/ecosystem"
	"turngate/runner/tree"
)

// outside is what a check reads that neither a scan nor the stamps of ignored files reach: programs, the
// toolchain's settings, dependencies that are installed elsewhere, and files that the command names.
type outside struct {
	roots       []tree.Root
	paths       map[string]bool // the roots', and those of named files that do not exist now
	missing     []string        // those files
	mentionsGit bool
	variables   []string // as in mentions
}

// IsOutside says whether a path in a journal lies under a root, and so is no ignored file of the checkout.
func IsOutside(name string) bool { return filepath.IsAbs(filepath.FromSlash(name)) }

func (o outside) holds(name string) bool {
	for name = path.Clean(name); name != path.Dir(name); name = path.Dir(name) {
		if o.paths[name] {
			return true
		}
	}
	return false
}

func (o *outside) add(root tree.Root) {
	root.Path = filepath.ToSlash(filepath.Clean(root.Path))
	o.roots = append(o.roots, root)
	o.paths[root.Path] = true
}

func (p *Project) outsideOf(check checks.Check) outside {
	env, dir := p.Environment(check), filepath.Join(p.Home.Top, check.Dir)
	mentioned := readMentions(p.Home.Top, check, env)
	o := outside{paths: map[string]bool{}, mentionsGit: mentioned.git, variables: mentioned.variables}
	toolchain, _ := p.toolchains.get(check.Dir+"\x00"+strings.Join(check.Env, "\x00"), func() ([]tree.Root, error) {
		return toolchainRoots(p.Home.Top, dir, env), nil
	})
	for _, root := range toolchain {
		o.add(root)
	}
	for file := range mentioned.paths {
		o.addNamed(p.Home.Top, file)
	}
	for _, folder := range mentioned.folders {
		_, inside := checkout.Within(p.Home.Top, folder)
		if _, holdsTop := checkout.Within(folder, p.Home.Top); !inside && !holdsTop {
			o.add(tree.Root{Path: folder, Depth: tree.Entries})
		}
	}
	return o
}

// addNamed adds a path that the check names, unless it is in the checkout and counts there anyway.
func (o *outside) addNamed(top, file string) {
	name, inside := checkout.Within(top, file)
	isLitter := ecosystem.IsLitter(name, false) || ecosystem.InLitter(path.Dir(name))
	if inside && !isLitter {
		return
	}
	info, err := os.Stat(file)
	switch {
	case err != nil:
		o.paths[filepath.ToSlash(file)] = true
		o.missing = append(o.missing, file)
	case info.Mode().IsRegular():
		o.add(tree.Root{Path: file})
	case info.IsDir() && isNeighbour(top, file):
		o.add(tree.Root{Path: file, Depth: tree.Everything})
	}
}

// isNeighbour says whether a folder lies beside the checkout, as ../shared does. A command that names one
// further away, such as /tmp, seldom reads all that is in it.
func isNeighbour(top, dir string) bool {
	parent := filepath.Dir(top)
	_, near := checkout.Within(parent, dir)
	_, holdsTop := checkout.Within(dir, top)
	_, inTop := checkout.Within(top, dir)
	return near && !holdsTop && !inTop && parent != filepath.Dir(parent)
}
