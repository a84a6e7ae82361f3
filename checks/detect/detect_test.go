package detect

import (
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/rogpeppe/go-internal/txtar"

	"turngate/checks"
)

var update = flag.Bool("update", false, "rewrite the expected proposals")

// Each archive in testdata is a project. Its last file, "want", is the proposal without the fixed comments.
func TestProjects(t *testing.T) {
	archives, err := filepath.Glob("testdata/*.txtar")
	if err != nil || len(archives) == 0 {
		t.Fatalf("no projects: %v", err)
	}
	for _, file := range archives {
		t.Run(strings.TrimSuffix(filepath.Base(file), ".txtar"), func(t *testing.T) {
			archive, err := txtar.ParseFile(file)
			if err != nil {
				t.Fatal(err)
			}
			project, want := archive.Files[:len(archive.Files)-1], &archive.Files[len(archive.Files)-1]
			got := summary(t, project, func(text string) string { return text })
			if *update {
				want.Data = []byte(got)
				if err := os.WriteFile(file, txtar.Format(archive), 0o644); err != nil {
					t.Fatal(err)
				}
			}
			if got != string(want.Data) {
				t.Errorf("got:\n%s\nwant:\n%s", got, want.Data)
			}
			windows := func(text string) string { return "\uFEFF" + strings.ReplaceAll(text, "\n", "\r\n") }
			if other := summary(t, project, windows); other != got {
				t.Errorf("with a BOM and CRLF:\n%s", other)
			}
		})
	}
}

func summary(t *testing.T, files []txtar.File, save func(string) string) string {
	top := fstest.MapFS{}
	for _, file := range files {
		top[file.Name] = &fstest.MapFile{Data: []byte(save(string(file.Data)))}
	}
	proposal := Project(top, Walk(top))
	if _, err := checks.Parse("checks.toml", proposal.TOML()); err != nil {
		t.Fatalf("%v\n%s", err, proposal.TOML())
	}
	text := "found: " + strings.Join(proposal.Found, ", ") + "\n"
	for _, note := range proposal.Notes {
		text += "note: " + note + "\n"
	}
	for line := range strings.Lines(proposal.TOML()) {
		if line != "\n" && line[0] != '#' {
			text += line
		}
	}
	return text
}

func TestHazards(t *testing.T) {
	for want, scripts := range map[hazard][]string{
		harmless: {
			"go test ./...", "gofmt -l .", "black --check .", "cargo fmt --all -- --check", "ruff format --diff", "jest -w 2 -i",
			"jest --watchAll=false", `test -z "$(gofmt -l .)" || echo "run gofmt -w ."`, "# go fmt ./...", "pip install black",
			"go build ./cmd/turngate", "eslint --fix-dry-run .", "go mod tidy -diff",
		},
		rewrites: {
			"@gofmt -s -w .", "go fmt ./...", "uv run black src", ".venv/bin/ruff check --fix", "npx prettier@3 --write .", "jest -u",
			"go vet ./... && go mod tidy", "cargo fmt", "eslint . \\\n --fix", "go run golang.org/x/tools/cmd/goimports@latest -w .",
		},
		watches:  {"jest --watch", "tsc -w", "vitest watch", "nodemon -x mocha", "cargo watch -x test"},
		recurses: {"turngate run", "bin/turngate run --staged", "go run ./cmd/turngate run"},
	} {
		for _, script := range scripts {
			if got := splitCommands(script).hazard(); got != want {
				t.Errorf("%q: got %q, want %q", script, got, want)
			}
		}
	}
}

func TestManyFoldersGiveAShortFile(t *testing.T) {
	top := fstest.MapFS{}
	for i := range 500 {
		dir := strings.Repeat("m", 1+i%50) + "/" + strings.Repeat("n", 1+i/50)
		top[dir+"/go.mod"], top[dir+"/a.go"] = &fstest.MapFile{}, &fstest.MapFile{}
	}
	proposal := Project(top, Walk(top))
	if len(proposal.Checks) != 3*maxFolders || len(proposal.Notes) != 1 || !strings.HasPrefix(proposal.Notes[0], "488 more") {
		t.Errorf("%d checks, notes %q", len(proposal.Checks), proposal.Notes)
	}
}

// Whatever a manifest holds and whatever its folder is called, the proposal is a valid config.
func FuzzProject(f *testing.F) {
	f.Add("web", `{"scripts":{"test":"npm run test","lint":"eslint --fix {files}"},"dependencies":{"a":"file:../../[a"}}`)
	f.Add("a b/[c]", "test: $(X) test\n\t$(MAKE) test\nX = $(X)$(X)\nreplace a => ../../../x{\npath = '")
	f.Add("~", "0")
	f.Add(`\`, "0")
	f.Fuzz(func(t *testing.T, dir, text string) {
		top := fstest.MapFS{}
		for _, name := range []string{"go.mod", "a.go", "package.json", "tsconfig.json", "pyproject.toml", "test_a.py", "Cargo.toml", "Makefile", "check.sh"} {
			top[name] = &fstest.MapFile{Data: []byte(text)}
			if nested := dir + "/" + name; filepath.IsLocal(nested) && filepath.Clean(nested) == nested && len(dir) < 100 && !strings.Contains(dir, "\x00") {
				top[nested] = top[name]
			}
		}
		config := Project(top, Walk(top)).TOML()
		if _, err := checks.Parse("checks.toml", config); err != nil {
			t.Fatalf("%v\n%s", err, config)
		}
	})
}
