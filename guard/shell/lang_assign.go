package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// assign carries out name=value, name+=value and name=(a b).
func (sh *shell) assign(a *syntax.Assign) {
	name := a.Name.Value
	var values []string
	if a.Append {
		values, _ = sh.lookup(name)
	}
	switch {
	case a.Array != nil:
		values = slices.Clone(values)
		for _, elem := range a.Array.Elems {
			if elem.Index != nil {
				values = append(values, sh.assignElement(name, elem.Index, elem.Value))
			} else if elem.Value != nil {
				values = append(values, sh.fields([]*syntax.Word{elem.Value}, true)...)
			}
		}
	case a.Index != nil:
		values = slices.Concat(sh.values(name), []string{sh.assignElement(name, a.Index, a.Value)})
	default:
		values = []string{strings.Join(values, "") + sh.text(a.Value)}
	}
	sh.spend(len(values)/8, len(strings.Join(values, "")))
	sh.set(name, values...)
}

// assignElement binds name[key] by itself. The caller also appends the value to the array, so that a loop meets it.
func (sh *shell) assignElement(name string, index syntax.ArithmExpr, word *syntax.Word) string {
	value := sh.text(word)
	sh.set(name + keyedMark)
	if key, ok := index.(*syntax.Word); ok {
		sh.set(name+"["+sh.text(key)+"]", value)
	} else {
		sh.runSubstitutions(index)
	}
	return value
}

// declare carries out export, local, declare, typeset and readonly.
func (sh *shell) declare(c *syntax.DeclClause) {
	var flags string
	for _, a := range c.Args {
		var name string
		// An argument without a name is an option, or an assignment that appears only once it is expanded.
		if a.Name != nil {
			name = a.Name.Value
			if !a.Naked {
				sh.assign(sh.lastOfBraces(a))
			}
		} else if word := sh.text(a.Value); strings.HasPrefix(word, "-") {
			flags += word
			continue
		} else if before, value, ok := strings.Cut(word, "="); ok {
			name = before
			sh.set(name, value)
		}
		exports := c.Variant.Value == "export" || strings.Contains(flags, "x")
		if strings.Contains(flags, "f") {
			name += functionMark
		}
		if b := sh.binding(name); b != nil && exports {
			sh.bind(binding{name: name, values: b.values, body: b.body, exported: !strings.Contains(flags, "n")})
		}
		isLocal := inList("local declare typeset", c.Variant.Value) && !strings.Contains(flags, "g")
		if isLocal {
			sh.set(localsKey, slices.Concat(sh.values(localsKey), []string{name})...)
			sh.spend(len(sh.values(localsKey))/8, 0)
		}
	}
}

// lastOfBraces reads "local v={a,b}" as bash does: as two arguments, of which the last stands.
func (sh *shell) lastOfBraces(a *syntax.Assign) *syntax.Assign {
	if a.Value == nil {
		return a
	}
	words, last := sh.braces(a.Value), *a
	last.Value = &syntax.Word{Parts: words[len(words)-1]}
	return &last
}
