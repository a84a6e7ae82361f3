package shell

import (
	"strings"

	"turngate/guard/paths"
)

// abs spells a name from the root, without resolving its symlinks or its "..".
func (sh *shell) abs(name string) string { return sh.Disk.Abs(sh.dir, name) }

// resolve returns the real path of a name, and what is there by now. Without follow, a symlink at the end of the
// name is itself the answer.
func (sh *shell) resolve(name string, follow bool) (string, *paths.Node) {
	full := sh.abs(name)
	sh.spend(1+strings.Count(full, "/")/16, len(full))
	return sh.Disk.Resolve(full, follow)
}

// kind says what a name stands for by now. One that is not fully known counts as missing.
func (sh *shell) kind(name string, follow bool) paths.Kind {
	if !known(sh.abs(name)) {
		return paths.Missing
	}
	_, node := sh.resolve(name, follow)
	return node.Kind
}

// isStream says whether a name stands for a descriptor or a sink, which holds nothing once written.
func isStream(name string) bool {
	if !strings.HasPrefix(name, "/") || strings.Contains(name, "..") {
		return false
	}
	isDevice := inList("/dev/null /dev/stdout /dev/stderr /dev/stdin /dev/tty /dev/zero", name)
	isDescriptor := strings.HasPrefix(name, "/dev/fd/") || strings.HasPrefix(name, "/proc/self/fd/")
	return isDevice || isDescriptor || strings.HasPrefix(name, pipePrefix)
}

// note records an effect on a named path. It returns the resolved path and what is there, or a nil
// node if the path is not fully known.
func (sh *shell) note(e Effect, name string, follow bool) (string, *paths.Node) {
	if name == "" || isStream(name) || sh.replaying {
		return "", nil
	}
	e.By = sh.by
	full := sh.abs(name)
	if !known(full) {
		sh.notePartial(e, name)
		return "", nil
	}
	path, node := sh.resolve(name, follow)
	e.Path = path
	e.IsDir = e.IsDir || node.Kind == paths.Dir
	// A name that leads through a symlink is reported as it was spelled, too.
	spelled := sh.Disk.Clean(full)
	if e.Origin == "" && spelled != path && !strings.Contains(full, "..") {
		e.Origin = spelled
	}
	// The pattern of a glob that matched nothing arrives as a name.
	if e.Op == Remove && node.Kind == paths.Missing && strings.ContainsAny(name, "*?") {
		e.Unmatched = true
	}
	sh.record(e)
	return path, node
}

// notePartial records what can be said of a path with unknown parts: the folder that it lies under.
func (sh *shell) notePartial(e Effect, name string) {
	full := sh.abs(name)
	gap := strings.IndexAny(full, unknown+unknownName)
	dir := full[:strings.LastIndexByte(full[:gap], '/')+1]
	rest := strings.TrimRight(full[len(dir):], "/")
	mayLeaveDir := strings.HasPrefix(name, unknown) || strings.Contains(rest+"/", "/../")
	if dir == "" || mayLeaveDir {
		sh.unreadable("the path that it changes is not known")
		return
	}
	sh.diskUncertain = true
	dir, _ = sh.resolve(dir, true)
	e.Open = e.IsDir || strings.ContainsAny(rest, "/"+unknown)
	e.Path = sh.Disk.Clean(paths.Join(dir, withStars(rest)))
	sh.record(e)
}

// write notes a write through any symlink, and returns the file as it would be afterwards.
func (sh *shell) write(name string) *paths.Node { return sh.writeFile(name, true) }

// overwrite notes a new file put in the place of whatever is there.
func (sh *shell) overwrite(name string) { sh.writeFile(name, false) }

// writeFile notes a write and leaves a file there. It returns that file, or nil if the name is a folder or is not
// known.
func (sh *shell) writeFile(name string, follow bool) *paths.Node {
	path, node := sh.note(Effect{Op: Write}, name, follow)
	if node == nil || node.Kind == paths.Dir {
		return nil
	}
	file := &paths.Node{Kind: paths.File}
	sh.putOnDisk(path, file)
	return file
}

// makeDir notes a new folder. One that is already there is no change.
func (sh *shell) makeDir(name string) {
	if sh.kind(name, true) == paths.Dir {
		return
	}
	path, node := sh.note(Effect{Op: Write, IsDir: true}, name, true)
	if node != nil {
		sh.putOnDisk(path, &paths.Node{Kind: paths.Dir})
	}
}

// remove notes that a path goes, with all that it holds.
func (sh *shell) remove(name string) {
	path, node := sh.noteRecursive(Effect{Op: Remove}, name, false)
	if node != nil {
		sh.putOnDisk(path, &paths.Node{})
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

// noteRecursive is note for a recursive command: it also records the guarded paths under a folder.
func (sh *shell) noteRecursive(e Effect, name string, follow bool) (string, *paths.Node) {
	path, node := sh.note(e, name, follow)
	if node != nil && node.Kind == paths.Dir {
		sh.guardedUnder(path, func(found entry) bool {
			e.Path, e.IsDir = found.path, found.Kind == paths.Dir
			e.Origin, e.By = path, sh.by
			sh.record(e)
			return true
		})
	}
	return path, node
}

// writeUnder notes changes to unnamed files in a folder, which is made if it is missing.
func (sh *shell) writeUnder(dir string) { sh.noteFolder(WriteUnder, dir) }

// noteFolder notes an Op on a folder as a whole, which is made if it is missing.
func (sh *shell) noteFolder(op Op, dir string) {
	path, node := sh.note(Effect{Op: op, IsDir: true}, dir, true)
	if node != nil && node.Kind == paths.Missing {
		sh.putOnDisk(path, &paths.Node{Kind: paths.Dir})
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
