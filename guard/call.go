package guard

import (
	"slices"
	"strings"
	"unicode"

	"turngate/guard/shell"
)

// effects reduces the call to what it would do.
func (j *judge) effects() shell.Result {
	written, removed, isWriter := j.namedFiles()
	switch {
	case j.Action == RunsShell:
		return shell.Analyse(j.Command, j.env(j.Cwd, j.watch()))
	case isWriter && !areUsable(written, removed):
		j.verdict.MayWrite = true
		j.record(deny(RuleNoPath), func() string { return noPath(j.Tool) })
		return shell.Result{}
	case isWriter:
		return shell.Edits(j.Tool, written, removed, j.env(j.Cwd, nil))
	case j.Action == RunsForeign:
		// Programs are called alike in most shells, which is enough for the rules about commands.
		if watch := j.watch(); watch != nil {
			shell.Analyse(j.Command, j.env(j.Cwd, watch))
		}
		return j.unreadable("its language is not bash or zsh")
	case j.Action == Unknown && soundsLikeWriting(j.Tool):
		return j.unreadable("its name says that it writes")
	}
	j.verdict.MayWrite = j.Action == Unknown
	return shell.Result{}
}

// namedFiles returns the files that the call's input names, and whether the tool is known to change those.
func (j *judge) namedFiles() (written, removed []string, isWriter bool) {
	if fields := j.configuredFields(); fields != nil {
		return slices.Concat(j.Writes, j.fieldPaths(fields...)), j.Removes, true
	}
	if j.Action == Unknown {
		return j.filesystemServer()
	}
	return j.Writes, j.Removes, j.Action == EditsFiles
}

// unreadable is the one effect of a call that may change anything.
func (j *judge) unreadable(why string) shell.Result {
	e := shell.Effect{Op: shell.Run, IsDir: true, By: j.Tool, Note: why}
	if j.Action == RunsForeign { // a server, unlike a shell, does not work in the call's folder
		e.Path, e.Args = j.real(j.Cwd), []string{j.Tool, j.Command}
	}
	return shell.Result{Effects: []shell.Effect{e}}
}

// env is what an analysis starts with. Each has a disk of its own, on which it notes its changes.
func (j *judge) env(dir string, watch func([]string)) shell.Env {
	return shell.Env{
		Dir:      j.style.Clean(j.style.Abs(j.top, dir)),
		Disk:     j.newDisk(),
		Getenv:   j.Getenv,
		Guarded:  j.guarded,
		IsClean:  j.hasNothingToStash,
		Patchers: j.Patchers,
		Watch:    watch,
		Patience: j.Patience,
	}
}

// areUsable says whether there is a path, and every one could name a file.
func areUsable(written, removed []string) bool {
	bad := func(name string) bool {
		return strings.TrimSpace(name) == "" || strings.ContainsAny(name, "\x00"+shell.UnknownMarks)
	}
	return len(written)+len(removed) > 0 && !slices.ContainsFunc(written, bad) && !slices.ContainsFunc(removed, bad)
}

// configuredFields lists the input fields that [guard.tools] says hold the tool's paths.
func (j *judge) configuredFields() []string {
	var fields []string
	for _, tool := range j.Rules.Tools {
		if tool.Name.Match(j.Tool) {
			fields = append(fields, tool.Fields...)
		}
	}
	return fields
}

// fieldPaths reads the paths in input fields as MCP servers do, which take ~ and file:// too.
func (j *judge) fieldPaths(fields ...string) []string {
	if j.Field == nil {
		return nil
	}
	var names []string
	for _, field := range fields {
		for _, name := range j.Field(field) {
			name = strings.TrimPrefix(name, "file://")
			if name == "~" || strings.HasPrefix(name, "~/") {
				name = j.Getenv("HOME") + name[1:]
			}
			names = append(names, name)
		}
	}
	return names
}

// filesystemServer is namedFiles for the reference MCP filesystem server, under whatever name it is registered.
func (j *judge) filesystemServer() (written, removed []string, isWriter bool) {
	name := strings.ToLower(j.Tool)
	for _, tool := range [...]string{"write_file", "edit_file", "create_directory", "move_file"} {
		server, found := strings.CutSuffix(name, tool)
		if !found || !strings.HasPrefix(server, "mcp") {
			continue
		}
		written = j.fieldPaths("path", "destination")
		if tool == "move_file" {
			removed = j.fieldPaths("source")
		}
		// Another server's tool of the same name may have other fields.
		servesFiles := strings.Contains(server, "file") || strings.Contains(server, "_fs_")
		return written, removed, len(written) > 0 || servesFiles
	}
	return nil, nil, false
}

// soundsLikeWriting says whether the first known verb in a tool's own name is one that changes something.
func soundsLikeWriting(tool string) bool {
	if serverEnd := strings.LastIndex(tool, "__"); serverEnd >= 0 {
		tool = tool[serverEnd:]
	}
	for _, word := range wordsOf(tool) {
		switch word {
		case "get", "list", "read", "search", "find", "fetch", "view", "show", "describe", "query", "lookup",
			"check", "preview", "diff", "status", "log":
			return false
		case "write", "edit", "create", "delete", "remove", "move", "rename", "copy", "update", "replace", "insert",
			"append", "patch", "apply", "save", "put", "push", "commit", "merge", "upload", "mkdir", "set", "add",
			"modify", "overwrite", "drop", "truncate", "reset", "checkout", "revert", "install", "upsert", "publish",
			"deploy", "format", "fix", "refactor":
			return true
		}
	}
	return false
}

// wordsOf splits a name such as createPullRequest or create_issue into words in lower case.
func wordsOf(name string) []string {
	var spaced strings.Builder
	for i, r := range name {
		if unicode.IsUpper(r) && i > 0 && unicode.IsLower(rune(name[i-1])) {
			spaced.WriteByte(' ')
		}
		spaced.WriteRune(unicode.ToLower(r))
	}
	return strings.FieldsFunc(spaced.String(), func(r rune) bool { return !unicode.IsLetter(r) })
}

func isTurngate(e shell.Effect) bool {
	return e.By == "turngate" || strings.HasPrefix(e.By, "turngate ")
}
