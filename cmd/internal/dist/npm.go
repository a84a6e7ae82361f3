package dist

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	_ "embed"
	"errors"
	"os"
	"path/filepath"
	"time"

	"turngate/cmd/internal/clients"
)

//go:embed turngate.js
var nodeCommand []byte

//go:embed native.sh
var shellLauncher []byte

// A manifest is a package.json. It has no scripts, so that installing runs nothing.
type manifest struct {
	Name        string            `json:"name"`
	Version     string            `json:"version"`
	Description string            `json:"description"`
	Bin         map[string]string `json:"bin,omitempty"`
	// Optional has every platform's package, of which the package manager installs the one that fits.
	Optional map[string]string `json:"optionalDependencies,omitempty"`
	OS       []string          `json:"os,omitempty"`
	CPU      []string          `json:"cpu,omitempty"`
	// Unplugged keeps Yarn from leaving the binary in a zip file.
	Unplugged bool `json:"preferUnplugged,omitempty"`
}

func (r Release) writeNpm(dir string) error {
	const command = "bin/turngate.js"
	top := manifest{
		Name:        clients.Marker,
		Version:     r.SemanticVersion(),
		Description: description,
		Bin:         map[string]string{clients.Marker: command},
		Optional:    map[string]string{},
	}
	for _, build := range r.Builds {
		platform := manifest{
			Name:        build.Package(),
			Version:     top.Version,
			Description: build.description(),
			OS:          []string{build.NodeOS()},
			CPU:         []string{build.NodeArch()},
			Unplugged:   true,
		}
		if err := writeTarball(dir, platform, build.files()); err != nil {
			return err
		}
		top.Optional[platform.Name] = platform.Version
	}
	return writeTarball(dir, top, []file{
		{path: command, data: nodeCommand, mode: 0o755},
		{path: clients.NpmLauncher, data: shellLauncher, mode: 0o755},
		{path: "README.md", data: readme, mode: 0o644},
		schemaFile(),
	})
}

// writeTarball names and lays out a package as "npm pack" does. The same input gives the same bytes.
func writeTarball(dir string, m manifest, files []file) error {
	var packed bytes.Buffer
	zipped := gzip.NewWriter(&packed)
	archive := tar.NewWriter(zipped)
	for _, f := range append(files, jsonFile("package.json", m)) {
		header := tar.Header{
			Name:    "package/" + f.path,
			Mode:    int64(f.mode),
			Size:    int64(len(f.data)),
			ModTime: time.Date(2000, time.January, 1, 0, 0, 0, 0, time.UTC),
		}
		if err := archive.WriteHeader(&header); err != nil {
			return err
		}
		if _, err := archive.Write(f.data); err != nil {
			return err
		}
	}
	if err := errors.Join(archive.Close(), zipped.Close()); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(dir, m.Name+"-"+m.Version+".tgz"), packed.Bytes(), 0o644)
}
