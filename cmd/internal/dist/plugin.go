package dist

import (
	"os"
	"path/filepath"

	"turngate/cmd/internal/clients"
)

// MarketplaceFolder holds the plugins, and is what "claude plugin marketplace add" takes.
const MarketplaceFolder = "claude-plugins"

type author struct {
	Name string `json:"name"`
}

// A plugin is the content of a plugin's manifest, and with a Source its entry in the marketplace.
type plugin struct {
	Name        string `json:"name"`
	Version     string `json:"version"`
	Description string `json:"description"`
	Author      author `json:"author"`
	Source      string `json:"source,omitempty"`
}

type marketplace struct {
	Name        string   `json:"name"`
	Description string   `json:"description"`
	Owner       author   `json:"owner"`
	Plugins     []plugin `json:"plugins"`
}

// writePlugins makes one for each platform, as a script that chose among binaries would double a guard call's time.
func (r Release) writePlugins(dir string) error {
	dir = filepath.Join(dir, MarketplaceFolder)
	project := author{Name: clients.Marker}
	market := marketplace{Name: clients.Marker, Description: description, Owner: project}
	for _, build := range r.Builds {
		hooks, err := clients.PluginHooks(build.Platform.Binary(), build.OS == "windows")
		if err != nil {
			return err
		}
		p := plugin{Name: build.Package(), Version: r.SemanticVersion(), Description: build.description(), Author: project}
		files := append(build.files(),
			jsonFile(clients.PluginManifest, p),
			file{path: "README.md", data: readme, mode: 0o644},
			file{path: clients.PluginHooksFile, data: []byte(hooks), mode: 0o644})
		if err := writeFiles(filepath.Join(dir, p.Name), files...); err != nil {
			return err
		}
		p.Source = "./" + p.Name
		market.Plugins = append(market.Plugins, p)
	}
	return writeFiles(dir, jsonFile(".claude-plugin/marketplace.json", market))
}

func writeFiles(dir string, files ...file) error {
	for _, f := range files {
		path := filepath.Join(dir, f.path)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			return err
		}
		if err := os.WriteFile(path, f.data, f.mode); err != nil {
			return err
		}
	}
	return nil
}
