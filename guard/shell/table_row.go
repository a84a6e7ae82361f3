package shell

// A program is one row of the tables: how a command's arguments are spelled, and what it does with them.
// Lists are separated by spaces.
type program struct {
	names string // for a subcommand, "-" stands for none
	does  action

	// These are as in grammar. The options in outputs, outDirs and chdir need not be repeated in values.
	values, optional string
	words, ordered   bool

	when   string // options without which it only reads
	unless string // options with which it only reads
	orRuns bool   // where when or unless rule out does, it runs something instead

	outputs string // options that name a file it writes
	outDirs string // options that name a folder it writes in
	chdir   string // options that name the folder it works in
	script  string // options whose value is a shell command that it runs
	marker  string // for wrapsAfter, the words that end its own arguments
	skip    int    // leading operands that are not paths, or not part of the wrapped command
	files   string // files in its folder that it changes without being told

	subs []program // does holds for any other subcommand
}

// An action is what a program does with its operands.
type action uint8

const (
	reads         action = iota // changes nothing, and prints something that is not known
	runs                        // something that cannot be read from the command
	silent                      // reads, and prints nothing
	writes                      // each operand
	writesFirst                 // and reads the others
	writesSecond                // and reads the first
	writesLast                  // and reads the others
	removes                     // each operand
	makesDirs                   // each operand
	formats                     // each operand: a file, a folder or a quoted glob; the current folder if there is none
	writesHere                  // files that it does not name, in the current folder
	writesInDir                 // the same, in the folder that the first operand names, if any
	installs                    // packages in the current folder
	wraps                       // the command in its operands
	wrapsAfter                  // the command after its marker, or in its script option
	runsTask                    // the task of the project's that its operands name, or else that command
	sends                       // a change to a server, and none to files
	queriesByVerb               // only reads if its first verb does, however many nouns come before
	launches                    // the formatter that its first operand names, or else a script
	scripts                     // its operands, joined into a shell command

	// Each of these has a function of its own in dispatch.
	tests       // only has an exit status
	interprets  // a shell script
	prints      // something that can be worked out
	filters     // lines
	searches    // files or its input, as grep does
	copies      // as cp, mv and ln do
	transfers   // as rsync and scp do
	changesMode // or the owner of its operands
	archives    // packs or unpacks
	compresses  // each operand into a file beside it
	edits       // a stream, or files in place
	patches     // the files that a diff names
	downloads   // to a file or to its output
	finds       // files, and may act on them
	repeats     // a command for each item of its input
	setsEnv     // and runs the command that follows
	special     // has a case of its own in shell.special
	isGit       // and goes on in gitCommands

	// These are for git's subcommands.
	changesGit  // the index, HEAD or refs
	changesRefs // unless it has no operands, when it lists them
	hasOwnRule  // has a case of its own in repository.run or changeFiles
)

// noRule is the note on a special or hasOwnRule row that lacks its case. A test makes sure that none does.
const noRule = "the guard has no rule for it"

// grammar gathers what a row says about the spelling of options.
func (p *program) grammar() grammar {
	return grammar{
		values:   p.values + " " + p.outputs + " " + p.outDirs + " " + p.chdir + " " + p.script,
		optional: p.optional,
		words:    p.words,
		ordered:  p.ordered,
	}
}

// findIn returns the row for a name, or nil. The tables are searched and not indexed, since a map would have to be
// built on every start of the binary.
func findIn(table []program, name string) *program {
	for i := range table {
		if inList(table[i].names, name) {
			return &table[i]
		}
	}
	return nil
}

// programTables lists the tables, those of the commonest programs first.
func programTables() [9][]program {
	return [...][]program{
		core, wrappers, fileTools, formatters, packageManagers, devTools, launchers, services, macTools,
	}
}

// findProgram returns the row for a program, or nil if no table has one.
func findProgram(name string) *program {
	for _, table := range programTables() {
		if p := findIn(table, name); p != nil {
			return p
		}
	}
	return nil
}
