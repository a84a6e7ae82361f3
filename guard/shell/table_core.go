package shell

// plainReaders change nothing, whatever their arguments.
const plainReaders = "wc diff diff3 cmp comm file stat du df type whereis whatis apropos man info help tldr nl od " +
	"hexdump strings rev fold fmt expand unexpand column colrm col paste join look pr tsort numfmt factor expr " +
	"bc dc cal md5 md5sum sha1sum sha224sum sha256sum sha384sum sha512sum b2sum shasum cksum sum base32 basenc " +
	"jq gojq jaq gron less more most bat batcat glow delta difft colordiff wdiff diffstat eza exa lsd dir vdir " +
	"zcat gzcat bzcat xzcat zstdcat lz4cat zless zmore zgrep zegrep bzgrep xzgrep zdiff zcmp zipinfo zipgrep " +
	"ag ack locate plocate mdfind mdls printenv id groups who w users last logname tty uptime nproc " +
	"getconf getent locale lsb_release sw_vers ps pgrep pidof pstree top htop lsof free vmstat iostat ss " +
	"netstat lscpu lsblk lsusb lspci lsattr getfacl findmnt mountpoint namei pathchk dig nslookup host whois " +
	"ping traceroute ldd otool nm objdump readelf size c++filt addr2line dpkg-query apt-cache pkg-config tokei " +
	"scc sloccount dust duf identify ffprobe pdfinfo uuidgen yes tput clear pbpaste envsubst shellcheck " +
	"hadolint actionlint yamllint pyflakes pycodestyle pydocstyle pyright basedpyright vulture staticcheck " +
	"govulncheck golint errcheck deadcode gocyclo history jobs dirs times compgen whence where print"

// Lists that several rows, or a row and a function, share.
const (
	grepValues = "-e -f -m -A -B -C -d -D --regexp --file --max-count --after-context --before-context --context " +
		"--include --exclude --exclude-dir --label"
	shells     = "sh bash zsh dash ksh ash mksh"
	copyValues = "-t --target-directory -S --suffix"
)

// core holds what most command lines are made of, and is searched first.
var core = []program{
	{
		names:   "git",
		does:    isGit,
		ordered: true,
		chdir:   "-C",
		values:  "-c --git-dir --work-tree --namespace --config-env --attr-source",
	},
	{names: "echo pwd ls which dirname seq date whoami hostname uname", does: prints},
	{names: "basename", does: prints, ordered: true, values: "-s --suffix"},
	{names: "realpath readlink", does: prints, values: "--relative-to --relative-base"},
	{names: "mktemp", does: prints, values: "-p --suffix"},
	{names: "cat tac tr tee", does: filters},
	{names: "head tail", does: filters, values: "-n -c --lines --bytes"},
	{names: "cut", does: filters, values: "-d -f -c -b --delimiter --fields --characters --bytes"},
	{
		names:   "sort",
		does:    filters,
		outputs: "-o --output",
		unless:  "--compress-program",
		orRuns:  true,
		values:  "-k -t -S -T --key --field-separator --buffer-size --temporary-directory",
	},
	{names: "uniq", does: filters, values: "-f -s -w --skip-fields --skip-chars --check-chars"},
	{names: "grep egrep fgrep", does: searches, values: grepValues},
	{
		names:  "rg",
		does:   searches,
		unless: "--pre",
		orRuns: true,
		values: "-e -f -m -A -B -C -g -t -T -r -j -M -E -d --regexp --file --max-count --after-context " +
			"--before-context --context --glob --iglob --type --type-not --type-add --replace --threads " +
			"--max-columns --max-depth --max-filesize --encoding --color --colors --sort --sortr --ignore-file " +
			"--pre",
	},
	{names: "true false : test [", does: tests},
	{names: "sleep wait sync hash rehash umask ulimit alias unalias disown unsetopt emulate", does: silent},
	{names: shells, does: interprets},
	{names: "find", does: finds, ordered: true},
	{
		names:    "xargs",
		does:     repeats,
		ordered:  true,
		optional: "-i -l -e",
		values: "-I -J -n -L -P -s -d -E -a -R -S --max-args --max-procs --max-chars --delimiter --arg-file " +
			"--process-slot-var",
	},

	{names: "sed", does: edits, optional: "-i -I", values: "-e -f -l --expression --file --line-length"},
	{
		names:   "awk gawk mawk nawk",
		does:    edits,
		ordered: true,
		values:  "-F -v -f -i -e -l --field-separator --assign --file --include --source --load",
	},
	{names: "perl", does: edits, ordered: true, values: "-e -E -I", optional: "-i -M -m -x -F -C -d -D -V"},
	{names: "ruby", does: edits, ordered: true, values: "-e -I -r -E", optional: "-i -x -F -W", chdir: "-C"},

	{names: "rm unlink rimraf del-cli trash trash-put srm", does: removes},
	{names: "rmdir", does: special},
	{names: "mkdir mkdirp", does: makesDirs, values: "-m --mode"},
	{names: "touch", does: special, values: "-r -d -t -A --reference --date --time"},
	{names: "cp mv ln link", does: copies, values: copyValues},
	{names: "install", does: copies, values: copyValues + " -m -o -g -B -f --mode --owner --group --strip-program"},
	{names: "chmod chown chgrp chflags chattr", does: changesMode, values: "--reference --from"},
	{names: plainReaders},
}

// wrappers run another command, which is followed in its turn. A few only run a script.
var wrappers = []program{
	{
		names:   "env",
		does:    setsEnv,
		ordered: true,
		chdir:   "-C --chdir",
		values:  "-u -S -P -a --unset --split-string --argv0",
	},
	{
		names:   "sudo doas",
		does:    setsEnv,
		ordered: true,
		chdir:   "-D --chdir",
		values:  "-u -g -p -h -C -r -t -T -U --user --group --prompt --host",
	},
	{names: "cross-env", does: setsEnv, ordered: true},
	{names: "timeout", does: wraps, skip: 1, values: "-s -k --signal --kill-after"},
	{names: "nice", does: wraps, values: "-n --adjustment"},
	{names: "ionice", does: wraps, values: "-c -n -p --class --classdata"},
	{names: "stdbuf", does: wraps, values: "-i -o -e --input --output --error"},
	{names: "time", does: wraps, values: "-f --format", outputs: "-o --output"},
	{names: "strace ltrace", does: wraps, values: "-e -p -s -E -u -P", outputs: "-o --output"},
	{
		names: "nohup setsid unbuffer chronic busybox toybox command exec shx fakeroot eatmydata prlimit " +
			"unshare rtk",
		does: wraps,
	},
	{names: "caffeinate", does: wraps, values: "-t -w"},
	{names: "taskset chrt", does: wraps, skip: 1},
	{names: "xvfb-run", does: wraps, values: "-n -s -e -f -w"},
	{names: "dotenv", does: wraps, values: "-e -v -c -f"},
	{names: "su runuser", does: special, values: "-c --command -s -u"},
	{names: "watch", does: scripts, values: "-n --interval"},
	{names: "flock", does: special, ordered: true, values: "-w -E --timeout --wait --conflict-exit-code"},
	{
		names:   "parallel",
		does:    repeats,
		ordered: true,
		values:  "-j -P -n -N -I -a -d --jobs --max-args --arg-file --delimiter --halt --timeout",
		outputs: "--joblog",
	},
	{
		names:  "npx pnpx bunx",
		does:   wraps,
		values: "-p --package --cache --registry",
		chdir:  "--prefix",
		script: "-c --call",
	},
	{names: "uvx", does: wraps, values: "--from --with -p --python", chdir: "--directory"},
	{names: "python pypy py", does: special, ordered: true},
	{
		names:   "node nodejs tsx ts-node",
		does:    special,
		ordered: true,
		unless:  "-c --check -v",
		values:  "-e -p -r --eval --print --require --import",
	},
	{names: "turngate", does: runs, subs: []program{
		{names: "- explain log doctor completion schema help version"},
		{names: "uninstall", does: special, unless: "--dry-run"},
		{names: "install init", does: runs, unless: "--dry-run"},
		{names: "run", does: runs},
	}},
}

// fileTools write, copy, pack or fetch the files that their arguments name.
var fileTools = []program{
	{names: "truncate", does: writes, values: "-s -r --size --reference"},
	{names: "shred", does: special, values: "-n -s --iterations --size --random-source"},
	{names: "sponge mkfifo", does: writes, values: "-m --mode"},
	{names: "mknod", does: writesFirst, values: "-m --mode"},
	{names: "fallocate", does: writes, values: "-l -o --length --offset"},
	{names: "dos2unix unix2dos mac2unix", does: special, values: "-c --convmode", unless: "-i --info"},
	{names: "ed red ex vi vim nvim nano emacs", does: special, values: "-c -p -u -S -i -l --cmd --eval -f"},
	{names: "setfacl", does: writes, values: "-m -x -M -X --modify --remove --set"},
	{names: "xattr", does: writesLast, when: "-w -d -c"},
	{names: "strip", does: special, values: "-R -K -N", outputs: "-o"},
	{names: "dd", does: special},
	{
		names:  "split",
		does:   special,
		unless: "--filter",
		orRuns: true,
		values: "-a -b -C -l -n -t -p --suffix-length --bytes --line-bytes --lines --number --separator " +
			"--additional-suffix",
	},
	{names: "csplit", does: special, values: "-f -b -n --prefix --suffix-format --digits"},
	{names: "rename", does: writes, skip: 1, unless: "-n --no-act --nono --dry-run"},
	{names: "sd", does: writes, skip: 2, values: "-f -n --flags --max-replacements", unless: "-p --preview"},
	{names: "yq", does: special, values: "-o -p -I --output-format --input-format --indent --from-file --expression"},
	{names: "sqlite3", does: special, words: true, values: "-cmd -init -separator -newline -nullvalue"},
	{names: "xxd", does: writesSecond, words: true, values: "-c -g -l -s -o -n -cols -len -seek"},
	{names: "shuf iconv base64 pandoc dot nasm as", outputs: "-o --output", values: "-f -t -T -K -V -M"},
	{names: "xmlstarlet", does: runs, subs: []program{
		{names: "sel val fo el"},
		{names: "ed", does: writesLast, when: "-L --inplace"},
	}},
	{names: "script", does: special, values: "-c --command"},
	{names: "ar", does: special},
	{names: "objcopy", does: writesLast, values: "-I -O -j -R"},
	{names: "mogrify optipng jpegoptim nbstripout", does: writes, words: true, values: "-resize -quality -format"},
	{names: "zipfile tarfile", does: special},
	{names: "pg_dump pg_dumpall", does: runs, outputs: "-f --file", values: "-d -h -U -F -t -n"},
	{names: "mysqldump", does: runs, outputs: "-r --result-file", optional: "-p -u -h"},
	{names: "tree", outputs: "-o", values: "-L -P -I -H -T"},
	{names: "xmllint", words: true, outputs: "-o --output -output"},
	{names: "openssl", words: true, outputs: "-out -keyout"},
	{names: "gpg age", does: runs, outputs: "-o --output"},
	{names: "ssh-keygen", does: runs, outputs: "-f", values: "-t -b -C -N -P", unless: "-l -y -F"},
	{names: "ffmpeg", does: writesLast, words: true, values: "-i"},
	{names: "convert magick", does: writesLast, words: true, subs: []program{{names: "identify"}}},
	{
		names:  "fd fdfind",
		does:   finds,
		chdir:  "--base-directory",
		values: "-e -t -d -E -c -j -S --extension --type --max-depth --exclude --color --size --changed-within",
	},
	{
		names:   "rsync",
		does:    transfers,
		unless:  "-n --dry-run --list-only",
		outputs: "--log-file --write-batch",
		outDirs: "--backup-dir",
		values: "-e -f -B -T -M --rsh --filter --exclude --include --exclude-from --include-from --files-from " +
			"--link-dest --compare-dest --copy-dest --chmod --chown --rsync-path --temp-dir --partial-dir --suffix " +
			"--bwlimit --max-size --min-size --timeout --port --out-format --info --password-file",
	},
	{names: "scp", does: transfers, values: "-P -i -o -F -c -l -S -J"},
	{names: "ditto", does: transfers},
	{names: "tar bsdtar jar zip", does: archives},
	{names: "unzip", does: archives, values: "-d -P", unless: "-l -t -p -c -v -z -Z"},
	{names: "7z 7za 7zz", does: archives, optional: "-o -p -t -m -x -i"},
	{names: "cpio", does: archives, unless: "-t --list", chdir: "-D --directory", outputs: "-O", values: "-H -F -I"},
	{
		names:   "gzip gunzip pigz unpigz bzip2 bunzip2 xz unxz lzma zstd unzstd lz4 brotli compress uncompress",
		does:    compresses,
		values:  "-S -T --suffix --threads",
		outputs: "-o --output",
		unless:  "-c --stdout --to-stdout -l --list -t --test",
	},
	{
		names:   "patch",
		does:    patches,
		chdir:   "-d --directory",
		outputs: "-o --output -r --reject-file",
		unless:  "--dry-run --check -C",
		values:  "-p -i -F -B -D -V -Y -z -g --strip --input --fuzz --prefix --suffix",
	},
	{
		names:   "curl",
		does:    downloads,
		outputs: "-D -c --dump-header --cookie-jar --trace --trace-ascii --stderr --etag-save --libcurl",
		values: "-o --output --output-dir --url -X --request -H --header -d --data --data-raw --data-binary " +
			"--data-urlencode --json -F --form -T --upload-file -u --user -A --user-agent -e --referer -b --cookie " +
			"-m --max-time --connect-timeout --retry --retry-delay -w --write-out -x --proxy -K --config -C " +
			"--continue-at -r --range -E --cert --cacert --key --resolve -z --max-redirs --limit-rate --proto " +
			"--unix-socket",
	},
	{
		names:   "wget",
		does:    downloads,
		outputs: "-O --output-document -o --output-file -a --append-output --save-cookies",
		values: "-P --directory-prefix -i --input-file -t --tries -T --timeout -w --wait -U --user-agent " +
			"--header -e -l -A -R --post-data --method --user --password",
	},
}
