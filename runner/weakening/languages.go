package weakening

// A language says how its files are named, and how tests and their marks are written in them.
// Lists are separated by spaces. In a mark, "·" stands for a space, and "^" for the start of a line.
type language struct {
	extensions string
	testFiles  string // patterns for a file's name without its extension; any file in a test folder counts too
	inline     bool   // tests stand in the same files as the code

	comment   string // starts a comment that ends with its line
	blocks    bool   // /* */ is a comment
	strings   []quote
	patterns  bool // /.../ is a regular expression
	lifetimes bool // a single quote may start a name, as in Rust's 'a

	// test and suite are regular expressions for the start of a test and of a group of tests.
	// The last group that matches is the name. Comments and the insides of strings are blank to them.
	test, suite string
	attribute   string // starts a line that belongs to the test below it

	skipHead  string // marks in the attributes or the first line of a test or suite
	skipBody  string // marks anywhere inside one
	skipFile  string // marks that start an unindented line
	focusHead string
	suppress  string // beside those of anyLanguage
}

// A quote is a kind of string literal.
type quote struct {
	open, close string
	long        bool // it may span lines
	raw         bool // a backslash escapes nothing
}

const (
	literal = `"[^"]*"|'[^']*'|\x60[^\x60]*\x60`
	// jsCall follows "it" or "describe": modifiers, a table of cases, and the name.
	jsCall = `(?:\.(?:only|skip|todo|fixme|fails|failing|concurrent|serial|sequential|parallel|ignore))*` +
		`(?:\.(?:each|for|skipIf|runIf|if)\b(?s:.*?)[)\x60])?\(\s*(` + literal + `|[\w.]+)`
	class = `(?:[@\[].*\s)?(?:[a-z]+ )*(?:class|object|struct) (\w+)`

	// anyLanguage lists the suppressions of tools that read many languages.
	anyLanguage = "NOSONAR nosemgrep NOLINT gitleaks:allow cspell:disable cspell:ignore codespell:ignore noinspection"
)

// languages is plain data, which costs nothing when the program starts.
var languages = [...]language{
	{
		extensions: ".go", testFiles: "*_test",
		comment: "//", blocks: true,
		strings:   []quote{{open: "`", close: "`", long: true, raw: true}},
		test:      `func (?:\([^)]*\) )?((?:Test|Fuzz|Example)\w*)\(|(?:[ts]\.Run|[FXP]?It)\((` + literal + `)`,
		suite:     `(?:var _ = )?[FXP]?(?:Describe|Context|When)\((` + literal + `)`,
		skipHead:  "XIt( PIt( XDescribe( PDescribe( XContext( PContext(",
		skipBody:  "t.Skip( t.Skipf( t.SkipNow( f.Skip( c.Skip( T().Skip( T().Skipf(",
		skipFile:  "//go:build·ignore //go:build·never //go:build·skip //·+build·ignore",
		focusHead: "FIt( FDescribe( FContext( FWhen(",
		suppress:  "nolint lint:ignore lint:file-ignore #nosec revive:disable",
	},
	{
		extensions: ".js .jsx .mjs .cjs .ts .tsx .mts .cts .vue .svelte",
		testFiles:  "*.test *.spec *_test *-test *_spec *.test-d *.cy *.e2e *.e2e-spec test test-*",
		comment:    "//", blocks: true, patterns: true,
		strings:   []quote{{open: "`", close: "`", long: true}},
		test:      `(?:await )?(?:[xf]?it|x?test|specify|(?:t|tap|Deno|QUnit)\.test)` + jsCall,
		suite:     `(?:await )?(?:[xf]?describe|x?context|suite|test\.describe)` + jsCall,
		skipHead:  ".skip .todo .fixme .fails .failing .ignore .skipIf .runIf xit xtest xdescribe xcontext skip: todo:",
		skipBody:  "t.skip( t.todo( this.skip( ctx.skip( context.skip( test.skip( test.fixme(",
		focusHead: ".only fit fdescribe only:·true",
		suppress: "@ts-ignore @ts-expect-error @ts-nocheck eslint-disable oxlint-disable tslint:disable biome-ignore " +
			"deno-lint-ignore prettier-ignore $FlowFixMe istanbul·ignore c8·ignore v8·ignore svelte-ignore",
	},
	{
		extensions: ".py .pyi", testFiles: "test_* *_test *_tests test tests conftest",
		comment: "#",
		strings: []quote{{open: `"""`, close: `"""`, long: true}, {open: "'''", close: "'''", long: true}},
		test:    `(?:async )?def (test\w*)`, suite: class, attribute: "@",
		skipHead: "mark.skip mark.skipif mark.xfail @skip @skipIf @skipUnless @expectedFailure " +
			"unittest.skip unittest.skipIf unittest.skipUnless unittest.expectedFailure",
		skipBody: "pytest.skip( pytest.xfail( skipTest( SkipTest pytestmark·=·pytest.mark.skip",
		skipFile: "pytestmark·=·pytest.mark.skip pytestmark·=·[pytest.mark.skip pytestmark·=·pytest.mark.xfail " +
			"pytest.skip( raise·unittest.SkipTest __test__·=·False",
		suppress: "noqa NOQA type:·ignore type:ignore pyright:·ignore ty:·ignore mypy:·ignore-errors pyre-ignore " +
			"pylint:·disable pylint:·skip-file nosec pragma:·no·cover fmt:·off fmt:·skip isort:·skip",
	},
	{
		extensions: ".rs", testFiles: "tests test *_test *_tests", inline: true,
		comment: "//", blocks: true, lifetimes: true,
		strings: []quote{
			{open: `r##"`, close: `"##`, long: true, raw: true},
			{open: `r#"`, close: `"#`, long: true, raw: true},
			{open: `r"`, close: `"`, long: true, raw: true},
			{open: `"`, close: `"`, long: true},
		},
		test:      `(?:#\[.*)?#\[[\w:]*test(?:_case)?\b(?s:.*?)\bfn (\w+)|\w*test!\(\s*(\w+),`,
		suite:     `#\[cfg\((?:all\()?test\b.*\]\s*(?:pub\S* )?(?:mod|fn|impl|use|struct|enum|const)\b\s*(\w*)`,
		attribute: "#[",
		skipHead:  "#[ignore ,·ignore cfg(any()) cfg(FALSE) cfg(false)",
		skipFile:  "#![cfg(any())]",
		suppress:  "#[allow( #![allow( #[expect( #![expect( rustfmt::skip",
	},
	{
		extensions: ".java .kt .groovy .scala", testFiles: "*Test *Tests *IT *Spec *Suite",
		comment: "//", blocks: true,
		strings: []quote{{open: `"""`, close: `"""`, long: true, raw: true}, {open: "`", close: "`"}},
		test: `(?:@.*)?@(?:\w*Test|TestFactory)\b(?s:.*?)\b(?:void|fun|def) (\w+|` + literal + `)` +
			`|public void (test\w*)\(|(?:x?test|x?it|ignore)\((` + literal + `)`,
		suite: class, attribute: "@",
		skipHead: "@Disabled @Ignore api.Disabled junit.Ignore @DisabledOnOs @DisabledIf " +
			"enabled·=·false xtest xit ignore(",
		skipBody: "assumeTrue( assumeFalse( Assumptions.abort(",
		suppress: "@SuppressWarnings @Suppress( @file:Suppress( @SuppressLint @SuppressFBWarnings @nowarn NOPMD " +
			"CHECKSTYLE:OFF ktlint-disable spotless:off",
	},
	{
		extensions: ".rb", testFiles: "*_test *_spec test_* spec_*",
		comment:   "#",
		test:      `def (test_\w*)|(?:[xf]?it|x?specify|[xf]?scenario|test|should)[ (]\s*(` + literal + `|\{|do\b)`,
		suite:     `(?:RSpec\.)?(?:[xf]?describe|[xf]?context|feature|class)[ (]\s*(` + literal + `|[\w:]+)`,
		skipHead:  "xit xspecify xscenario xdescribe xcontext skip: :skip pending: :pending",
		skipBody:  "^skip ^pending ^omit",
		focusHead: "fit fscenario fdescribe fcontext focus: :focus",
		suppress:  "rubocop:disable rubocop:todo standard:disable :nocov: steep:ignore",
	},
	{
		extensions: ".php", testFiles: "*Test",
		comment: "//", blocks: true,
		test: `(?:public )?function (test\w*)|#\[Test\](?s:.*?)function (\w+)` +
			`|public function (it_?\w+)|(?:it|test)\((` + literal + `)`,
		suite: class, attribute: "#[",
		skipBody: "markTestSkipped( markTestIncomplete( )->skip( )->todo(",
		suppress: "@phpstan-ignore @psalm-suppress phpcs:ignore phpcs:disable @codeCoverageIgnore",
	},
	{
		extensions: ".cs", testFiles: "*Test *Tests *Specs",
		comment: "//", blocks: true,
		strings: []quote{
			{open: `"""`, close: `"""`, long: true, raw: true},
			{open: `@"`, close: `"`, long: true, raw: true},
		},
		test: `(?:\[.*)?\[(?:\w*Fact|\w*Theory|Test|TestCase|TestCaseSource|\w*TestMethod)\b` +
			`(?s:.*?)\b(?:void|Task) (\w+)`,
		suite: class, attribute: "[",
		skipHead: "Skip·= Skip= [Ignore ,·Ignore [Explicit",
		skipBody: "Assert.Ignore( Assert.Inconclusive( Assert.Skip(",
		suppress: "#pragma·warning·disable SuppressMessage #nullable·disable ReSharper·disable",
	},
	{
		extensions: ".ex .exs", testFiles: "*_test",
		comment: "#",
		strings: []quote{{open: `"""`, close: `"""`, long: true}},
		test:    `(?:test|property)[ (](` + literal + `)`,
		suite:   `(?:describe|defmodule) (` + literal + `|[\w.]+)`, attribute: "@tag",
		skipHead: ":skip skip: :pending", skipBody: "@moduletag·:skip @describetag·:skip",
		focusHead: ":focus",
		suppress:  "credo:disable @dialyzer",
	},
	{
		extensions: ".swift", testFiles: "*Test *Tests",
		comment: "//", blocks: true,
		strings: []quote{{open: `"""`, close: `"""`, long: true}},
		test:    `(?:@\w+ )?func (test\w*)|@Test\b(?s:.*?)\bfunc (\w+)`, suite: class, attribute: "@",
		skipHead: ".disabled(", skipBody: "XCTSkip XCTSkipIf XCTSkipUnless XCTExpectFailure",
		suppress: "swiftlint:disable swiftformat:disable swift-format-ignore",
	},
	{
		extensions: ".dart", testFiles: "*_test",
		comment: "//", blocks: true,
		strings: []quote{{open: `"""`, close: `"""`, long: true}, {open: "'''", close: "'''", long: true}},
		test:    `test(?:Widgets)?\(\s*(` + literal + `)`, suite: `group\(\s*(` + literal + `)`,
		skipBody: "skip:", skipFile: "@Skip(", focusHead: "solo:",
		suppress: "//·ignore: ignore_for_file:",
	},
	{
		extensions: ".c .h .cc .cpp .cxx .hpp", testFiles: "*_test *_tests *_unittest *-test test_*",
		comment: "//", blocks: true,
		strings:  []quote{{open: `R"(`, close: `)"`, long: true, raw: true}},
		test:     `(?:TYPED_)?TEST(?:_[FP]|_CASE)?\((?:\w+,\s*)?(?:DISABLED_)?(\w+|` + literal + `)`,
		skipHead: "DISABLED_", skipBody: "GTEST_SKIP( SKIP(",
		suppress: "NOLINTNEXTLINE NOLINTBEGIN diagnostic·ignored cppcheck-suppress clang-format·off",
	},
	{
		extensions: ".sh .bash .bats", testFiles: "test_* *_test *.test",
		comment:  "#",
		test:     `@test (` + literal + `)|(?:function )?(test_\w+)\s*\(\)`,
		skipBody: "^skip",
		suppress: "shellcheck·disable",
	},
}
