package commit

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"turngate/checks"
)

func project(t testing.TB, files map[string]string) string {
	top := t.TempDir()
	for name, text := range files {
		if err := os.MkdirAll(filepath.Dir(filepath.Join(top, name)), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(filepath.Join(top, name), []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	return top
}

func TestEntersContainer(t *testing.T) {
	top := project(t, map[string]string{
		"Makefile": "\ufeffDC ?= docker compose\r\ninclude more.mk\r\n\r\nall: e2e\r\n\r\n.PHONY: e2e\r\n" +
			"e2e:\r\n\t@$(DC) run web\r\nlint:\r\n\t# not docker run\r\n\tgo vet\r\nimage:\r\n\tdocker build .\r\n",
		"more.mk":  "deep:\n\t./bin/test\n",
		"bin/test": "#!/bin/sh\n${ENGINE:-podman} exec web true\n",
		"package.json": `{"scripts": {"test": "npm run in", "in": "docker exec web",
			"lint": "eslint", "pree2e": "sail up"}}`,
		"api/Makefile": "unit:\n\tkubectl exec api\n",
		"justfile":     "fmt:\n  gofmt\nsuite arg:\n  ddev exec x\n",
		"notes.md":     "docker run",
	})
	for command, want := range map[string]bool{
		"docker-compose run --rm web pytest": true, "/usr/bin/docker exec web true": true, "sh -c 'podman run x'": true,
		"make": true, "make e2e": true, "make deep": true, "make -C api unit": true, "cd api && make unit": true,
		"npm test": true, "pnpm run e2e": true, "just suite": true, "bin/test": true,
		"make lint": false, "make image": false, "npm run lint": false, "just fmt": false, "cat notes.md": false,
		"hadolint docker/Dockerfile": false,
	} {
		if got := entersContainer(checks.Check{Run: checks.Command(command)}, top); got != want {
			t.Errorf("%s: got %v", command, got)
		}
	}
}

func FuzzEntersContainer(f *testing.F) {
	f.Add("a: b\n\t$(MAKE) a\nb = c\n")
	f.Fuzz(func(t *testing.T, text string) {
		top := project(t, map[string]string{"Makefile": text, "package.json": text})
		if !entersContainer(checks.Check{Run: "make; npm test; docker run x"}, top) {
			t.Error("a file hid the command's own words")
		}
	})
}

func TestAsksForStagedFiles(t *testing.T) {
	for line, want := range map[string]bool{
		"/usr/bin/python3 /usr/bin/pre-commit run": true, "python -m pre_commit run -v turngate": true, "prek": true,
		"pre-commit run --all-files": false, "pre-commit run -va": false, "prek run --files a": false,
		"prek run --last-commit": false, "pre-commit try-repo .": false, "sh -c prek run": false,
		"bash": false, "": false,
	} {
		if got := asksForStagedFiles(strings.Fields(line)); got != want {
			t.Errorf("%q: got %v", line, got)
		}
	}
}
