package checks

import (
	"slices"
	"strconv"
	"strings"
)

// validateNeeds reports names that no check has, cycles, and advisory checks that others depend on.
// tables[i] is where list[i] was read from.
func validateNeeds(list []Check, tables []value) {
	search := needsSearch{
		checks:   list,
		tables:   tables,
		index:    make(map[string]int, len(list)),
		progress: make([]visitState, len(list)),
	}
	for i, check := range list {
		search.index[check.Name] = i
	}
	for i := range list {
		if search.progress[i] == unvisited {
			search.visit(i)
		}
	}
}

// A needsSearch follows the checks' needs, depth first.
type needsSearch struct {
	checks   []Check
	tables   []value
	index    map[string]int // each check's place, by its name
	progress []visitState
	trail    []string // the names of the checks being visited, the outermost first
}

type visitState int

const (
	unvisited visitState = iota
	visiting
	visited
)

func (s *needsSearch) visit(i int) {
	s.progress[i] = visiting
	s.trail = append(s.trail, s.checks[i].Name)
	for _, name := range s.checks[i].Needs {
		switch j, known := s.index[name]; {
		case len(s.tables[i].doc.mistakes) == maxMistakes:
		case !known:
			s.tables[i].entry("needs").fail("%s", NoSuchCheck(name, Config{Checks: s.checks}.Names()))
		case s.progress[j] == visiting:
			cycle := strings.Join(s.trail[slices.Index(s.trail, name):], " -> ") + " -> " + name
			s.tables[i].entry("needs").fail("the checks wait for each other in a cycle (%s); remove one of these needs", cycle)
		case s.checks[j].Advisory && !s.checks[i].Advisory:
			// To hold this check back would block, and to run it on a failed build could pass falsely.
			s.tables[i].entry("needs").fail("%q is advisory, so nothing that blocks can depend on it; "+
				"make both checks advisory or neither, or remove the need", name)
		case s.progress[j] == unvisited:
			s.visit(j)
		}
	}
	s.progress[i] = visited
	s.trail = s.trail[:len(s.trail)-1]
}

// NoSuchCheck words the complaint about a name that is not among the checks' names.
func NoSuchCheck(name string, names []string) string {
	complaint := "no check is named " + strconv.Quote(name) + "; "
	if guess := Nearest(name, names); guess != "" {
		return complaint + `did you mean "` + guess + `"?`
	}
	return complaint + "the checks are " + strings.Join(names, ", ")
}
