package shell

import (
	"path"
	"slices"
	"strings"

	"turngate/guard/paths"
)

const tarValues = "-f -C -T -X -I -b -g -H -K -L -N -V -s --file --directory --files-from --exclude-from --exclude --use-compress-program --format " +
	"--strip-components --transform --xform --owner --group --mode --mtime --sort --newer --label --to-command --listed-incremental"

func (sh *shell) archive(name string, l line, args []string) {
	switch name {
	case "tar", "bsdtar":
		sh.tar(grammar{values: tarValues}.parse(unbundle(args)))
	case "jar": // its -C says where the files to pack are, as tar's does
		sh.tar(grammar{values: "-f -C -m -e --file --manifest --main-class"}.parse(unbundle(args)))
	case "cpio":
		switch {
		case l.has("-p --pass-through"):
			sh.writeUnder(l.operand(0))
		case l.has("-i --extract"):
			sh.writeUnder(".")
		case l.has("-o --create"):
			sh.write(l.last("-F", ""))
		}
	case "zip":
		// What follows -x or -i is a list of patterns.
		if end := slices.IndexFunc(args, func(arg string) bool { return among("-x -i --exclude --include", arg) }); end > 1 {
			args = args[:end]
		}
		if l = (grammar{values: "-b -n -t -P -Z -O --out --password"}).parse(args); slices.Contains(args, "-sf") {
			return
		}
		file := l.last("-O --out", l.operand(0))
		if path.Ext(file) == "" && file != "" && file != "-" && !isStream(file) {
			file += ".zip"
		}
		sh.writeOperands(writes, []string{file})
		if l.has("-m --move") {
			each(l.after(1), sh.remove)
		}
	case "unzip":
		members := l.after(1)
		if l.has("-x -j") {
			members = nil
		}
		sh.extract(l.last("-d", "."), members)
	default:
		if verb := l.operand(0); among("x e", verb) && !slices.Contains(args, "-so") {
			sh.extract(l.last("-o", "."), nil)
		} else if among("a u d rn", verb) {
			sh.write(l.operand(1))
		}
	}
}

// unbundle turns tar's old style, as in "xfC file dir", into options.
func unbundle(args []string) []string {
	if len(args) == 0 || strings.HasPrefix(args[0], "-") || len(args[0]) > 32 {
		return args
	}
	var options []string
	rest := args[1:]
	for _, letter := range args[0] {
		options = append(options, "-"+string(letter))
		if among(tarValues, "-"+string(letter)) && len(rest) > 0 {
			options, rest = append(options, rest[0]), rest[1:]
		}
	}
	return append(options, rest...)
}

func (sh *shell) tar(l line) {
	dir := "."
	for _, next := range l.all("-C --directory") {
		dir = sh.under(dir, next)
	}
	if top := l.last("--one-top-level", ""); top != "" {
		dir = sh.under(dir, top)
	}
	switch {
	case l.has("--to-command"):
		sh.unreadable("it runs a command on each file")
	case l.has("-c -r -u -A --create --append --update --concatenate --catenate --delete"):
		sh.writeOperands(writes, append(l.all("-f --file"), l.all("-g --listed-incremental")...))
		if l.has("--remove-files") {
			each(l.operands, func(member string) { sh.remove(sh.under(dir, member)) })
		}
	case !l.has("-x --extract --get") || l.has("-O --to-stdout"):
		sh.print(unknown + "\n")
	case l.has("--strip-components --transform --xform -s"):
		sh.extract(dir, nil)
	default:
		sh.extract(dir, l.operands)
	}
}

// extract notes the unpacking of an archive, whose own list of files is not read.
func (sh *shell) extract(dir string, members []string) {
	sh.writeUnder(dir)
	for _, member := range members {
		for _, name := range sh.glob(paths.Join(escape(dir), member)) {
			sh.spread(Effect{Op: Write}, name, false)
		}
	}
}

// compress runs gzip and its like, which replace each file with another.
func (sh *shell) compress(name string, l line) {
	suffix := ".gz"
	for _, pair := range [...][2]string{{"zip2", ".bz2"}, {"xz", ".xz"}, {"lzma", ".lzma"}, {"zstd", ".zst"}, {"lz4", ".lz4"}, {"brotli", ".br"}, {"compress", ".Z"}} {
		if strings.HasSuffix(name, pair[0]) {
			suffix = pair[1]
		}
	}
	keeps := l.has("-k --keep") || among(".zst .lz4 .br", suffix) && !l.has("--rm")
	for _, file := range l.operands {
		switch {
		case file == "-":
			continue
		case sh.kind(file, true) == paths.Dir:
			sh.spread(Effect{Op: Write}, file, true)
			continue
		case l.has("-o --output"):
		case strings.Contains(name, "un") || l.has("-d --decompress --uncompress"):
			sh.overwrite(strings.TrimSuffix(strings.Replace(file, ".tgz", ".tar.gz", 1), l.last("-S --suffix", suffix)))
		default:
			sh.overwrite(file + l.last("-S --suffix", suffix))
		}
		if !keeps {
			sh.remove(file)
		}
	}
}
