package packaged

import (
	"os"
	"path/filepath"
	"slices"

	"turngate/checks/checkout"
	"turngate/checks/fspath"
	"turngate/cmd/internal/clients"
	"turngate/hookio"
)

// A source says where to find the package, whichever version is installed. Copies outlive releases, so a field
// keeps its JSON name and its meaning.
type source struct {
	// Projects are folders with a node_modules. The first that has the package counts.
	Projects []string `json:"projects,omitempty"`
	// Plugin is the plugin's name, as NAME@MARKETPLACE.
	Plugin string `json:"plugin,omitempty"`
}

// sourceOf works out how to find the package in a folder again.
func sourceOf(own folder, root checkout.Checkout) source {
	if fspath.Exists(own.file(clients.PluginManifest)) {
		plugin, _ := clients.Of(hookio.Claude).EnabledPlugin(root)
		return source{Plugin: plugin.ID}
	}
	// In a pnpm workspace the files are at the top, and only the project that depends on them has a link.
	workingDir, _ := os.Getwd() // without one, the other folders remain
	for _, project := range slices.Concat(fspath.Upwards(workingDir), fspath.Upwards(string(own))) {
		if found, ok := inProject(project); ok && found.sum() == own.sum() {
			return source{Projects: withMainCheckout(project, root)}
		}
	}
	return source{}
}

// withMainCheckout adds the same project in the main checkout, for when a worktree has been removed.
func withMainCheckout(project string, root checkout.Checkout) []string {
	project = fspath.Resolve(project)
	rel, inside := checkout.Within(root.Top, project)
	if !inside || !root.Linked() {
		return []string{project}
	}
	return []string{project, filepath.Join(root.Main().Top, rel)}
}

// find returns the package as it is installed now.
func (s source) find() (folder, bool) {
	for _, project := range s.Projects {
		if found, ok := inProject(project); ok {
			return found, true
		}
	}
	if s.Plugin == "" {
		return "", false
	}
	found := folder(clients.PluginFolder(s.Plugin))
	return found, found != "" && found.sum() != ""
}

// inProject finds the platform's package as Node.js would, starting from the project's own dependency.
func inProject(project string) (folder, bool) {
	dependency, err := filepath.EvalSymlinks(filepath.Join(project, "node_modules", clients.Marker))
	if err != nil {
		return "", false
	}
	for _, dir := range fspath.Upwards(dependency) {
		if found := folder(filepath.Join(dir, "node_modules", Here().Package())); found.sum() != "" {
			return found, true
		}
	}
	return "", false
}
