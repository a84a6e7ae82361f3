package detect

import (
	"io/fs"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"turngate/checks"
)

// sources gives, for each place that commands come from, a project whose tests are the script bin/t.
var sources = map[string]map[string]string{
	"npm":      {"package.json": `{"scripts":{"test":"bin/t"}}`},
	"composer": {"composer.json": `{"scripts":{"test":"@inner","inner":"bin/t"}}`},
	"deno":     {"deno.json": `{"tasks":{"test":{"dependencies":["inner"]},"inner":"bin/t"}}`},
	"script":   {"scripts/test.sh": "bin/t"},
	"make":     {"Makefile": "test: inner\ninner:\n\tbin/t"},
	"just":     {"justfile": "test: inner\ninner:\n  bin/t"},
	"task":     {"Taskfile.yml": "tasks: {test: {deps: [inner]}, inner: {cmd: bin/t}}"},
	"mise":     {"mise.toml": "[tasks.test]\ndepends = ['inner']\n[tasks.inner]\nrun = ['bin/t']"},
	"tox":      {"tox.ini": "[testenv]\ncommands_pre = bin/t"},
	"tox.toml": {"tox.toml": "[env_run_base]\ncommands = [['bin/t']]"},
	"nox":      {"noxfile.py": "@nox.session\ndef tests(s):\n    s.run('bin/t')\n"},
	"hatch":    {"hatch.toml": "[envs.default.scripts]\ntest = ['inner']\ninner = 'bin/t {args}'"},
	"pdm":      {"pyproject.toml": "[tool.pdm.scripts]\ntest = 'true'\npre_test = {cmd = ['sh', 'bin/t']}"},
	"poe":      {"pyproject.toml": "[tool.poe.tasks]\ntest = {sequence = [{ref = 'inner'}]}\ninner = 'bin/t'"},
	"rake":     {"Rakefile": "task test: :inner\ntask :inner do\n  sh 'bin/t'\nend"},
	"mix":      {"mix.exs": "defp aliases do\n    [test: [\"cmd bin/t\", \"test\"]]\n  end"},
	"turbo": {
		"package.json": `{"workspaces":["p"]}`, "turbo.json": `{"tasks":{"test":{"dependsOn":["inner"]}}}`,
		"p/package.json": `{"scripts":{"inner":"../bin/t"}}`,
	},
	"nx":         {"nx.json": "{}", "p/project.json": `{"targets":{"test":{"command":"bin/t"}}}`},
	"actions":    {".github/workflows/ci.yml": "on: push\njobs: {a: {steps: [{run: bin/t}]}}"},
	"gitlab":     {".gitlab-ci.yml": "a: {script: [bin/t]}"},
	"pre-commit": {".pre-commit-config.yaml": "repos: [{hooks: [{id: a, entry: bin/t, pass_filenames: false}]}]"},
}

func TestEverySourceKeepsTheRules(t *testing.T) {
	for name, files := range sources {
		t.Run(name, func(t *testing.T) {
			tests := func(script string) []Check {
				files["bin/t"] = "#!/bin/sh\n" + script + "\npytest tests"
				var found []Check
				for _, c := range proposalFor(files).Checks {
					if c.runsTests() {
						found = append(found, c)
					}
				}
				return found
			}
			if got := tests(""); len(got) != 1 || got[0].service != "" || got[0].source == "" {
				t.Errorf("plain tests: %s", Proposal{Checks: got}.TOML())
			}
			for _, script := range []string{"git checkout .", "dropdb app", "black .", "npm publish", "turngate run"} {
				for _, c := range tests(script) {
					// Deno's default, which runs no task, may take its place.
					if !strings.HasPrefix(c.Run, "deno test") {
						t.Errorf("%q was proposed, and runs %q", c.Run, script)
					}
				}
			}
			for _, script := range []string{"docker compose up -d", "playwright test"} {
				text := Proposal{Checks: tests(script)}.TOML()
				config, err := checks.Parse("checks.toml", text)
				if err != nil || len(config.Checks) == 0 || config.Checks[0].Cache || config.Checks[0].On&checks.OnStop != 0 {
					t.Errorf("with %q: %v\n%s", script, err, text)
				}
			}
		})
	}
}

func TestNamesKeepWholeWords(t *testing.T) {
	const dir = "packages/internationalization-toolkit/react-adapter"
	proposal := proposalFor(map[string]string{dir + "/package.json": `{"scripts":{"test":"mocha"}}`})
	if got := proposal.Checks[0].Name; got != "toolkit-react-adapter-test" {
		t.Errorf("got %q", got)
	}
	if long := strings.Repeat("a", 40); slug(long) != long {
		t.Errorf("one long word became %q", slug(long))
	}
}

// Whatever one file holds, the proposal is a valid config.
func FuzzSource(f *testing.F) {
	for _, files := range sources {
		for name, text := range files {
			f.Add(name, text)
		}
	}
	for _, project := range []string{
		"ci_flags", "ci_matrix", "precommit", "just", "task", "tox", "nox", "bazel_second", "python_scripts",
	} {
		archive, err := txtar.ParseFile(filepath.Join("testdata", project+".txtar"))
		if err != nil {
			f.Fatal(err)
		}
		for _, file := range archive.Files {
			f.Add(file.Name, string(file.Data))
		}
	}
	f.Add(".gitlab-ci.yml", "a: {variables: {1A: b, '': c}, script: [pytest]}")
	f.Fuzz(func(t *testing.T, name, text string) {
		if !fs.ValidPath(name) || strings.Contains(name, "\x00") {
			return
		}
		config := proposalFor(map[string]string{name: text}).TOML()
		if _, err := checks.Parse("checks.toml", config); err != nil {
			t.Fatalf("%v\n%s", err, config)
		}
	})
}
