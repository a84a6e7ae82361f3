package checks

import (
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"turngate/checks/checkout"
)

const everyGuardKey = `[[guard.rule]]
paths = ["migrations/**", "!migrations/draft.sql"]
commands = "psql"
tools = "mcp__db__*"
verdict = "ask"
only = "committed"
message = """add a new
  migration instead"""

[guard]
protect = "/release.json"
allow = "~/notes"
outside = "ask"
no_verify = "pass"
plan_unknown = "deny"
main_checkout = "read-only"
tools = { "mcp__editor__*" = "path" }
`

func TestRules(t *testing.T) {
	guard := mustParse(t, everyGuardKey).Guard
	paths, _ := Compile("migrations/**", "!migrations/draft.sql")
	want := Rule{Key: KeyRule, Paths: paths, Commands: []string{"psql"}, Tools: []ToolGlob{"mcp__db__*"},
		Asks: true, Only: OnlyCommitted, Message: "add a new migration instead"}
	if len(guard.Rules) != 2 || guard.Rules[0].Key != KeyProtect || !reflect.DeepEqual(guard.Rules[1], want) {
		t.Errorf("got %+v\nwant protect, and %+v", guard.Rules, want)
	}
	if guard.Outside != Ask || guard.NoVerify != Pass || !guard.ReadOnlyMain {
		t.Errorf("got %+v", guard)
	}
}

func TestWatchedKeepsWhatAnotherRuleExcepts(t *testing.T) {
	watched := mustParse(t, `guard.rule = [{paths = "*.pem"}, {paths = ["keys/*", "!*.pem"]}]`).Guard.Watched()
	if !watched.Match("a.pem") || !watched.Match("keys/a.txt") {
		t.Errorf("got %q", watched.Lines())
	}
}

func TestMistakesInRules(t *testing.T) {
	const rule = "[[guard.rule]]\npaths = \"a\"\nverdict = \"ask\"\n"
	const lookalike = "message = '''\n[[guard.rule]]\n'''\n"
	for text, want := range map[string]string{
		"[guard]\noutside = \"allow\"":                          `:2: guard.outside: "allow" is not a choice`,
		"[guard]\nno_verify = false":                            `:2: guard.no_verify: "false" is not a choice`,
		"[guard]\nmain_checkout = \"ro\"":                       `:2: guard.main_checkout: "ro" is not a choice`,
		"[[guard.rule]]\npaths = 3\n" + rule + rule:             `:2: guard.rule.paths: got 3`,
		rule + "[[guard.rule]]\npath = \"a\"\n" + rule:          `:5: guard.rule.path: unknown key; did you mean "paths"?`,
		rule + rule + "only = \"new\"":                          `:7: guard.rule.only: "new" is not a choice`,
		rule + "[[guard.rule]]\nmessage = \"no\"\n" + rule:      `:4: guard.rule: the rule is about nothing`,
		rule + lookalike + "only = 1\n" + rule + lookalike:      `:7: guard.rule.only: "1" is not a choice`,
		"\uFEFF[[guard.rule]]\r\npaths = \"[a\"\r\n" + rule:     `:2: guard.rule.paths: pattern "[a" is malformed`,
		"[[guard.rule]]\ntools = 'a'\nonly = 'by-hand'":         `:3: guard.rule.only: this narrows paths`,
		"[[guard.rule]]\ntools = 'a'\nverdict = 'pass'":         `:3: guard.rule.verdict: "pass" is not a choice`,
		rule + "protect = \"b\"\n" + rule:                       `:4: guard.rule.protect: unknown key here; move it above`,
		"\n[guard.rule]\npaths = \"a\"":                         `:2: guard.rule: got a table; write a line that says [[guard.rule]]`,
		"\n[[guard.rules]]\npaths = \"a\"":                      `:2: guard.rules: unknown key; did you mean "rule"?`,
		"\n[[rules]]\npaths = \"a\"":                            `:2: rules: unknown key here; start each rule with`,
		"[guard]\nrule = [{paths = 'a'}, {tools = 'a', x = 1}]": `:2: guard.rule.x: unknown key`,
		"[guard]\nrule = ['a']":                                 `:2: guard.rule: got the string "a"`,
	} {
		_, err := parseGuard("checks.toml", text)
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "\n") {
			t.Errorf("%q:\n got %v\nwant %s", text, err, want)
		}
	}
}

// A field that the cache leaves out would be lost from the second call on.
func TestGuardCacheKeepsEveryField(t *testing.T) {
	guard := mustParse(t, everyGuardKey).Guard
	for _, whole := range []reflect.Value{reflect.ValueOf(guard), reflect.ValueOf(guard.Rules[1])} {
		for field, value := range whole.Fields() {
			if value.IsZero() {
				t.Errorf("the sample does not set %s", field.Name)
			}
		}
	}
	encoded := encodeGuard(guard, everyGuardKey)
	if got, ok := decodeGuard(encoded, everyGuardKey); !ok || !reflect.DeepEqual(got, guard) {
		t.Errorf("got %+v, %v\nwant %+v", got, ok, guard)
	}
	for end := range len(encoded) {
		if _, ok := decodeGuard(encoded[:end], everyGuardKey); ok {
			t.Fatalf("the first %d bytes were taken for the whole", end)
		}
	}
}

func TestGuardOfFollowsTheText(t *testing.T) {
	top := t.TempDir()
	c := checkout.Checkout{Top: top, GitDir: top, CommonDir: top}
	load := func(text string) (Guard, error) {
		if err := os.WriteFile(filepath.Join(top, checkout.ConfigName), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		return GuardOf(c)
	}
	if _, err := load(everyGuardKey); err != nil {
		t.Fatal(err)
	}
	if err := os.Mkdir(c.StateDir(), 0o700); err != nil {
		t.Fatal("a checkout without state got some:", err)
	}
	for _, step := range []struct {
		text string
		want Verdict
	}{
		{text: "guard.outside = 'pass'\n#", want: Pass},
		{text: "guard.outside = 'pass'\n#", want: Pass},
		{text: "guard.outside = 'deny'\n#", want: Deny},
		{text: "#", want: Unset},
	} {
		if guard, err := load(step.text); err != nil || guard.Outside != step.want {
			t.Errorf("%q: got %v, %v", step.text, guard.Outside, err)
		}
	}
	if _, err := os.Stat(GuardCache(c)); err != nil {
		t.Error(err)
	}
	if _, err := load("guard.outside = 'never'"); err == nil {
		t.Error("a mistake was hidden")
	}
}

func FuzzDecodeGuard(f *testing.F) {
	config, _ := Parse("checks.toml", everyGuardKey)
	f.Add(encodeGuard(config.Guard, "#"))
	f.Fuzz(func(t *testing.T, encoded string) {
		if guard, ok := decodeGuard(encoded, "#"); ok {
			if again, _ := decodeGuard(encodeGuard(guard, "#"), "#"); !reflect.DeepEqual(again, guard) {
				t.Errorf("%+v came back as %+v", guard, again)
			}
		}
	})
}
