package worktree

import (
	"encoding/json"
	"maps"
	"path/filepath"
	"strings"
)

const packageManifest = "package.json"

// A nodePackage is a package.json.
type nodePackage struct {
	Scripts         map[string]string
	Dependencies    map[string]string
	DevDependencies map[string]string
	Workspaces      json.RawMessage // a list of patterns, or an object that has one
}

// readPackage gives what can be read of a folder's package.json, which may be nothing.
func readPackage(dir string) nodePackage {
	var manifest nodePackage
	_ = json.Unmarshal([]byte(readText(filepath.Join(dir, packageManifest))), &manifest)
	return manifest
}

// declared gives the version of each package that a full install has.
func (n nodePackage) declared() map[string]string {
	all := map[string]string{}
	maps.Copy(all, n.DevDependencies)
	maps.Copy(all, n.Dependencies)
	return all
}

func (n nodePackage) workspacePatterns() []string {
	var yarn struct{ Packages []string }
	if json.Unmarshal(n.Workspaces, &yarn.Packages) != nil {
		_ = json.Unmarshal(n.Workspaces, &yarn)
	}
	return yarn.Packages
}

// pnpmPatterns reads the list under "packages" in a pnpm-workspace.yaml, in block or in flow style.
func pnpmPatterns(text string) []string {
	var patterns []string
	_, list, _ := strings.Cut("\n"+text, "\npackages:")
	for i, line := range strings.Split(list, "\n") {
		line, _, _ = strings.Cut(line, "#")
		startsKey := i > 0 && strings.Contains(line, ":")
		if startsKey {
			break
		}
		for item := range strings.SplitSeq(strings.TrimLeft(line, " \t-"), ",") {
			if pattern := strings.Trim(item, " \t\r[]'\""); pattern != "" {
				patterns = append(patterns, pattern)
			}
		}
	}
	return patterns
}

// workspaceMembers lists the packages of the workspace whose root is dir. "**" is followed two folders deep.
func workspaceMembers(dir string) []string {
	patterns := readPackage(dir).workspacePatterns()
	patterns = append(patterns, pnpmPatterns(readText(filepath.Join(dir, "pnpm-workspace.yaml")))...)
	var members []string
	for _, pattern := range patterns {
		for _, form := range appendNew(nil, pattern, strings.Replace(pattern, "**", "*/*", 1)) {
			for _, manifest := range matches(dir, form+"/"+packageManifest) {
				if !strings.Contains(strings.TrimPrefix(manifest, dir), nodeModules) {
					members = append(members, filepath.Dir(manifest))
				}
			}
		}
	}
	return members
}
