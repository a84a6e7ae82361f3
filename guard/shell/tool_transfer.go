package shell

import (
	"path"
	"slices"
	"strings"

	"turngate/guard/paths"
)

// isRemote says whether an operand of rsync or scp is host:path.
func (sh *shell) isRemote(operand string) bool {
	host, _, found := strings.Cut(operand, ":")
	return found && !strings.Contains(host, "/") && !sh.Disk.IsAbs(sh.Disk.Slash(operand))
}

// transfer runs rsync, scp and ditto.
func (sh *shell) transfer(name string, l commandLine) {
	if len(l.operands) < 2 {
		return
	}
	sources, target := l.operands[:len(l.operands)-1], l.operands[len(l.operands)-1]
	if l.has("--remove-source-files") {
		each(slices.DeleteFunc(slices.Clone(sources), sh.isRemote), sh.remove)
	}
	if sh.isRemote(target) {
		sh.unreadable("it copies to another machine")
		return
	}
	// Which files these options pick is not worked out.
	if l.has("--files-from --exclude-from --include-from --filter -f") {
		sh.writeUnder(target)
		return
	}
	for _, source := range sources {
		p := placement{from: source, to: target}
		isDir := sh.kind(source, true) == paths.Dir
		// ditto, and rsync after "dir/" or "dir/.", copy what a folder holds and not the folder itself.
		namesContents := strings.HasSuffix(source, "/") || path.Base(source) == "."
		contents := name == "ditto" && isDir || name == "rsync" && namesContents
		needsDir := isDir && name == "rsync" || len(sources) > 1 || strings.HasSuffix(target, "/")
		switch {
		case name == "rsync" && l.has("-R --relative"):
			p.to = paths.Join(target, source)
		case !contents && (needsDir || sh.kind(target, true) == paths.Dir):
			withoutHost := source[strings.IndexByte(source, ':')+1:]
			p.to = paths.Join(target, baseName(withoutHost))
		}
		switch {
		case isDir:
			sh.synchronise(p, l, contents)
		case contents:
			sh.writeUnder(p.to)
		default:
			sh.copyFile(p, name == "scp")
		}
	}
}

// synchronise copies a folder as rsync does: less what --exclude names, and with --delete, removing what the
// source lacks.
func (sh *shell) synchronise(p placement, l commandLine, contents bool) {
	skips := func(rel string) bool {
		if !contents {
			rel = paths.Join(baseName(p.from), rel)
		}
		// The first pattern that matches decides.
		for _, o := range l.options {
			if !inList("--exclude --include", o.name) {
				continue
			}
			pattern := strings.TrimSuffix(strings.TrimSuffix(o.value, "/***"), "/")
			if sh.match(strings.TrimPrefix(pattern, "/"), rel) || sh.match("*/"+pattern, rel) {
				return o.name == "--exclude"
			}
		}
		return false
	}
	deletes := slices.ContainsFunc(l.options, func(o option) bool {
		return strings.HasPrefix(o.name, "--del") && o.name != "--delay-updates"
	})
	if deletes && known(sh.abs(p.to)) {
		sh.guardedUnder(p.to, func(e entry) bool {
			if skips(e.rel) {
				return false
			}
			if sh.kind(paths.Join(p.from, e.rel), false) == paths.Missing {
				sh.remove(e.path)
			}
			return true
		})
	}
	sh.copyTree(p, skips)
}
