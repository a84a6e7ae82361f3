//go:build unix

package shell

import (
	"slices"
	"strings"
	"testing"
)

// commandsThatDo spells out every command in a table, subcommands included, whose row has the given action.
func commandsThatDo(does action, prefix string, table []program) (commands []string) {
	for _, row := range table {
		for name := range strings.FieldsSeq(row.names) {
			if row.does == does {
				// The operand is no subcommand, so that this row applies and not one below it.
				commands = append(commands, prefix+name+" operand")
			}
			commands = append(commands, commandsThatDo(does, prefix+name+" ", row.subs)...)
		}
	}
	return commands
}

// lacksRule says whether a command reached a switch that has no case for it.
func lacksRule(result Result) bool {
	return slices.ContainsFunc(result.Effects, func(e Effect) bool { return e.Note == noRule })
}

func TestEachRowThatNeedsACaseHasOne(t *testing.T) {
	dir := scratchDir(t)
	tables := programTables()
	programs := slices.Concat(tables[:]...)
	for name, commands := range map[string][]string{
		"special":    commandsThatDo(special, "", programs),
		"hasOwnRule": commandsThatDo(hasOwnRule, "git ", gitCommands),
	} {
		if len(commands) == 0 {
			t.Errorf("no row is %s", name)
		}
		for _, command := range commands {
			if lacksRule(Analyse(command, envAt(dir))) {
				t.Errorf("%q is %s in the tables, but has no case", command, name)
			}
		}
	}
}

// A missing case must show, or the test above could not fail.
func TestARowWithoutACaseIsUnreadable(t *testing.T) {
	dir := scratchDir(t)
	for name, run := range map[string]func(shell){
		"special":    func(sh shell) { sh.special("new-tool", commandLine{}, nil) },
		"hasOwnRule": func(sh shell) { sh.repository(commandLine{}).run("new-subcommand", commandLine{}) },
	} {
		if result := analyse(envAt(dir), run); !lacksRule(result) {
			t.Errorf("%s: %+v", name, result)
		}
	}
}
