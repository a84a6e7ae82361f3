package shell

import (
	"strconv"
	"strings"

	"turngate/guard/paths"
)

// patch runs patch(1), which changes the file that it is given, or else those that its diff names.
func (sh *shell) patch(l commandLine) {
	switch {
	case l.has("-o --output"): // which the row has noted
	case len(l.operands) > 0:
		sh.overwrite(l.operands[0])
	default:
		strip, err := strconv.Atoi(l.last("-p --strip", ""))
		if err != nil {
			strip = -1
		}
		sh.applyDiff(sh.input(l.all("-i --input")), ".", strip, false)
	}
}

// applyDiff notes the files that a diff changes under dir. A strip of -1 keeps only each file's own name.
func (sh *shell) applyDiff(diff, dir string, strip int, byGit bool) {
	// This much holds even if the diff cannot be read.
	sh.note(Effect{Op: WriteUnder, IsDir: true, Unmatched: true}, dir, true)
	// What is left of the current hunk is counted, since one of its lines may look like a header.
	hunkLeft := 0
	for diff != "" {
		var row string
		row, diff, _ = strings.Cut(diff, "\n")
		kind, rest, _ := strings.Cut(strings.TrimSuffix(row, "\r"), " ")
		isHunkLine := row == "" || strings.ContainsAny(row[:1], " +-\\")
		isUnifiedHeader := kind == "---" && strings.HasPrefix(diff, "+++ ")
		isContextHeader := kind == "***" && strings.HasPrefix(diff, "--- ")
		switch {
		case hunkLeft > 0 && isHunkLine:
			hunkLeft -= hunkLineWeight(row)
		case kind == "@@":
			hunkLeft = hunkSize(rest)
		case isUnifiedHeader || isContextHeader:
			_, next, _ := strings.Cut(firstLine(diff), " ")
			sh.patchFile(sh.diffPath(rest, dir, strip), sh.diffPath(next, dir, strip), byGit)
		case kind == "diff" && strings.HasPrefix(rest, "--git "):
			// This is all that names the file of a binary or mode change.
			if at := strings.LastIndex(rest, " b/"); at >= 0 {
				sh.overwrite(sh.diffPath(rest[at+1:], dir, strip))
			}
			hunkLeft = 0
		case kind == "rename" && strings.HasPrefix(rest, "from "):
			// The name comes without its "a/".
			sh.remove(sh.diffPath(rest[len("from "):], dir, max(strip-1, 0)))
		}
	}
}

// diffPath returns the file under dir that a diff's header names, less strip leading folders. It is "" for none.
func (sh *shell) diffPath(header, dir string, strip int) string {
	name := diffName(header)
	if name == "/dev/null" || name == "" {
		return ""
	}
	if strip < 0 && sh.kind(sh.under(dir, name), false) == paths.Missing {
		name = baseName(name)
	}
	for n := 0; n < strip && name != ""; n++ {
		_, name, _ = strings.Cut(name, "/")
	}
	if name == "" {
		return ""
	}
	return sh.under(dir, name)
}

// patchFile notes the change to one file, given the two names in its header. An empty new name deletes the file.
func (sh *shell) patchFile(old, fresh string, byGit bool) {
	switch {
	case fresh == "":
		sh.remove(old)
	// In a diff of file.orig against file, or the reverse, patch takes the one that exists.
	case !byGit && old != "" && sh.kind(fresh, false) == paths.Missing && sh.kind(old, false) != paths.Missing:
		sh.overwrite(old)
	default:
		sh.overwrite(fresh)
	}
}

// diffName reads the file name in a diff's header, which may be quoted or have a date after it.
func diffName(header string) string {
	name, _, _ := strings.Cut(strings.TrimSuffix(header, "\r"), "\t")
	if plain, err := strconv.Unquote(name); err == nil && name[0] == '"' {
		return plain
	}
	return strings.TrimSpace(name)
}

// hunkSize adds up the old and new line counts in "-1,5 +1,6 @@".
func hunkSize(header string) (size int) {
	for _, side := range strings.SplitN(header+"  ", " ", 3)[:2] {
		n := 1
		if _, count, ok := strings.Cut(side, ","); ok {
			n, _ = strconv.Atoi(count)
		}
		size += n
	}
	return size
}

// hunkLineWeight is how many of a hunk's two counts a line belongs to.
func hunkLineWeight(row string) int {
	switch {
	case row == "" || row[0] == ' ':
		return 2
	case row[0] == '\\':
		return 0
	}
	return 1
}

// applyPatcher runs one of Env.Patchers on the patch in its arguments, or on its input if it has none.
func (sh *shell) applyPatcher(patcher func(string) (writes, removes []string), args []string) {
	text := strings.Join(args, "\n")
	if len(args) == 0 {
		text = sh.peek(sh.in)
	}
	written, removed := patcher(text)
	if len(written)+len(removed) == 0 {
		sh.note(Effect{Op: WriteUnder, IsDir: true, Unmatched: true}, ".", true)
	}
	for _, name := range written {
		sh.write(name)
	}
	each(removed, sh.remove)
}
