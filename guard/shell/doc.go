// Package shell works out what a command line would do to files and checkouts, without running any of it.
//
// It walks the syntax tree as a shell would, with values that may be partly unknown, and notes each
// change on a paths.Disk so that later commands in the line see it. Programs are rows in tables,
// and package inline reads the scripts of python -c and node -e.
// It judges nothing: package guard decides what to say about each Effect.
//
// # One command, followed through
//
//		cd src && sed -i s/a/b/ *.go
//
//	 1. Analyse makes a shell in Env.Dir. script parses the text, and list runs each statement.
//	 2. andOr runs the left side. simple expands its words, and builtin hands them to cd, which finds
//	    src on the disk. Its outcome is that it passed, with src as the shell's folder.
//	 3. The right side starts from that outcome. fields expands its words, and glob matches *.go.
//	 4. sed is no builtin, so execute finds its row in the table core. resolveRow sorts the arguments
//	    into options and operands, and perform goes by the row's action, which leads to shell.sed.
//	 5. sed sees -i. For each file, note resolves the path and records a Write, and putOnDisk lets any
//	    later command see the new file. The real disk is only ever read.
//
// # A value receiver is a subshell
//
// A shell is a small struct. A method on (sh shell) works on a copy, so its changes to the folder, the
// variables and the streams end with it, unless it returns them in an outcome. A method on (sh *shell)
// changes its caller's shell. All copies share one analysis, so effects and changes to the disk stay,
// as they would after a real subshell.
//
// # What is not known
//
// Text that cannot be worked out is a mark in the string: see unknown and unknownName. A status may be
// unsure, and then both branches run, so a command has a list of outcomes. A command that cannot be read
// at all is a Run. Work is counted with spend, and past a limit the analysis stops and says so.
//
// # Files
//
//	effect.go    the API
//	analysis.go  what all the shells of a command line share
//	limit.go     the bounds on work
//	lang_*       the shell language: statements, builtins, variables and streams
//	word_*       a word to its arguments
//	disk_*       effects on paths, searches, and taking a branch's changes back
//	table_*      a row for each program; table_row.go says what a row means
//	tool_*       running a row, and the programs that need code of their own
//	git_*        git's subcommands and aliases, and the files of a repository that they read
package shell
