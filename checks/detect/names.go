// Package detect reads a project's files and proposes its first checks.toml. It runs nothing.
package detect

import (
	"cmp"
	"fmt"
	"strings"
)

// nameChecks gives each check a name of its own. It uses the role alone where that is enough.
func (p *project) nameChecks() {
	base := func(c Check) string {
		if c.dir == "" {
			return string(c.role)
		}
		return slug(c.dir) + "-" + string(c.role)
	}
	uses, taken := map[string]int{}, map[string]bool{}
	for _, c := range p.Checks {
		uses[base(c)]++
	}
	for i, c := range p.Checks {
		name := base(c)
		if uses[name] > 1 {
			tool := cmp.Or(c.tool, string(c.toolchain), "ci")
			name = strings.TrimSuffix(name, string(c.role)) + tool + "-" + string(c.role)
		}
		unique := name
		for n := 2; taken[unique]; n++ {
			unique = fmt.Sprintf("%s-%d", name, n)
		}
		p.Checks[i].Name, taken[unique] = unique, true
	}
}

// slug is a folder's path as part of a check's name. Of a long one it keeps the last words.
func slug(dir string) string {
	const maxLength = 32
	words := wordsOf(dir)
	for len(words) > 1 && len(strings.Join(words, "-")) > maxLength {
		words = words[1:]
	}
	return cmp.Or(strings.Join(words, "-"), "folder")
}

// wordsOf lists the runs of letters and digits in a name, in lower case.
func wordsOf(name string) []string {
	isSeparator := func(r rune) bool { return (r < 'a' || r > 'z') && (r < '0' || r > '9') }
	return strings.FieldsFunc(strings.ToLower(name), isSeparator)
}
