// Package dist wraps built binaries as npm packages and as Claude Code plugins. It is no part of the product.
package dist

import (
	_ "embed"
	"encoding/json"
	"errors"
	"io/fs"
	"regexp"
	"strings"

	"turngate/checks"
	"turngate/cmd/internal/packaged"
)

const description = "Guards a coding agent's writes and verifies its work"

//go:embed package_readme.md
var readme []byte

// schemaFile is the JSON schema of checks.toml.
func schemaFile() file {
	return file{path: "checks.schema.json", data: checks.JSONSchema(), mode: 0o644}
}

// A Release is what gets packed.
type Release struct {
	Version string // as git describes it
	Builds  []Build
}

// A Build is one platform's binary.
type Build struct {
	packaged.Platform
	Binary []byte
}

// A file is one of a package's.
type file struct {
	path string // a slash path from the package's top
	data []byte
	mode fs.FileMode
}

// Write puts the npm tarballs, the schema and the folder of plugins in dir.
func (r Release) Write(dir string) error {
	return errors.Join(r.writeNpm(dir), r.writePlugins(dir), writeFiles(dir, schemaFile()))
}

// files are those that a platform's npm package and its plugin both have.
func (b Build) files() []file {
	return []file{
		{path: b.Platform.Binary(), data: b.Binary, mode: 0o755},
		{path: packaged.SumFile, data: []byte(packaged.Sum(b.Binary)), mode: 0o644},
	}
}

func (b Build) description() string { return description + " (" + b.OS + ", " + b.Arch + ")" }

func jsonFile[T any](path string, content T) file {
	data, _ := json.MarshalIndent(content, "", "  ") // plain fields cannot fail
	return file{path: path, data: append(data, '\n'), mode: 0o644}
}

// SemanticVersion is the version as npm and Claude Code take it. What is not a release's is a prerelease of 0.0.0.
func (r Release) SemanticVersion() string {
	const number, label = `(0|[1-9]\d*)`, `(0|[1-9]\d*|\d*[A-Za-z-][0-9A-Za-z-]*)`
	semantic := regexp.MustCompile(`^` + number + `\.` + number + `\.` + number + `(-` + label + `(\.` + label + `)*)?$`)
	if version := strings.TrimPrefix(r.Version, "v"); semantic.MatchString(version) {
		return version
	}
	plain := regexp.MustCompile(`[^0-9A-Za-z]+`).ReplaceAllString(r.Version, "-")
	return strings.TrimSuffix("0.0.0-dev-"+plain, "-")
}
