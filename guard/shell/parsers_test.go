package shell

import "testing"

// FuzzSmallParsers checks that the parsers of aliases and SQL end, and make no more than they are given.
func FuzzSmallParsers(f *testing.F) {
	f.Add(`log "a b" \'c`)
	f.Add("select ';' -- a\n/* b */;\n.tables")
	f.Fuzz(func(t *testing.T, text string) {
		if max(len(splitAlias(text)), len(sqlStatements(text))-1) > len(text) {
			t.Errorf("too many parts of %q", text)
		}
	})
}
