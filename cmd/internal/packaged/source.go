package packaged

import (
	"os"
	"path/filepath"
	"slices"

	"turngate/checks/checkout"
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
	if _, err := os.Stat(own.file(clients.PluginManifest)); err == nil {
		plugin, _ := clients.Of(hookio.Claude).EnabledPlugin(root)
		return source{Plugin: plugin.ID}
	}
	// In a pnpm workspace the files are at the top, and only the project that depends on them has a link.
	workingDir, _ := os.Getwd() // without one, the other folders remain
	for _, project := range slices.Concat(upFrom(workingDir), upFrom(string(own))) {
		if found, ok := inProject(project); ok && found.sum() == own.sum() {
			return source{Projects: withMainCheckout(project, root)}
		}
	}
	return source{}
}

// withMainCheckout adds the same project in the main checkout, for when a worktree has been removed.
func withMainCheckout(project string, root checkout.Checkout) []string {
	if resolved, err := filepath.EvalSymlinks(project); err == nil {
		project = resolved
	}
	rel, err := filepath.Rel(root.Top, project)
	if err != nil || !filepath.IsLocal(rel) || !root.Linked() {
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
	for _, dir := range upFrom(dependency) {
		if found := folder(filepath.Join(dir, "node_modules", Here().Package())); found.sum() != "" {
			return found, true
		}
	}
	return "", false
}

// upFrom lists a folder and all that hold it, the nearest first.
func upFrom(dir string) []string {
	dirs := []string{dir}
	for filepath.Dir(dir) != dir {
		dir = filepath.Dir(dir)
		dirs = append(dirs, dir)
	}
	return dirs
}
