package checkout

import (
	"os"
	"path"
	"path/filepath"

	"turngate/checks/ecosystem"
	"turngate/checks/fspath"
)

// ConfigName is the name of the file that holds a project's checks.
const ConfigName = "checks.toml"

// ConfigPath is the checkout's own checks.toml, unless only the main checkout has one. It may not exist.
func (c Checkout) ConfigPath() string {
	own := filepath.Join(c.Top, ConfigName)
	if !c.Linked() || fspath.Lexists(own) {
		return own
	}
	if inherited := filepath.Join(c.Main().Top, ConfigName); fspath.Lexists(inherited) {
		return inherited
	}
	return own
}

// PassedOver lists the checks.toml files in dir and in the folders between it and the top, none of which
// turngate reads. They are slash paths from the top, the nearest first. dir is absolute, or relative to the top.
// A fixture's, a dependency's and a nested checkout's are left out: they were never meant for this project.
func PassedOver(c Checkout, dir string) []string {
	rel, inside := Within(c.Top, resolveFrom(c.Top, dir))
	if !inside {
		return nil
	}
	var files []string
	for ; rel != "."; rel = path.Dir(rel) {
		if ecosystem.InFixtures(rel) || ecosystem.InDependencies(rel) {
			continue
		}
		if file := path.Join(rel, ConfigName); c.passesOver(filepath.Join(c.Top, file)) {
			files = append(files, file)
		}
	}
	return files
}

// passesOver says whether a file is this checkout's, and is not what the checks.toml in force links to.
func (c Checkout) passesOver(file string) bool {
	info, err := os.Stat(file)
	if err != nil || info.IsDir() {
		return false
	}
	if inForce, err := os.Stat(c.ConfigPath()); err == nil && os.SameFile(info, inForce) {
		return false
	}
	holder, held := innermost(filepath.Dir(file), At)
	return !held || len(holder.Top) <= len(c.Top)
}
