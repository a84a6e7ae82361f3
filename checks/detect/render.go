package detect

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
)

const header = `# turngate runs these when an agent stops, before a commit, and on "turngate run".
# "ahead = true" lets a check start in the background after an edit, so the agent does not wait for it.
`

const example = `
# No toolchain was recognised. A check is any command that fails when something is wrong:
# [check.test]
# run = "make test"
`

const footer = `
# Files that an agent must not change:
# [guard]
# protect = [".env", "config/release.json"]
`

const aheadAdvice = `Add "ahead = true" if two runs at once cannot collide over a database, a port or a file.`

const autofixAdvice = `With "autofix = true", Stop runs this fix first, on the files that the turn changed.`

// longTimeout fits a real suite, and ends before the whole of Stop does.
const longTimeout = "8m"

// TOML is the text of the proposed checks.toml.
func (p Proposal) TOML() string {
	var out strings.Builder
	out.WriteString(header)
	if len(p.Checks) == 0 {
		out.WriteString(example)
	}
	for _, c := range p.Checks {
		c.write(&out, p.neededBy(c))
	}
	if p.Setup != "" {
		out.WriteString("\n[worktree]\n# Installs the dependencies in a linked worktree, before its first check.\n")
		writeKey(&out, "setup", p.Setup)
	}
	return out.String() + footer
}

// neededBy names the check that has to run before this one, if there is one.
func (p Proposal) neededBy(c Check) string {
	for _, other := range p.Checks {
		isNeeded := c.needsBuild && other.role == roleBuild
		if c.needsRest { // the rest waits for the build
			isNeeded = other.Run == c.rest
		}
		if isNeeded && other.dir == c.dir {
			return other.Name
		}
	}
	return ""
}

func (c Check) write(out *strings.Builder, needs string) {
	fmt.Fprintf(out, "\n[check.%s]\n", c.Name)
	from := c.source
	if c.wasSplit {
		from += ", with {files} to keep it out of nested worktrees"
	}
	fmt.Fprintf(out, "# From %s.\n", printable(from))
	if c.comment != "" {
		fmt.Fprintf(out, "# %s\n", c.comment)
	}
	writeKey(out, "run", c.Run)
	writeKey(out, "fix", c.Fix)
	if c.role == roleFormat && strings.Contains(c.Fix, "{files}") {
		fmt.Fprintf(out, "# %s\n", autofixAdvice)
	}
	writeKey(out, "dir", c.dir)
	var env []string
	for _, variable := range c.env {
		env = append(env, variable.name+" = "+tomlString(variable.value))
	}
	if len(env) > 0 {
		fmt.Fprintf(out, "env = { %s }\n", strings.Join(env, ", "))
	}
	writeKey(out, "glob", c.glob...)
	writeKey(out, "exclude", c.exclude...)
	writeKey(out, "inputs", slices.Compact(slices.Sorted(slices.Values(c.inputs)))...)
	writeKey(out, "needs", needs)
	if c.slow || c.runsTests() {
		writeKey(out, "timeout", longTimeout)
	}
	if c.exclusive {
		out.WriteString("exclusive = true\n")
	}
	if c.advisory {
		out.WriteString("advisory = true\n")
	}
	if c.failOnOutput {
		out.WriteString("fail_on_output = true\n")
	}
	switch {
	case c.service == usesBrowser:
		fmt.Fprintf(out, "# Only on request, and no pass is reused: %s.\non = \"run\"\ncache = false\n", c.service)
	case c.service != "":
		fmt.Fprintf(out, "# Not at Stop, and no pass is reused: %s.\n", c.service)
		out.WriteString("on = [\"commit\", \"run\"]\ncache = false\n")
	case c.readOnly && needs == "":
		out.WriteString("ahead = true\n")
	case c.runsTests():
		fmt.Fprintf(out, "# %s\n", aheadAdvice)
	}
}

// writeKey writes one value as a string and several as a list. It leaves out those that are empty.
func writeKey(out *strings.Builder, name string, values ...string) {
	var quoted []string
	for _, value := range values {
		if value != "" {
			quoted = append(quoted, tomlString(value))
		}
	}
	if len(quoted) == 1 {
		fmt.Fprintf(out, "%s = %s\n", name, quoted[0])
	} else if len(quoted) > 1 {
		fmt.Fprintf(out, "%s = [%s]\n", name, strings.Join(quoted, ", "))
	}
}

// tomlString quotes text. It is not strconv.Quote, whose \x and \a escapes TOML lacks.
func tomlString(text string) string {
	var out strings.Builder
	for _, r := range text {
		switch {
		case r == '"' || r == '\\':
			out.WriteString(`\` + string(r))
		case unicode.IsControl(r):
			fmt.Fprintf(&out, `\u%04X`, r)
		default:
			out.WriteRune(r)
		}
	}
	return `"` + out.String() + `"`
}

// printable keeps a name from the project's files on one line of a comment.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}, text)
}
