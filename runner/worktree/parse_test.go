package worktree

import (
	"slices"
	"strings"
	"testing"

	"turngate/checks"
	"turngate/checks/checkout"
)

func alone(top string) Place {
	c := checkout.Checkout{Top: top}
	return Place{user: c, here: c}
}

func TestPnpmPatterns(t *testing.T) {
	for _, text := range []string{
		"packages:\n  - 'apps/*'\n  - \"libs/**\" # all\ncatalog:\n  - other\n",
		"packages:\r\n- apps/*\r\n\r\n# a: comment\r\n- libs/**\r\n",
		"catalog:\n  a: 1\npackages: [apps/*, 'libs/**']\n",
	} {
		if got := pnpmPatterns(text); !slices.Equal(got, []string{"apps/*", "libs/**"}) {
			t.Errorf("%q gives %q", text, got)
		}
	}
}

func TestImportPattern(t *testing.T) {
	for line, want := range map[string]bool{
		"import shop.tax":                          true,
		"  import os, shop.tax as t":               true,
		"from shop.tax import rate":                true,
		"from shop import (\n  cart,\n  tax,\n)":   true,
		"from . import cart, tax":                  true,
		"from .tax import rate":                    true,
		`APPS = ["shop.tax"]`:                      true,
		"import shop.taxes":                        false,
		"from other import tax":                    false,
		"from shop import (cart)\ntax = 1":         false,
		"# nothing will import shop.tax any later": false,
	} {
		if got := importPattern("shop.tax", true).MatchString(line); got != want {
			t.Errorf("%q: got %v", line, got)
		}
	}
}

func TestMiseAnswer(t *testing.T) {
	trusted := map[string]bool{}
	readMiseAnswer("~/a: b: trusted\n/up: untrusted\n/p/mise.toml: untrusted\n/p/.config/mise.toml: trusted\n", "/home/x", trusted)
	if !trusted["/home/x/a: b"] || trusted["/up"] || trusted["/p"] || len(trusted) != 3 {
		t.Errorf("got %v", trusted)
	}
}

func TestWhatAWrappedFormatterLoads(t *testing.T) {
	for run, want := range map[checks.Command]language{
		"uv run ruff check python":     0,
		"uv run --frozen ruff check .": 0,
		"uv run --with ruff pytest":    python,
		"npx -p prettier tsc":          node,
	} {
		if got := alone(t.TempDir()).read(checks.Check{Run: run}, nil).loads; got != want {
			t.Errorf("%q loads %b, want %b", run, got, want)
		}
	}
}

func FuzzCommandEnds(f *testing.F) {
	f.Add(`cd web && env -u A timeout 5 find . -exec sh -c 'npx "" npm run x' \;`)
	f.Fuzz(func(t *testing.T, text string) {
		if strings.ContainsAny(text, "/.") {
			return // it would read files outside the test's folder
		}
		c := alone(t.TempDir()).read(checks.Check{Run: checks.Command(text)}, nil)
		unknown := slices.ContainsFunc(c.calls, func(each call) bool { return each.program == "mystery" })
		if unknown && c.loads != anyLanguage {
			t.Errorf("%q is taken to load only %b", text, c.loads)
		}
	})
}

func FuzzWorkspaceWithoutOtherCheckoutsIsKept(f *testing.F) {
	f.Add("go 1.22\nuse (\n\t./a // x\n\t\"b c\"\n)\nuse d\nreplace x => ../y\n")
	f.Fuzz(func(t *testing.T, text string) {
		top := t.TempDir()
		if _, changed := alone(top).moveWorkspace(text, top); changed {
			t.Errorf("%q was changed", text)
		}
	})
}

func FuzzPatternsComeFromTheText(f *testing.F) {
	f.Add("packages:\n  - 'a/*'\n", "shop.tax")
	f.Fuzz(func(t *testing.T, text, module string) {
		for _, pattern := range pnpmPatterns(text) {
			if pattern == "" || !strings.Contains(text, pattern) {
				t.Errorf("%q is not in %q", pattern, text)
			}
		}
		importPattern(module, true).MatchString(text)
		readMiseAnswer(text, "/home", map[string]bool{})
	})
}
