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
	// A folder with a .git file stands for a nested worktree.
	var listed, worktrees []string
	for _, file := range files {
		if dir, isWorktree := strings.CutSuffix(file.Name, "/.git"); isWorktree {
			worktrees = append(worktrees, dir)
		} else if strings.HasPrefix(file.Name, ".") {
			listed = append(listed, file.Name)
		}
	}
	for _, file := range Walk(top) {
		listed = append(listed, strings.TrimSuffix(file, ".git"))
	}
	proposal := Project(top, listed, worktrees...)
	config, err := checks.Parse("checks.toml", proposal.TOML())
	if err != nil {
		t.Fatalf("%v\n%s", err, proposal.TOML())
	}
	for _, check := range config.Checks {
		if !check.Glob.Empty() && !check.Run.TakesFiles() {
			t.Errorf("%s: its glob claims that %q reads nothing else", check.Name, check.Run)
		}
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
			"go test ./...", "gofmt -l .", "black --check .", "cargo fmt --all -- --check",
			"ruff format --diff", "jest -w 2 -i",
			"jest --watchAll=false", `test -z "$(gofmt -l .)" || echo "run gofmt -w ."`,
			"# go fmt ./...", "pip install black",
			"go build ./cmd/turngate", "eslint --fix-dry-run .", "go mod tidy -diff",
			"git diff --exit-code", "git stash list", "git clean -n", "docker compose down", "docker run --rm -v a:b c",
			"prisma migrate deploy", `! grep -r "DROP TABLE" src`, "git log --grep reset", "pytest tests/checkout",
		},
		discards: {
			"git checkout -- fixtures", "git -C web restore .", "git reset --hard", "git clean -fdx", "git stash -u",
			"eslint --fix . && git checkout .", "npx prisma migrate reset --force", "bin/rails db:drop db:create",
			"dropdb app", "docker compose -f a.yml down --remove-orphans -v", "docker-compose down --volumes",
			"docker volume rm data", "docker system prune -f", `psql -c "DROP DATABASE app"`, "redis-cli FLUSHALL",
			"prisma db push --force-reset", "python manage.py flush", `sh -c "git reset --hard"`,
		},
		rewrites: {
			"mix format", "dotnet format", "rubocop -A", "oxfmt -c config.json", "vendor/bin/pint",
			"@gofmt -s -w .", "go fmt ./...", "uv run black src", ".venv/bin/ruff check --fix",
			"npx prettier@3 --write .", "jest -u",
			"go vet ./... && go mod tidy", "cargo fmt", "eslint . \\\n --fix",
			"go run golang.org/x/tools/cmd/goimports@latest -w .",
		},
		releases: {"npm publish", "git commit -am x", "./mvnw -B deploy", "twine upload dist/*"},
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
	saysSo := len(proposal.Notes) == 1 && strings.HasPrefix(proposal.Notes[0], "488 more")
	if len(proposal.Checks) != 3*maxFolders || !saysSo {
		t.Errorf("%d checks, notes %q", len(proposal.Checks), proposal.Notes)
	}
}

// Whatever a manifest holds and whatever its folder is called, the proposal is a valid config.
func FuzzProject(f *testing.F) {
	f.Add("web",
		`{"scripts":{"test":"npm run test","lint":"eslint --fix {files}"},"dependencies":{"a":"file:../../[a"}}`)
	f.Add("a b/[c]", "test: $(X) test\n\t$(MAKE) test\nX = $(X)$(X)\nreplace a => ../../../x{\npath = '")
	f.Add("w", `{"scripts":{"test":"a && jest","lint":"x=1 prettier -c '**/*.{a,b}' >x && run-p t*"}}`)
	f.Add("w", "lint: a\n\tblack --check . && flake8\n[flake8]\nexclude = */a/*,!b")
	f.Add("~", "0")
	f.Add(`\`, "0")
	f.Fuzz(func(t *testing.T, dir, text string) {
		top := fstest.MapFS{}
		for _, name := range []string{
			"go.mod", "a.go", "package.json", "tsconfig.json", "pyproject.toml", "test_a.py", "Cargo.toml",
			"Makefile", "check.sh",
		} {
			top[name] = &fstest.MapFile{Data: []byte(text)}
			nested := dir + "/" + name
			isPlainPath := filepath.IsLocal(nested) && filepath.Clean(nested) == nested
			if isPlainPath && len(dir) < 100 && !strings.Contains(dir, "\x00") {
				top[nested] = top[name]
			}
		}
		config := Project(top, Walk(top)).TOML()
		if _, err := checks.Parse("checks.toml", config); err != nil {
			t.Fatalf("%v\n%s", err, config)
		}
	})
}

func proposalFor(files map[string]string) Proposal {
	top := fstest.MapFS{}
	var names []string
	for name, text := range files {
		top[name] = &fstest.MapFile{Data: []byte(text)}
		names = append(names, name)
	}
	return Project(top, names)
}

func TestSetup(t *testing.T) {
	for _, c := range []struct {
		files map[string]string
		want  string
	}{
		{map[string]string{"package-lock.json": ""}, "npm ci"},
		{map[string]string{"npm-shrinkwrap.json": ""}, "npm ci"},
		{map[string]string{"pnpm-lock.yaml": "", "package-lock.json": ""}, "pnpm install --frozen-lockfile"},
		{map[string]string{"yarn.lock": "# yarn lockfile v1"}, "yarn install --frozen-lockfile"},
		{map[string]string{"yarn.lock": "__metadata:"}, "yarn install --immutable"},
		{map[string]string{"yarn.lock": "", "package.json": `{"packageManager":"yarn@4.1.0"}`},
			"yarn install --immutable"},
		{map[string]string{"yarn.lock": "", "package-lock.json": "", "package.json": `{"packageManager":"npm@10"}`},
			"npm ci"},
		{map[string]string{"bun.lockb": ""}, "bun install --frozen-lockfile"},
		{map[string]string{"uv.lock": "", "poetry.lock": ""}, "uv sync --frozen"},
		{map[string]string{"poetry.lock": ""}, "poetry install"},
		{map[string]string{"poetry.lock": "", ".venv/pyvenv.cfg": ""},
			"POETRY_VIRTUALENVS_IN_PROJECT=1 poetry install"},
		{map[string]string{"pdm.lock": ""}, "pdm sync"},
		{map[string]string{"Pipfile.lock": ""}, "pipenv sync --dev"},
		{map[string]string{"my web/package-lock.json": ""}, "(cd 'my web' && npm ci)"},
		{map[string]string{"uv.lock": "", "bench/yarn.lock": ""}, "uv sync --frozen"},
		{
			map[string]string{"uv.lock": "", "web/package-lock.json": "", "Makefile": "test:\n\tcd web && npm test"},
			"uv sync --frozen && (cd web && npm ci)",
		},
		{map[string]string{"package.json": "{}", "examples/a/package-lock.json": ""}, ""},
		{map[string]string{"go.sum": "", "Cargo.lock": "", "requirements.txt": ""}, ""},
	} {
		if got := proposalFor(c.files).Setup; got != c.want {
			t.Errorf("%q: got %q, want %q", c.files, got, c.want)
		}
	}
}

func TestServices(t *testing.T) {
	const compose = "services:\n  db:\n    image: postgres:17\n"
	recipe := func(command string) string { return "test:\n\t" + command + "\nlint:\n\ttrue\n" }
	golang := func(module, name, text string) map[string]string {
		return map[string]string{"go.mod": "require " + module, "a.go": "", name: text}
	}
	django := func(settings string) map[string]string {
		return map[string]string{"requirements.txt": "Django\nruff", "manage.py": "", "a/tests.py": "",
			"a/settings.py": settings}
	}
	prisma := func(provider string) map[string]string {
		return map[string]string{
			"package.json":         `{"scripts":{"pretest":"prisma migrate deploy","test":"mocha","lint":"xo src"}}`,
			"prisma/schema.prisma": `provider = "` + provider + `"`,
		}
	}
	for _, c := range []struct {
		files    map[string]string
		uncached string
	}{
		{map[string]string{"Makefile": recipe("docker compose run app test")}, "test"},
		{map[string]string{"Makefile": recipe("bin/t"), "bin/t": "#!/bin/sh\nPGHOST=db psql -f t.sql"}, "test"},
		{map[string]string{"Makefile": recipe("$(MAKE) -C api t"), "api/Makefile": "t:\n\tpodman run x"}, "test"},
		{map[string]string{"Makefile": recipe("DB=postgres://db/app ./t")}, "test"},
		{map[string]string{"Makefile": recipe("go test ./docker ./cmd/migrate; echo docker")}, ""},
		{map[string]string{"Makefile": recipe("sqlite3 a.db <t.sql")}, ""},
		{map[string]string{"Makefile": recipe("bin/rails test"), "config/database.yml": "adapter: postgresql"}, "test"},
		{map[string]string{"Makefile": recipe("bin/rails test"), "config/database.yml": "adapter: sqlite3"}, ""},
		{golang("github.com/testcontainers/testcontainers-go v1", "x", ""), "test"},
		{golang("github.com/testcontainers/testcontainers-go v1 // indirect", "x", ""), ""},
		{golang("github.com/jackc/pgx/v5 v5", "compose.yaml", compose), "test"},
		{golang("github.com/jackc/pgx/v5 v5", ".github/workflows/ci.yml", compose), "test"},
		{golang("github.com/jackc/pgx/v5 v5", "Dockerfile", ""), ""},
		{golang("modernc.org/sqlite v1", "compose.yaml", compose), ""},
		{django(`"ENGINE": "django.db.backends.postgresql"`), "test"},
		{django("# django.db.backends.postgresql\n'django.db.backends.sqlite3'"), ""},
		{prisma("postgresql"), "test"},
		{prisma("sqlite"), ""},
	} {
		text := proposalFor(c.files).TOML()
		config, err := checks.Parse("checks.toml", text)
		var uncached []string
		for _, check := range config.Checks {
			if !check.Cache && !check.Ahead && check.On&checks.OnStop == 0 {
				uncached = append(uncached, check.Name)
			}
		}
		if err != nil || len(config.Checks) < 2 || strings.Join(uncached, " ") != c.uncached {
			t.Errorf("%q: want %q uncached: %v\n%s", c.files, c.uncached, err, text)
		}
	}
}
