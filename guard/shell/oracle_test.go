//go:build unix

package shell

import (
	"flag"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"pgregory.net/rapid"
)

// The commands start six folders down, and climb fewer than that, so that they stay in the scratch folder.
const (
	oracleStart = "/1/2/3/4/5/6/work"
	oracleSetUp = `mkdir -p home tmp .` + oracleStart + ` && cd .` + oracleStart + ` &&
		mkdir -p d/e 's p' ../side &&
		echo a | tee a b.txt c.txt d/f d/e/g.txt 's p/h' ../side/i.txt &&
		ln -s d/e deep && ln -s ../side out && ln -s d/f alias && ln -s ../side/new dangling`
	// The analysis takes a change to the disk to succeed, so bash ends its own process group where one does not.
	oraclePrelude = `cd .` + oracleStart + `; set -E; trap 'kill -9 -$$' ERR
		for p in tee touch mkdir rm rmdir cp mv ln gzip sed sort uniq tar dd; do
			eval "$p() { command $p \"\$@\" || kill -9 -$$; }"
		done; `
)

// The pieces that commands are drawn from. In a form, F is a file, D a folder and C a command.
var (
	oracleFiles = []string{
		"a", "b.txt", "new", "d/f", "d/new", "d/e/g.txt", `'s p/h'`, `s\ p/new`,
		"alias", "dangling", "deep/../f", "out/i.txt", "out/new",
		"./*.txt", "d/*", "./[ab]*", "{a,new}", "n{1..2}",
		"~/x", `"$TMPDIR/t"`, `"$PWD/a"`, `"$v"`, `"${v%.txt}.bak"`, `"${v##*/}"`, `"${u:-b.txt}"`,
		`"$(pwd)/new"`, `"$(dirname "$v")/sib"`, "$(echo c.txt)", `"${list[@]}"`,
	}
	oracleDirs   = []string{"d", "d/", "d/e", "deep", "out", `"s p"`, "made", "made/sub", ".", `"$TMPDIR"`}
	oracleSimple = []string{
		"echo x > F", "echo x >> F", "cat F 2> F", "echo x | tee F F", "touch F", "mkdir -p D", "mkdir D",
		"rm -f F", "rm -rf D/*", "rm -rf made deep", "rm -r d", "rmdir D",
		"cp F F", "cp F D", "cp -R d/e D", "cp -R d/. made", "mv F F", "mv F D", "mv d/e D", "mv d made",
		"ln -s F F", "ln -sf F D", "ln -sfn D deep", "chmod 600 F", "chmod -R go-rwx D",
		"sed -i.bak s/a/b/ F", "sed -n 'w new' F", `awk '{ print > "new" }' F`,
		"sort -o F F", "uniq F F", "dd if=a of=d/new", "gzip F", "tar cf F a",
		"find D -name '*.txt' -delete", "find D -type f -exec touch {}.seen ';'", "find . -name 'g*' | xargs rm",
		"echo F | xargs touch", "ls d | while read -r n; do touch \"$n\"; done", "mktemp made.XXXXXX",
		"cd D", "cd -", "pushd D", "popd", "v=F", "v=d/e/g.txt", "unset u", "u=d/new", "list+=(F)",
		"true", "false", "[ -f F ]", "[ -d D ]", `[ "$v" = b.txt ]`,
	}
	oracleCompound = []string{
		"C; C", "C; C; C", "C && C", "C || C", "( C )", "{ C; } > ~/log", "{ C; } | cat",
		"if C; then C; else C; fi", "for v in F F; do C; done", "case $v in *.txt) C ;; *) C ;; esac",
		"f() { local v=F; C; }; f", `w=$( C )`,
	}
)

// drawCommand makes up a command that nests at most depth levels.
func drawCommand(t *rapid.T, depth int) string {
	forms := oracleSimple
	if depth > 0 && rapid.IntRange(0, 3).Draw(t, "nests") > 0 {
		forms = oracleCompound
	}
	var command strings.Builder
	form := " " + rapid.SampledFrom(forms).Draw(t, "form") + " "
	for i := 1; i < len(form)-1; i++ {
		// A letter stands for something only as a word of its own.
		alone := strings.ContainsAny(form[i-1:i], " =(") && strings.ContainsAny(form[i+1:i+2], " ;/)")
		switch {
		case alone && form[i] == 'F':
			command.WriteString(rapid.SampledFrom(oracleFiles).Draw(t, "file"))
		case alone && form[i] == 'D':
			command.WriteString(rapid.SampledFrom(oracleDirs).Draw(t, "dir"))
		case alone && form[i] == 'C':
			command.WriteString("{ " + drawCommand(t, depth-1) + "; }")
		default:
			command.WriteByte(form[i])
		}
	}
	return command.String()
}

// snapshot describes everything under dir. A folder's time is left out, since it changes with what it holds.
func snapshot(t *rapid.T, dir string) map[string]string {
	files := map[string]string{}
	err := filepath.WalkDir(dir, func(name string, entry fs.DirEntry, err error) error {
		info, statErr := os.Lstat(name)
		if err != nil || statErr != nil {
			return statErr
		}
		files[name] = info.Mode().String()
		if !entry.IsDir() {
			target, _ := os.Readlink(name)
			files[name] += fmt.Sprint(info.Size(), info.ModTime(), target)
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return files
}

// predicts accepts the path itself, and a folder made on the way to it.
func predicts(e Effect, changed string, isDir bool) bool {
	pattern := strings.NewReplacer("XXXXXX", "*", "[", `\[`).Replace(e.Path)
	if strings.Contains(e.Path, "XXXXXX") {
		pattern = strings.TrimRight(pattern, "0123456789")
	}
	matched, _ := path.Match(pattern, changed)
	isOnTheWay := isDir && strings.HasPrefix(e.Path, changed+"/")
	return e.Op != Run && (matched || e.Path == changed || isOnTheWay)
}

// Real bash is the oracle: whatever a generated command changes must have been predicted.
func TestEveryChangeIsPredicted(t *testing.T) {
	if seed := flag.Lookup("rapid.seed"); seed.Value.String() == "0" {
		if err := seed.Value.Set("1"); err != nil {
			t.Fatal(err)
		}
	}
	parent, rounds, changes := scratchDir(t), 0, 0
	rapid.Check(t, func(rt *rapid.T) {
		command := "cd .; v=b.txt; list=(a d/new); " + drawCommand(rt, 3)
		rounds++
		dir := fmt.Sprint(parent, "/", rounds)
		if err := os.Mkdir(dir, 0o700); err != nil {
			rt.Fatal(err)
		}
		defer os.RemoveAll(dir)
		bash(t, dir, oracleSetUp)
		env := envAt(dir)
		env.Dir += oracleStart
		result := Analyse(command, env)

		before := snapshot(rt, dir)
		run := bashCommand(dir, oraclePrelude+command)
		run.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
		output, _ := run.CombinedOutput() // a failure is one of the things being tried
		after := snapshot(rt, dir)
		for _, files := range []map[string]string{before, after} {
			for name, state := range files {
				if before[name] == after[name] {
					continue
				}
				changes++
				isDir := state[0] == 'd'
				if !slices.ContainsFunc(result.Effects, func(e Effect) bool { return predicts(e, name, isDir) }) {
					rt.Fatalf("%s\nchanged %s\noutput: %s\npredicted: %+v", command, name, output, result)
				}
			}
		}
	})
	if changes < rounds/2 {
		t.Errorf("%d commands changed only %d paths", rounds, changes)
	}
}
