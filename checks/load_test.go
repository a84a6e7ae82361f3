package checks

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"
)

const sample = `[check.test]
run = """
go vet ./...
go test ./...
"""
timeout = 30
needs = "build"
env = { CI = 1, Mode = "fast" }

[check.build]
run = "go build ./..."
dir = "./src/"
on = ["stop", "commit"]
cache = false
fail_on_output = true

[stop]
retries = 2
timeout = "1m30s"

[commit]
tree = "working"

[worktree]
setup = "npm ci"

[guard]
protect = "config/release.json"
plan_unknown = "deny"

[guard.tools]
"mcp__db__*" = ["path", "out"]
`

func mustParse(t *testing.T, text string) Config {
	t.Helper()
	config, err := Parse("checks.toml", text)
	if err != nil {
		t.Fatal(err)
	}
	config.Text = ""
	return config
}

func TestParse(t *testing.T) {
	protect, _ := Compile("config/release.json")
	want := Config{
		Path: "checks.toml",
		Checks: []Check{
			{Name: "test", Run: "go vet ./...\ngo test ./...", Timeout: 30 * time.Second, Needs: []string{"build"},
				Env: []string{"CI=1", "Mode=fast"}, Cache: true, On: OnStop | OnCommit | OnRun},
			{Name: "build", Run: "go build ./...", Timeout: 2 * time.Minute, Dir: "src",
				On: OnStop | OnCommit, FailOnOutput: true},
		},
		Stop:     Stop{Retries: 2, Timeout: 90 * time.Second, Wait: DefaultWait},
		Commit:   Commit{Tree: TreeWorking},
		Worktree: Worktree{Setup: "npm ci", Timeout: 5 * time.Minute},
		Guard: Guard{Rules: []Rule{{Key: KeyProtect, Paths: protect}}, PlanUnknown: Deny,
			Tools: []Tool{{Name: "mcp__db__*", Fields: []string{"path", "out"}}}},
	}
	for name, text := range map[string]string{
		"clean":   sample,
		"BOM":     "\uFEFF" + sample,
		"CRLF":    strings.ReplaceAll(sample, "\n", "\r\n"),
		"spacing": strings.ReplaceAll(sample, " = ", "\t=  "),
		"case": strings.NewReplacer("[check.", "[Check.", "run =", "RUN =", `"working"`, `"Working"`,
			"[guard", "[GUARD", "fail_on_output", "fail-on-output", "1m30s", "1M 30S").Replace(sample),
	} {
		if got := mustParse(t, text); !reflect.DeepEqual(got, want) {
			t.Errorf("%s:\n got %+v\nwant %+v", name, got, want)
		}
	}
}

func TestMistakes(t *testing.T) {
	const first = "[check.a]\nrun = \"true\"\n"
	for _, c := range []struct {
		text, want string
		guard      bool // whether the guard must fail closed on it
	}{
		{first + "timout = 3", `:3: check.a.timout: unknown key; did you mean "timeout"?`, false},
		{"[check.a]\nrnu = \"true\"", `:2: check.a.rnu: unknown key; did you mean "run"?`, false},
		{first + "zzz = 3", `:3: check.a.zzz: unknown key; the keys here are run, fix,`, false},
		{first + "cache = \"no\"", `:3: check.a.cache: got the string "no"; write true or false`, false},
		{first + "timeout = \"soon\"\n[check.b]\nrun = \"x\"\ntimeout = 1",
			`:3: check.a.timeout: got the string "soon"; write a positive duration`, false},
		{first + "timeout = -1", `:3: check.a.timeout: got -1`, false},
		{first + "glob = [\"a\", 3]", `:3: check.a.glob: got 3; write a string or a list`, false},
		{first + "glob = \"src/[a\"", `:3: check.a.glob: pattern "src/[a" is malformed`, false},
		{first + `glob = 'src\lib'`, `:3: check.a.glob: pattern "src\\lib" has a backslash`, false},
		{first + `glob = '!*.md'`, `:3: check.a.glob: every pattern starts with "!"`, false},
		{first + `glob = "../lib/*.py"`, `:3: check.a.glob: a pattern names files outside the project`, false},
		{first + "on = \"merge\"",
			`:3: check.a.on: "merge" is not a choice; write one of "stop", "commit", "run", "push"`, false},
		{first + "dir = \"../x\"", `:3: check.a.dir: "../x" is not inside the project`, false},
		{first + "Run = \"false\"", `:3: check.a.Run: the same key as "run"`, false},
		{first + "needs = \"biuld\"\n[check.build]\nrun = \"x\"",
			`:3: check.a.needs: no check is named "biuld"; did you mean "build"?`, false},
		{first + "needs = \"b\"\n[check.b]\nrun = \"x\"\nneeds = \"a\"",
			`:6: check.b.needs: the checks wait for each other in a cycle (a -> b -> a)`, false},
		{"\n[check.a]\ntimeout = 3", `:2: check.a: the check has no command`, false},
		{"[check.a]\nrun = \"sh -c 'lint {files}'\"", `:2: check.a.run: {files} must stand alone`, false},
		{"[[check]]\nrun = \"x\"", `:1: check: got a [[list of tables]]; write a table, like [check.test]`, false},
		{"[check]\nrun = \"x\"", `:2: check.run: got the string "x"; write a table with a name`, false},
		{"\n\n[checks.a]\nrun = \"x\"", `:3: checks: unknown key; did you mean "check"?`, false},
		{"[worktree]\nsetup = \"npm ci {files}\"", `:2: worktree.setup: setup is given no files`, false},
		{"[worktree]\nsetup = [\"npm ci\"]", `:2: worktree.setup: got a list; write a string`, false},
		{"[worktree]\nsteup = \"npm ci\"", `:2: worktree.steup: unknown key; did you mean "setup"?`, false},
		{"[worktree]\ntimeout = 0", `:2: worktree.timeout: got 0; write a positive duration`, false},
		{"setup = \"npm ci\"", `:1: setup: unknown key here; put it under a line that says [worktree]`, false},
		{"[stop]\nretries = 1.5", `:2: stop.retries: got 1.5; write a whole number`, false},
		{first + "[guard]\nprotec = \"a\"", `:4: guard.protec: unknown key; did you mean "protect"?`, true},
		{first + "[guad]\nprotect = \"a\"", `:3: guad: unknown key; did you mean "guard"?`, true},
		{"protect = \"a\"", `:1: protect: unknown key here; put it under a line that says [guard]`, true},
		{first + "<<<<<<< HEAD", `:3: `, true},
		{"\xff\xfe[\x00a\x00]\x00", `save the file as UTF-8`, true},
		{"a = " + strings.Repeat("[", 100_000), `:1: more than 256 brackets`, true},
		{strings.Repeat("#\n", 1<<20), `larger than 1 MiB`, true},
	} {
		path := filepath.Join(t.TempDir(), "checks.toml")
		if err := os.WriteFile(path, []byte(c.text), 0o600); err != nil {
			t.Fatal(err)
		}
		config, err := Load(path)
		saysOnlyThat := err != nil && strings.Contains(err.Error(), c.want) && !strings.Contains(err.Error(), "\n")
		if !saysOnlyThat || config.Checks != nil {
			t.Errorf("%.80q:\n got %v\nwant %s", c.text, err, c.want)
		}
		if _, err := parseGuard(path, c.text); (err != nil) != c.guard {
			t.Errorf("%.80q: parseGuard: %v", c.text, err)
		}
	}
}

func TestMissingFile(t *testing.T) {
	if _, err := Load(filepath.Join(t.TempDir(), "checks.toml")); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("got %v", err)
	}
}

func TestScript(t *testing.T) {
	for command, want := range map[Command]string{
		`lint {files}`:                        `lint "$@"`,
		`lint "{files}" && fmt '{files}'`:     `lint "$@" && fmt "$@"`,
		`test -z "$(gofmt -l {files})"`:       `test -z "$(gofmt -l "$@")"`,
		`for f in {files}; do x "$f"; done`:   `for f in "$@"; do x "$f"; done`,
		`echo "it's" \' ${files} {files}`:     `echo "it's" \' ${files} "$@"`,
		"# don't list {files}\nlint {files}":  "# don't list {files}\nlint \"$@\"",
		`sh -c 'lint "$@"' sh {files} | sort`: `sh -c 'lint "$@"' sh "$@" | sort`,
		`f() { lint {files}; }; f`:            ``,
		`set -- a; lint {files}`:              ``,
		`set -eu; lint {files}`:               `set -eu; lint "$@"`,
		"cat <<E\n{files}\nE":                 ``,
		`lint --files={files}`:                ``,
		`bash -c "lint {files}"`:              ``,
	} {
		if got, err := command.Script(); got != want || (err != nil) != (want == "") {
			t.Errorf("%s: got %s, %v; want %s", command, got, err, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add(sample)
	f.Add("[[check]]\n[check.a]\nglob = ['{a,b}/**', '!x']\nrun = 'a \"$({files})\"'")
	f.Fuzz(func(t *testing.T, text string) {
		config, err := Parse("checks.toml", text)
		if mistake := (*Error)(nil); err != nil && !errors.As(err, &mistake) {
			t.Fatalf("the error names no place: %v", err)
		}
		for _, check := range config.Checks {
			if check.Run == "" || check.Timeout <= 0 {
				t.Fatalf("accepted %+v", check)
			}
			check.Covers("a/b.go")
		}
	})
}
