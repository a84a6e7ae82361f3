package checks

import (
	"slices"
	"strconv"
	"strings"
)

// validateNeeds reports names that no check has, and cycles. tables[i] is where list[i] was read from.
func validateNeeds(list []Check, tables []value) {
	index := make(map[string]int, len(list))
	for i, check := range list {
		index[check.Name] = i
	}
	needsKey := func(i int) value {
		keys := tables[i].entries("")
		return keys[slices.IndexFunc(keys, func(v value) bool { return v.name == "needs" })]
	}
	const unseen, open, done = 0, 1, 2
	progress := make([]int, len(list))
	var trail []string
	var visit func(i int)
	visit = func(i int) {
		progress[i], trail = open, append(trail, list[i].Name)
		for _, name := range list[i].Needs {
			switch j, known := index[name]; {
			case len(tables[i].doc.mistakes) == maxMistakes:
			case !known:
				needsKey(i).fail("%s", NoSuchCheck(name, Config{Checks: list}.Names()))
			case progress[j] == open:
				cycle := strings.Join(trail[slices.Index(trail, name):], " -> ") + " -> " + name
				needsKey(i).fail("the checks wait for each other in a cycle (%s); remove one of these needs", cycle)
			case progress[j] == unseen:
				visit(j)
			}
		}
		progress[i], trail = done, trail[:len(trail)-1]
	}
	for i := range list {
		if progress[i] == unseen {
			visit(i)
		}
	}
}

// NoSuchCheck words the complaint about a name that is not among the checks' names.
func NoSuchCheck(name string, names []string) string {
	complaint := "no check is named " + strconv.Quote(name) + "; "
	if guess := Nearest(name, names); guess != "" {
		return complaint + `did you mean "` + guess + `"?`
	}
	return complaint + "the checks are " + strings.Join(names, ", ")
}
