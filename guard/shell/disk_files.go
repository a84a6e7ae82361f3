package shell

import (
	"slices"
	"strings"

	"turngate/guard/paths"
)

func (sh *shell) abs(name string) string { return sh.Disk.Abs(sh.dir, name) }

func (sh *shell) resolve(name string, follow bool) (string, *paths.Node) {
	full := sh.abs(name)
	sh.spend(1+strings.Count(full, "/")/16, len(full))
	return sh.Disk.Resolve(full, follow)
}

func (sh *shell) kind(name string, follow bool) paths.Kind {
	if !known(sh.abs(name)) {
		return paths.Missing
	}
	_, node := sh.resolve(name, follow)
	return node.Kind
}

// isStream says whether a name stands for a descriptor or a sink, which holds nothing once written.
func isStream(name string) bool {
	return strings.HasPrefix(name, "/") && !strings.Contains(name, "..") &&
		(among("/dev/null /dev/stdout /dev/stderr /dev/stdin /dev/tty /dev/zero", name) ||
			strings.HasPrefix(name, "/dev/fd/") || strings.HasPrefix(name, "/proc/self/fd/") || strings.HasPrefix(name, pipePrefix))
}

// note records an effect on a named path. It returns the resolved path and what is there, or a nil
// node if the path is not fully known.
func (sh *shell) note(e Effect, name string, follow bool) (string, *paths.Node) {
	if name == "" || isStream(name) || sh.muted {
		return "", nil
	}
	e.By = sh.by
	full := sh.abs(name)
	if !known(full) {
		sh.notePartial(e, name)
		return "", nil
	}
	path, node := sh.resolve(name, follow)
	e.Path, e.IsDir = path, e.IsDir || node.Kind == paths.Dir
	if spelled := sh.Disk.Clean(full); e.Origin == "" && spelled != path && !strings.Contains(full, "..") {
		e.Origin = spelled
	}
	// The pattern of a glob that matched nothing arrives as a name.
	e.Unmatched = e.Unmatched || e.Op == Remove && node.Kind == paths.Missing && strings.ContainsAny(name, "*?")
	sh.record(e)
	return path, node
}

// notePartial records what can be said of a path with unknown parts: the folder that it lies under.
func (sh *shell) notePartial(e Effect, name string) {
	full := sh.abs(name)
	gap := strings.IndexAny(full, unknown+unknownName)
	dir := full[:strings.LastIndexByte(full[:gap], '/')+1]
	rest := strings.TrimRight(full[len(dir):], "/")
	if dir == "" || strings.HasPrefix(name, unknown) || strings.Contains(rest+"/", "/../") {
		sh.unreadable("the path that it changes is not known")
		return
	}
	sh.doubtful = true
	dir, _ = sh.resolve(dir, true)
	e.Open = e.IsDir || strings.ContainsAny(rest, "/"+unknown)
	e.Path = sh.Disk.Clean(paths.Join(dir, show(rest)))
	sh.record(e)
}

// write notes a write through any symlink, and returns the file as it would be afterwards.
func (sh *shell) write(name string) *paths.Node { return sh.put(name, true) }

// overwrite notes a new file put in the place of whatever is there.
func (sh *shell) overwrite(name string) { sh.put(name, false) }

func (sh *shell) put(name string, follow bool) *paths.Node {
	path, node := sh.note(Effect{Op: Write}, name, follow)
	if node == nil || node.Kind == paths.Dir {
		return nil
	}
	file := &paths.Node{Kind: paths.File}
	sh.keep(path, file)
	return file
}

func (sh *shell) makeDir(name string) {
	if sh.kind(name, true) == paths.Dir {
		return
	}
	if path, node := sh.note(Effect{Op: Write, IsDir: true}, name, true); node != nil {
		sh.keep(path, &paths.Node{Kind: paths.Dir})
	}
}

// remove notes that a path goes, with all that it holds.
func (sh *shell) remove(name string) {
	if path, node := sh.spread(Effect{Op: Remove}, name, false); node != nil {
		sh.keep(path, &paths.Node{})
	}
}

// removeIfEmpty is rmdir. A folder that holds something stays, though the aim is plain.
func (sh *shell) removeIfEmpty(name string) {
	if _, node := sh.resolve(name, false); len(node.List()) > 0 {
		sh.note(Effect{Op: Remove, Unmatched: true}, name, false)
	} else {
		sh.remove(name)
	}
}

// spread is note for a recursive command: it also records the guarded paths under a folder.
func (sh *shell) spread(e Effect, name string, follow bool) (string, *paths.Node) {
	path, node := sh.note(e, name, follow)
	if node != nil && node.Kind == paths.Dir {
		sh.guardedUnder(path, func(found entry) bool {
			e.Path, e.IsDir, e.Origin, e.By = found.path, found.Kind == paths.Dir, path, sh.by
			sh.record(e)
			return true
		})
	}
	return path, node
}

// writeUnder notes changes to unnamed files in a folder, which is made if it is missing.
func (sh *shell) writeUnder(dir string) { sh.fill(WriteUnder, dir) }

func (sh *shell) fill(op Op, dir string) {
	if path, node := sh.note(Effect{Op: op, IsDir: true}, dir, true); node != nil && node.Kind == paths.Missing {
		sh.keep(path, &paths.Node{Kind: paths.Dir})
	}
}

// chdir moves a program that is given a folder to work in.
func (sh *shell) chdir(dir string) {
	switch {
	case dir == "":
	case strings.HasPrefix(dir, unknown):
		sh.dir = unknown
	case known(sh.abs(dir)):
		sh.dir, _ = sh.resolve(dir, true)
	default:
		sh.dir = sh.abs(dir)
	}
}

// under spells a name that a program reads as relative to dir.
func (sh *shell) under(dir, name string) string {
	if dir == "" || strings.HasPrefix(name, unknown) {
		return name
	}
	return sh.Disk.Abs(dir, name)
}

func (sh *shell) changeMode(name string, l line, args []string) {
	files := l.after(1)
	// In chmod -x, the mode looks like an option.
	dashed := slices.ContainsFunc(args, func(arg string) bool {
		return len(arg) > 1 && arg[0] == '-' && (name == "chmod" && strings.ContainsAny(arg[1:2], "rwxXst") || name == "chattr" && arg != "-R")
	})
	if dashed || l.has("--reference") {
		files = l.operands
	}
	for _, file := range files {
		if follow := !l.has("-h --no-dereference"); l.has("-R --recursive") {
			sh.spread(Effect{Op: Write}, file, follow)
		} else {
			sh.note(Effect{Op: Write}, file, follow)
		}
	}
}
