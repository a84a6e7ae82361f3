package guard

import (
	"slices"
	"strings"
	"unicode"

	"turngate/guard/paths"
	"turngate/guard/shell"
)

// effects reduces the call to what it would do.
func (j *judge) effects() shell.Result {
	written, removed, writer := j.Writes, j.Removes, j.Action == EditsFiles
	if fields := j.configuredFields(); fields != nil {
		written, writer = slices.Concat(written, j.fieldPaths(fields...)), true
	} else if j.Action == Unknown {
		written, removed, writer = j.filesystemServer()
	}
	switch {
	case j.Action == RunsShell:
		return shell.Analyse(j.Command, j.env(j.Cwd, j.watch()))
	case writer && !interpretable(written, removed):
		j.verdict.MayWrite = true
		j.rule(Ruling{Deny, RuleNoPath}, func() string { return noPath(j.Tool) })
		return shell.Result{}
	case writer:
		return shell.Edits(j.Tool, written, removed, j.env(j.Cwd, nil))
	case j.Action == RunsForeign:
		// Programs are called alike in most shells, which is enough for deny_commands.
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

func (j *judge) unreadable(why string) shell.Result {
	e := shell.Effect{Op: shell.Run, IsDir: true, By: j.Tool, Note: why}
	if j.Action == RunsForeign { // a server, unlike a shell, does not work in the call's folder
		e.Path = j.real(j.Cwd)
	}
	return shell.Result{Effects: []shell.Effect{e}}
}

func (j *judge) env(dir string, watch func([]string)) shell.Env {
	disk := &paths.Disk{Style: j.style}
	disk.Trust(j.top)
	return shell.Env{
		Dir:      j.style.Clean(j.style.Abs(j.top, dir)),
		Disk:     disk,
		Getenv:   j.Getenv,
		Guarded:  j.guarded,
		Patchers: j.Patchers,
		Watch:    watch,
		Patience: j.Patience,
	}
}

func interpretable(written, removed []string) bool {
	bad := func(name string) bool {
		return strings.TrimSpace(name) == "" || strings.ContainsAny(name, "\x00\x01\x02")
	}
	return len(written)+len(removed) > 0 && !slices.ContainsFunc(written, bad) && !slices.ContainsFunc(removed, bad)
}

func (j *judge) configuredFields() (fields []string) {
	for _, tool := range j.Rules.Tools {
		if tool.Name.Match(j.Tool) {
			fields = append(fields, tool.Fields...)
		}
	}
	return fields
}

// fieldPaths reads paths as MCP servers do, which take ~ and file:// too.
func (j *judge) fieldPaths(fields ...string) (names []string) {
	if j.Field == nil {
		return nil
	}
	for _, field := range fields {
		for _, name := range j.Field(field) {
			if name = strings.TrimPrefix(name, "file://"); name == "~" || strings.HasPrefix(name, "~/") {
				name = j.Getenv("HOME") + name[1:]
			}
			names = append(names, name)
		}
	}
	return names
}

// filesystemServer knows the tools of the reference MCP filesystem server, under whatever name it is registered.
func (j *judge) filesystemServer() (written, removed []string, ok bool) {
	name := strings.ToLower(j.Tool)
	for _, tool := range [...]string{"write_file", "edit_file", "create_directory", "move_file"} {
		server, found := strings.CutSuffix(name, tool)
		if !found || !strings.HasPrefix(server, "mcp") {
			continue
		}
		written, removed = j.fieldPaths("path", "destination"), j.fieldPaths("source")
		if tool != "move_file" {
			removed = nil
		}
		// Another server's tool of the same name may have other fields.
		return written, removed, len(written) > 0 || strings.Contains(server, "file") || strings.Contains(server, "_fs_")
	}
	return nil, nil, false
}

// soundsLikeWriting goes by the first verb in a tool's own name.
func soundsLikeWriting(tool string) bool {
	if at := strings.LastIndex(tool, "__"); at >= 0 {
		tool = tool[at:]
	}
	var spaced strings.Builder
	for i, r := range tool {
		if unicode.IsUpper(r) && i > 0 && unicode.IsLower(rune(tool[i-1])) {
			spaced.WriteByte(' ')
		}
		spaced.WriteRune(unicode.ToLower(r))
	}
	for word := range strings.FieldsFuncSeq(spaced.String(), func(r rune) bool { return !unicode.IsLetter(r) }) {
		switch word {
		case "get", "list", "read", "search", "find", "fetch", "view", "show", "describe", "query", "lookup", "check", "preview", "diff", "status", "log":
			return false
		case "write", "edit", "create", "delete", "remove", "move", "rename", "copy", "update", "replace", "insert", "append", "patch", "apply",
			"save", "put", "push", "commit", "merge", "upload", "mkdir", "set", "add", "modify", "overwrite", "drop", "truncate", "reset",
			"checkout", "revert", "install", "upsert", "publish", "deploy", "format", "fix", "refactor":
			return true
		}
	}
	return false
}

func isTurngate(e shell.Effect) bool {
	return e.By == "turngate" || strings.HasPrefix(e.By, "turngate ")
}
