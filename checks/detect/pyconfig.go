package detect

import (
	"cmp"
	"io/fs"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/BurntSushi/toml"

	"turngate/checks"
)

// ruffFiles is what ruff's settings say about the files that it finds.
type ruffFiles struct {
	Include       []string `toml:"include"`
	ExtendInclude []string `toml:"extend-include"`
}

// blackFiles is the same for black. Each value is a regular expression.
type blackFiles struct {
	Include       string `toml:"include"`
	Exclude       string `toml:"exclude"`
	ExtendExclude string `toml:"extend-exclude"`
	OldExtend     string `toml:"extend_exclude"`
	ForceExclude  string `toml:"force-exclude"`
}

type toolSettings struct {
	Ruff  ruffFiles
	Black blackFiles
}

func (f folder) toolSettings() toolSettings {
	var manifest struct{ Tool toolSettings }
	// Each tool will say what is wrong with its settings.
	_, _ = toml.Decode(f.read("pyproject.toml"), &manifest)
	_, _ = toml.Decode(f.read(f.firstPresent(".ruff.toml", "ruff.toml")), &manifest.Tool.Ruff)
	return manifest.Tool
}

// adaptRuff gives it the files that it would find. Unlike "exclude", "include" never applies to a named file.
func adaptRuff(f folder, _ command, c *Check) []string {
	settings := f.toolSettings().Ruff
	formats := c.role == roleFormat
	switch {
	case len(settings.Include) > 0:
		c.glob = f.patternsOf(settings.Include)
	case !formats && f.has("pyproject.toml"):
		c.glob = append(c.glob, f.glob("pyproject.toml"))
	case formats && f.ruffReadsMarkdown():
		c.glob = []string{f.glob("*.{py,pyi,ipynb,md}")}
		c.comment = `Ruff before 0.16 cannot read Markdown; for such a version, take "md" out of glob.`
	}
	c.glob = append(c.glob, f.patternsOf(settings.ExtendInclude)...)
	return nil
}

// ruffReadsMarkdown is false if the project is seen to use a version before 0.16.
func (f folder) ruffReadsMarkdown() bool {
	for _, outer := range f.selfAndAbove() {
		if minor, found := outer.ruffMinorVersion(); found {
			return minor >= 16
		}
	}
	return true
}

// ruffMinorVersion finds the N of 0.N in an environment, a lock file or a pin.
func (f folder) ruffMinorVersion() (int, bool) {
	installed, _ := fs.Glob(f.top, literal(f.path(""))+"/*venv/lib/*/site-packages/ruff-*.dist-info")
	text := strings.Join(installed, "\n") + f.read("uv.lock", "poetry.lock", "pdm.lock") + newPython(f).manifests
	text = strings.NewReplacer(" ", "", `"`, "", "'", "").Replace(text)
	for _, lead := range []string{"/ruff-0.", "name=ruff\nversion=0.", "ruff==0.", "ruff~=0.", "ruff=^0.", "ruff=0."} {
		if _, rest, found := strings.Cut(text, lead); found {
			digits := rest[:len(rest)-len(strings.TrimLeft(rest, "0123456789"))]
			minor, err := strconv.Atoi(digits)
			return minor, err == nil
		}
	}
	return 0, false
}

// adaptBlack repeats its exclusions in --force-exclude, the only one that applies to a named file.
func adaptBlack(f folder, args command, c *Check) []string {
	settings := f.toolSettings().Black
	if settings.Include != "" && !strings.Contains(settings.Include, "ipynb") {
		c.glob = []string{f.glob("*.{py,pyi}")}
	}
	exclude := cmp.Or(strings.Join(args.values("--exclude"), "|"), settings.Exclude)
	if exclude == "" {
		f.excludeFrom(c, "build/", "dist/", "_build/", "buck-out/", "venv/", ".venv/", ".eggs/", ".tox/", ".nox/",
			".vscode/", ".ipynb_checkpoints/", "__pypackages__/")
	}
	extend := cmp.Or(strings.Join(args.values("--extend-exclude"), "|"), settings.ExtendExclude, settings.OldExtend)
	if exclude == "" && extend == "" {
		return nil
	}
	var expressions []string
	for _, expression := range append(args.values("--force-exclude"), exclude, extend, settings.ForceExclude) {
		if joined := onOneLine(expression); joined != "" {
			expressions = append(expressions, joined)
		}
	}
	c.comment = "Black applies only --force-exclude to named files, so it repeats the exclusions of black's settings."
	return []string{"--force-exclude=" + strings.Join(expressions, "|")}
}

// onOneLine drops the comments and spaces of an expression of several lines, as black does.
func onOneLine(expression string) string {
	if !strings.Contains(expression, "\n") {
		return expression
	}
	var joined strings.Builder
	for line := range strings.Lines(expression) {
		line, _, _ = strings.Cut(line, "#")
		joined.WriteString(strings.Join(strings.Fields(line), ""))
	}
	return joined.String()
}

// adaptFlake8 repeats its exclusions in the check's, as it applies none of them to a named file's folders.
func adaptFlake8(f folder, args command, c *Check) []string {
	config := f.read("setup.cfg", "tox.ini", ".flake8")
	lists := append(args.values("--exclude", "--extend-exclude"), ".tox,.nox,.eggs,*.egg")
	for _, key := range []string{"exclude", "extend-exclude", "extend_exclude"} {
		lists = append(lists, iniValue(config, "[flake8]", key))
	}
	f.excludeFrom(c, splitList(strings.Join(lists, ","))...)
	return nil
}

// iniValue is the lines of a key's value, without their comments.
func iniValue(config, section, key string) string {
	var value string
	inSection, inValue := false, false
	for line := range strings.Lines(config) {
		text, _, _ := strings.Cut(line, "#")
		switch name, rest, _ := strings.Cut(text, "="); {
		case strings.TrimSpace(text) == "":
		case text[0] == '[':
			inSection, inValue = strings.TrimSpace(text) == section, false
		case text[0] != ' ' && text[0] != '\t':
			inValue = inSection && strings.TrimSpace(name) == key
			if inValue {
				value += strings.TrimSpace(rest) + "\n"
			}
		case inValue:
			value += strings.TrimSpace(text) + "\n"
		}
	}
	return value
}

// excludeFrom adds the patterns that match a file of the project. Doctor would warn of the others.
func (f folder) excludeFrom(c *Check, toolPatterns ...string) {
	for _, line := range f.patternsOf(toolPatterns) {
		pattern, err := checks.Compile(line)
		if err == nil && slices.ContainsFunc(f.files, pattern.Match) && !slices.Contains(c.exclude, line) {
			c.exclude = append(c.exclude, line)
		}
	}
}

// patternsOf turns a Python tool's patterns, in which "*" also matches a slash, into turngate's.
func (f folder) patternsOf(toolPatterns []string) []string {
	var lines []string
	for _, pattern := range toolPatterns {
		if !strings.Contains(strings.TrimSuffix(pattern, "/"), "/") {
			lines = append(lines, f.glob(pattern))
			continue
		}
		anyDepth := strings.ReplaceAll("/"+path.Clean(pattern), "/*", "/**/*")
		anyDepth = strings.NewReplacer("/**/**/", "/**/", "/**/*/", "/**/").Replace(anyDepth)
		lines = append(lines, f.anchored(strings.TrimSuffix(anyDepth[1:], "**/*")))
	}
	return slices.DeleteFunc(lines, func(line string) bool { return !isGlob(line) })
}

// isGlob says whether a line may stand in a check's glob.
func isGlob(line string) bool {
	pattern, err := checks.Compile(line)
	return err == nil && strings.TrimSpace(line) != "" && len(pattern.Roots()) > 0 && !pattern.Inside().LeaveTop()
}
