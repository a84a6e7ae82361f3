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
# protect = [".env", "migrations/**"]
`

const aheadAdvice = `Add "ahead = true" if two runs at once cannot collide over a database, a port or a file.`

// TOML is the text of the proposed checks.toml.
func (p Proposal) TOML() string {
	var out strings.Builder
	out.WriteString(header)
	if len(p.Checks) == 0 {
		out.WriteString(example)
	}
	for _, c := range p.Checks {
		c.write(&out)
	}
	return out.String() + footer
}

func (c Check) write(out *strings.Builder) {
	key := func(name string, values ...string) {
		values = slices.DeleteFunc(slices.Clone(values), func(value string) bool { return value == "" })
		for i, value := range values {
			values[i] = tomlString(value)
		}
		if len(values) == 1 {
			fmt.Fprintf(out, "%s = %s\n", name, values[0])
		} else if len(values) > 1 {
			fmt.Fprintf(out, "%s = [%s]\n", name, strings.Join(values, ", "))
		}
	}
	fmt.Fprintf(out, "\n[check.%s]\n", c.Name)
	if c.comment != "" {
		fmt.Fprintf(out, "# %s\n", c.comment)
	}
	key("run", c.Run)
	key("fix", c.Fix)
	key("dir", c.dir)
	var env []string
	for _, variable := range c.env {
		env = append(env, variable[0]+" = "+tomlString(variable[1]))
	}
	if len(env) > 0 {
		fmt.Fprintf(out, "env = { %s }\n", strings.Join(env, ", "))
	}
	key("glob", c.glob...)
	key("exclude", c.exclude...)
	key("inputs", slices.Compact(slices.Sorted(slices.Values(c.inputs)))...)
	if c.slow {
		key("timeout", "8m")
	}
	if c.exclusive {
		out.WriteString("exclusive = true\n")
	}
	if c.failOnOutput {
		out.WriteString("fail_on_output = true\n")
	}
	if c.static {
		out.WriteString("ahead = true\n")
	} else if c.role == roleTest || c.role == roleAll {
		fmt.Fprintf(out, "# %s\n", aheadAdvice)
	}
}

// tomlString is not strconv.Quote, whose \x and \a escapes TOML lacks.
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
