package checks_test

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"testing"
	"testing/fstest"

	"github.com/BurntSushi/toml"
	"github.com/rogpeppe/go-internal/txtar"
	"github.com/santhosh-tekuri/jsonschema/v6"

	"turngate/checks"
	"turngate/checks/detect"
)

func must[T any](t *testing.T) func(T, error) T {
	return func(result T, err error) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return result
	}
}

// validator returns a test of a TOML text against the schema, which compiling has checked against draft 7's own.
func validator(t *testing.T) func(text string) error {
	fromJSON := func(text []byte) any { return must[any](t)(jsonschema.UnmarshalJSON(bytes.NewReader(text))) }
	compiler := jsonschema.NewCompiler()
	if err := compiler.AddResource("checks.schema.json", fromJSON(checks.JSONSchema())); err != nil {
		t.Fatal(err)
	}
	schema := must[*jsonschema.Schema](t)(compiler.Compile("checks.schema.json"))
	return func(text string) error {
		content := map[string]any{}
		must[toml.MetaData](t)(toml.Decode(text, &content))
		return schema.Validate(fromJSON(must[[]byte](t)(json.Marshal(content))))
	}
}

func TestSchemaTakesTheManual(t *testing.T) {
	validate, blocks := validator(t), 0
	fence := regexp.MustCompile("(?ms)^```toml\n(.*?)^```$")
	for _, page := range append(must[[]string](t)(filepath.Glob("../docs/*.md")), "../README.md") {
		for _, block := range fence.FindAllSubmatch(must[[]byte](t)(os.ReadFile(page)), -1) {
			blocks++
			if err := validate(string(block[1])); err != nil {
				t.Errorf("%s: %v", page, err)
			}
		}
	}
	if blocks == 0 {
		t.Error("the manual has no example")
	}
}

func TestSchemaTakesWhatInitWrites(t *testing.T) {
	validate := validator(t)
	projects := must[[]string](t)(filepath.Glob("detect/testdata/*.txtar"))
	if len(projects) == 0 {
		t.Fatal("no projects")
	}
	for _, project := range projects {
		top := fstest.MapFS{}
		var names []string
		for _, file := range must[*txtar.Archive](t)(txtar.ParseFile(project)).Files {
			top[file.Name] = &fstest.MapFile{Data: file.Data}
			names = append(names, file.Name)
		}
		if err := validate(detect.Project(top, names).TOML()); err != nil {
			t.Errorf("%s: %v", project, err)
		}
	}
}

func TestSchemaAgreesWithTheReader(t *testing.T) {
	const check, rule = "[check.a]\nrun = 'x'\n", "[[guard.rule]]\n"
	valid := []string{
		"", check + "timeout = 1.5", check + "timeout = '1m 30s'", check + "timeout = '90'", check + "on = 'push'",
		check + "on = []", check + "env = { A = 1, B = true, C = '' }", check + "dir = '..a'", check + "fix = ''",
		check + "autofix = true\nfix = 'f {files}'", check + "autofix = false", "[check.'a b:c']\nrun = 'x'",
		"stop.wait = 0", "stop.wait = 'all'", "stop.retries = 0", "guard.tools.'mcp__*' = 'path'",
		rule + "paths = 'a'\nonly = 'by-hand'", "guard.rule = [{ tools = ['a'], verdict = 'ask' }]",
	}
	mistakes := []string{
		check + "timout = 3", check + "timeout = 'soon'", check + "timeout = 0", check + "timeout = '0s'",
		check + "cache = 'no'", check + "glob = ['a', 3]", check + "glob = ['']", check + "on = 'merge'",
		check + "dir = '../x'", check + "env = { A = [] }", check + "autofix = true",
		check + "autofix = true\nfix = 'f .'", "[check.a]\ntimeout = 3", "[check.a]\nrun = ' '", "check.run = 'x'",
		"[check.'a,b']\nrun = 'x'", "[check.-a]\nrun = 'x'", "[[check]]\nrun = 'x'", "[checks.a]\nrun = 'x'",
		"cache = false", "protect = 'a'", "stop.retries = 101", "stop.retries = 1.5", "stop.wait = 'never'",
		"commit.tree = 'index'", "worktree.setup = 'a {files}'", "guard.outside = 'allow'", "guard.protect = 1",
		"guard.main_checkout = true", "[guard.rule]\npaths = 'a'", rule + "verdict = 'ask'",
		rule + "paths = 'a'\nverdict = 'pass'", rule + "tools = 'a'\nonly = 'committed'", rule + "protect = 'a'",
	}
	validate := validator(t)
	for wantValid, texts := range map[bool][]string{true: valid, false: mistakes} {
		for _, text := range texts {
			_, byReader := checks.Parse("checks.toml", text)
			bySchema := validate(text)
			if (byReader == nil) != wantValid || (bySchema == nil) != wantValid {
				t.Errorf("%q:\nthe reader says %v\nthe schema says %v", text, byReader, bySchema)
			}
		}
	}
}
