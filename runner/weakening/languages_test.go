package weakening

import (
	"cmp"
	"flag"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1") // the command line is parsed later, and may choose another
	m.Run()
}

// A sample is a file with two tests. In its text, "§" is where the first one's mark goes.
type sample struct{ path, text, plain, skip, focus, suppression string }

func (s sample) with(mark string) string { return strings.Replace(s.text, "§", mark, 1) }

func (s sample) original() string { return s.with(s.plain) }

func samples() []sample {
	return []sample{
		{
			path: "a_test.go", skip: `t.Skip("later")`, suppression: "//nolint:errcheck",
			text: "func TestA(t *testing.T) {\n\t§\n\ta(`\nfunc TestNot(`)\n}\nfunc (s *S) TestB() {\n\tb()\n}\n",
		},
		{
			path: "a.test.ts", plain: "it", skip: "xit", focus: "fit", suppression: "// eslint-disable-next-line",
			text: "describe('x', () => {\n  §('a', () => a(/[`']/).skip(1))\n" +
				"  it.each([\n    1,\n  ])(`b`, () => {\n    b()\n  })\n})\n",
		},
		{
			path: "tests/test_a.py", skip: "@pytest.mark.skipif(\n        True,\n    )", suppression: "# type: ignore",
			text: "class TestA:\n    §\n    def test_a(self):\n        a('''\ndef test_not():''')\n" +
				"async def test_b():\n    b()\n",
		},
		{
			path: "src/a.rs", skip: "#[ignore]", suppression: "#[allow(dead_code)]",
			text: "fn a<'a>(c: &'a u8) { '\"' }\n#[cfg(test)]\n#[test]\n§\nfn is_a() { a() }\n" +
				"#[cfg(test)]\nmod tests {\n    #[tokio::test]\n    async fn is_b() {\n        b()\n    }\n}\n",
		},
		{
			path: "ATest.java", skip: "@Disabled", suppression: `@SuppressWarnings("all")`,
			text: "class ATest {\n  §\n  @Test\n  void isA() {\n    a();\n  }\n  @Test public void isB() { b(); }\n}\n",
		},
		{
			path: "ATest.kt", skip: "@Ignore", suppression: `@Suppress("all")`,
			text: "class ATest {\n  § @Test fun `it's a`() { a() }\n  @Test\n  fun isB() { b() }\n}\n",
		},
		{
			path: "a_spec.rb", plain: "it", skip: "xit", focus: "fit", suppression: "# rubocop:disable all",
			text: "RSpec.describe A do\n  § 'is a' do\n    a.skip\n  end\n  it { b }\nend\n",
		},
		{
			path: "ATest.php", skip: "$this->markTestSkipped();", suppression: "// @phpstan-ignore-next-line",
			text: "class ATest\n{\n  public function testA()\n  {\n    §\n  }\n" +
				"  #[Test]\n  public function b() { b(); }\n}\n",
		},
		{
			path: "ATests.cs", skip: `(Skip = "later")`, suppression: "#pragma warning disable CS0168",
			text: "class ATests\n{\n  [Fact§]\n  public void A() => a();\n" +
				"  [Theory]\n  public async Task B() => b();\n}\n",
		},
		{
			path: "a_test.exs", skip: "@tag :skip", focus: "@tag :focus", suppression: "# credo:disable-for-this-file",
			text: "defmodule ATest do\n  §\n  test \"a\" do\n    a()\n  end\n  test \"b\", do: b()\nend\n",
		},
		{
			path: "ATests.swift", skip: "throw XCTSkip()", suppression: "// swiftlint:disable all",
			text: "final class ATests {\n  func testA() throws {\n    §\n  }\n  @Test func b() { b() }\n}\n",
		},
		{
			path: "a_test.dart", skip: ", skip: true", suppression: "// ignore: unused_import",
			text: "void main() {\n  test('a', () {\n    a();\n  }§);\n  test('b', () => b());\n}\n",
		},
		{
			path: "a_test.cc", skip: "DISABLED_", suppression: "// NOLINT",
			text: "TEST(S, §IsA) {\n  a();\n}\nTEST_F(S, IsB) {\n  b();\n}\n",
		},
		{
			path: "tests/a.bats", skip: "skip", suppression: "# shellcheck disable=SC2086",
			text: "@test \"a\" {\n  §\n  a $#\n}\n@test \"b\" {\n  b\n}\n",
		},
	}
}

func edited(path, before, after string) []change {
	return []change{{path: path, before: outlineOf(path, before), after: outlineOf(path, after)}}
}

func TestEveryLanguageHasASample(t *testing.T) {
	for i := range languages {
		if !slices.ContainsFunc(samples(), func(s sample) bool { return languageOf(s.path) == &languages[i] }) {
			t.Errorf("no sample for %s", languages[i].extensions)
		}
	}
}

func TestLanguages(t *testing.T) {
	for _, s := range samples() {
		t.Run(s.path, func(t *testing.T) {
			original := s.original()
			skipped, removed := compareTests(edited(s.path, original, s.with(s.skip)))
			if len(skipped) != 1 || len(removed) != 0 {
				t.Errorf("a skip gave %d skipped and %d removed", len(skipped), len(removed))
			}
			comment := languageOf(s.path).comment
			commented := comment + strings.ReplaceAll(original, "\n", "\n"+comment)
			_, removed = compareTests(edited(s.path, original, commented))
			if len(removed) != 2 {
				t.Errorf("commenting both tests out removed %d", len(removed))
			}
			if s.focus != "" && len(focused(edited(s.path, original, s.with(s.focus)))) != 1 {
				t.Error("the focus was missed")
			}
			if len(suppressed(edited(s.path, original, original+s.suppression))) != 1 {
				t.Error("the suppression was missed")
			}
		})
	}
}

func TestSkipsOfSuitesAndFiles(t *testing.T) {
	const js, python = "§describe('s', () => {\n  it('a', () => {\n    ¶a()\n  })\n})\n", "§def test_a():\n    ¶a()\n"
	for _, c := range []struct {
		path, text, above, inside string
		want                      int
	}{
		{path: "a.test.js", text: js, above: "x", want: 1},
		{path: "a.test.js", text: js, inside: "return\n    ", want: 1},
		{path: "a.test.js", text: js, inside: "// t.skip()\n    "},
		{path: "test_a.py", text: python, above: "pytestmark = pytest.mark.skip\n", want: 1},
		{path: "test_a.py", text: python, above: "def helper():\n    pytest.skip()\n"},
		{path: "test_a.py", text: python, above: "@pytest.mark.skip\ndef test_new():\n    b()\n"},
		{path: "a_spec.rb", text: "describe A do\n  it { a }\n¶end\n", inside: "  it do\n  rescue\n    skip\n  end\n"},
		{path: "a_test.go", text: "§package a\nfunc TestA(t T) {¶}\n", above: "//go:build ignore\n\n", want: 1},
	} {
		before := strings.NewReplacer("§", "", "¶", "").Replace(c.text)
		after := strings.NewReplacer("§", c.above, "¶", c.inside).Replace(c.text)
		skipped, _ := compareTests(edited(c.path, before, after))
		if len(skipped) != c.want {
			t.Errorf("%d skipped, want %d, in\n%s", len(skipped), c.want, after)
		}
	}
}

func TestAnotherFrameworkIsSilent(t *testing.T) {
	_, removed := compareTests(edited("ATests.swift", "func testA() { XCTAssert(a) }", "@Test func a() { #expect(b) }"))
	if len(removed) > 0 {
		t.Errorf("removed %v", removed)
	}
}

// However tests are dealt out to files, with whatever line ends, none is lost and none gains a skip.
func TestMovesAreSilent(t *testing.T) {
	one := rapid.StringMatching(`it(\.skip|\.only)?\('[ab]', \(\) => [cd]\(\)\)\n`)
	rapid.Check(t, func(t *rapid.T) {
		var before, after [3]string
		file := rapid.IntRange(0, 2)
		withoutMark := func(text string) string { return strings.SplitN(text, "(", 2)[1] }
		for _, text := range rapid.SliceOfDistinct(one, withoutMark).Draw(t, "tests") {
			before[file.Draw(t, "from")] += text
			after[file.Draw(t, "to")] += strings.ReplaceAll(text, "\n", "\r\n")
		}
		var changes []change
		for i, path := range []string{"a.test.js", "b.test.js", "c.test.js"} {
			changes = append(changes, edited(path, before[i], "\uFEFF"+after[i])...)
		}
		skipped, removed := compareTests(changes)
		if len(skipped)+len(removed)+len(focused(changes)) > 0 {
			t.Fatalf("skipped %v, removed %v, focused %v", skipped, removed, focused(changes))
		}
	})
}

// FuzzOutline reads any text as any kind of file, and finds nothing where nothing changed.
func FuzzOutline(f *testing.F) {
	paths := []string{"Makefile", "justfile", "package.json", "pyproject.toml", "ci.sh"}
	for i, text := range []string{
		"a: b ; c\n\t-$(MAKE) d", "a b='c':\n  d", `{"scripts": {"test": "sh -c 'a || true'"}}`,
		"[tool.ruff]", "exit 0; a",
	} {
		f.Add(uint8(i), text)
	}
	for _, s := range samples() {
		f.Add(uint8(len(paths)), s.with(cmp.Or(s.focus, s.skip)))
		paths = append(paths, s.path)
	}
	f.Fuzz(func(t *testing.T, kind uint8, text string) {
		path := paths[int(kind)%len(paths)]
		changes := edited(path, text, text)
		skipped, removed := compareTests(changes)
		if len(skipped)+len(removed) > 0 {
			t.Errorf("skipped %v, removed %v", skipped, removed)
		}
		recipes := recipesOf(path, text)
		r := reach{recipes: func(string) map[string]recipe { return recipes }}
		r.follow(commandsOf("make; npm test"), "")
		for _, s := range r.scripts {
			if isEmptied(s.script, s.script) {
				t.Errorf("script %q was emptied", s.name)
			}
		}
	})
}
