package shell

import (
	"path"
	"slices"
	"strings"

	"turngate/guard/paths"
)

// tarValues are the options of tar that take a value.
const tarValues = "-f -C -T -X -I -b -g -H -K -L -N -V -s --file --directory --files-from --exclude-from --exclude " +
	"--use-compress-program --format --strip-components --transform --xform --owner --group --mode --mtime " +
	"--sort --newer --label --to-command --listed-incremental"

// archive runs the programs that pack and unpack archives.
func (sh *shell) archive(name string, l commandLine, args []string) {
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
		sh.zip(args)
	case "unzip":
		members := l.after(1)
		if l.has("-x -j") {
			members = nil
		}
		sh.extract(l.last("-d", "."), members)
	default: // 7z, whose -so unpacks to the standard output
		if verb := l.operand(0); inList("x e", verb) && !slices.Contains(args, "-so") {
			sh.extract(l.last("-o", "."), nil)
		} else if inList("a u d rn", verb) {
			sh.write(l.operand(1))
		}
	}
}

// zip notes the archive that zip writes, and the files that -m moves into it.
func (sh *shell) zip(args []string) {
	// What follows -x or -i is a list of patterns.
	startsPatterns := func(arg string) bool { return inList("-x -i --exclude --include", arg) }
	if end := slices.IndexFunc(args, startsPatterns); end > 1 {
		args = args[:end]
	}
	l := grammar{values: "-b -n -t -P -Z -O --out --password"}.parse(args)
	if slices.Contains(args, "-sf") { // only shows the files
		return
	}
	file := l.last("-O --out", l.operand(0))
	isFile := file != "" && file != "-" && !isStream(file)
	if isFile && path.Ext(file) == "" {
		file += ".zip"
	}
	sh.writeOperands(writes, []string{file})
	if l.has("-m --move") {
		each(l.after(1), sh.remove)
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
		if inList(tarValues, "-"+string(letter)) && len(rest) > 0 {
			options, rest = append(options, rest[0]), rest[1:]
		}
	}
	return append(options, rest...)
}

// tar notes the archive that tar writes, or the folder that it unpacks into.
func (sh *shell) tar(l commandLine) {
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
	case l.has("--strip-components --transform --xform -s"): // the members get other names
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
			sh.noteRecursive(Effect{Op: Write}, name, false)
		}
	}
}

// compress runs gzip and its like, which replace each file with another.
func (sh *shell) compress(name string, l commandLine) {
	suffix := compressedSuffix(name)
	keepsByDefault := inList(".zst .lz4 .br", suffix)
	keeps := l.has("-k --keep") || keepsByDefault && !l.has("--rm")
	suffix = l.last("-S --suffix", suffix)
	for _, file := range l.operands {
		switch {
		case file == "-":
			continue
		case sh.kind(file, true) == paths.Dir:
			sh.noteRecursive(Effect{Op: Write}, file, true)
			continue
		case l.has("-o --output"): // which the row has noted
		case strings.Contains(name, "un") || l.has("-d --decompress --uncompress"):
			spelledOut := strings.Replace(file, ".tgz", ".tar.gz", 1)
			sh.overwrite(strings.TrimSuffix(spelledOut, suffix))
		default:
			sh.overwrite(file + suffix)
		}
		if !keeps {
			sh.remove(file)
		}
	}
}

// compressedSuffix returns the extension of a compressor's files. It goes by the end of the program's name, so
// that xz and unxz are alike.
func compressedSuffix(name string) string {
	for _, format := range [...]struct{ program, suffix string }{
		{program: "zip2", suffix: ".bz2"},
		{program: "xz", suffix: ".xz"},
		{program: "lzma", suffix: ".lzma"},
		{program: "zstd", suffix: ".zst"},
		{program: "lz4", suffix: ".lz4"},
		{program: "brotli", suffix: ".br"},
		{program: "compress", suffix: ".Z"},
	} {
		if strings.HasSuffix(name, format.program) {
			return format.suffix
		}
	}
	return ".gz"
}
