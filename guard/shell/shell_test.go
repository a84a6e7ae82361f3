//go:build unix

package shell

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"turngate/guard/paths"
)

// envAt guards everything under dir, so that every path is reported and none is sampled away.
func envAt(dir string) Env {
	return Env{
		Dir:  dir,
		Disk: &paths.Disk{},
		Getenv: func(name string) string {
			return map[string]string{"HOME": dir + "/home", "TMPDIR": dir + "/tmp"}[name]
		},
		Guarded: func(path string, _ bool) bool { return paths.Style{}.Holds(dir, path) },
	}
}

// scratchDir is a temporary folder with its symlinks resolved, as the paths of effects are.
func scratchDir(t testing.TB) string {
	t.Helper()
	dir, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	return dir
}

// TestLimits checks that each kind of runaway input meets its own limit, and within a bound on memory.
func TestLimits(t *testing.T) {
	dir := scratchDir(t)
	repeat := strings.Repeat
	loops := repeat("for i in {1..100}; do ", 6) + "true" + repeat("; done", 6)
	copies := "mkdir -p a/{1..200}/{1..40};" + repeat("mv a b; mv b a;", 100)
	// Each function calls the one before it eight times.
	functions := "a(){ :;};b(){ a;a;a;a;a;a;a;a;};c(){ b;b;b;b;b;b;b;b;};d(){ c;c;c;c;c;c;c;c;};" +
		"e(){ d;d;d;d;d;d;d;d;};f(){ e;e;e;e;e;e;e;e;};g(){ f;f;f;f;f;f;f;f;};g;g"
	for name, c := range map[string]struct {
		command string
		want    limit
	}{
		"length":         {command: "echo " + repeat("a", maxCommand), want: tooLong},
		"subshells":      {command: repeat("( ", 1_000_000), want: tooDeep},
		"substitutions":  {command: "echo " + repeat("$(", 1_000_000), want: tooDeep},
		"closed nesting": {command: repeat("{ ", 300) + "true" + repeat("; }", 300), want: tooDeep},
		"parameters":     {command: "echo " + repeat("${a:-", 500_000), want: tooDeep},
		"arithmetic":     {command: "echo $((" + repeat("1+", 100_000) + "1))", want: tooDeep},
		"conditions":     {command: "[[ " + repeat("! ", 1_000_000), want: tooDeep},
		"eval":           {command: `x='eval "$x"'; eval "$x"`, want: tooDeep},
		"wrappers":       {command: repeat("nice ", 1000) + "ls", want: tooDeep},
		"find":           {command: "find " + repeat(`\( `, 100_000), want: tooDeep},
		"nested braces":  {command: "touch " + repeat("{a,", 100_000) + repeat("}", 100_000), want: tooDeep},
		"statements":     {command: repeat("a;", 2_000_000), want: tooComplex},
		"sequence":       {command: "touch {1..99999999999}", want: tooManyWords},
		"braces":         {command: "touch " + repeat("{a,b}", 40), want: tooManyWords},
		"many braces":    {command: "echo" + repeat(" {1..200}{1..200}", 100), want: tooManySteps},
		"loops":          {command: loops, want: tooManySteps},
		"functions":      {command: functions, want: tooManySteps},
		"doubling":       {command: "a=x;" + repeat("a=$a$a;", 64), want: tooMuchText},
		"matching":       {command: "a=" + repeat("a", 50_000) + "; echo ${a%%*b}", want: tooMuchText},
		"many sequences": {command: "touch" + repeat(" {1..16000}", 100), want: tooManySteps},
		"options":        {command: "cp " + repeat("-f ", 5000), want: tooManyOptions},
		"folders":        {command: "touch " + repeat("a/", 100_000), want: tooManyFolders},
		"effects":        {command: "touch {1..200}-{1..200}", want: tooManyEffects},
		"copies":         {command: copies, want: tooManyVisits},
	} {
		t.Run(name, func(t *testing.T) {
			env := envAt(dir)
			env.Guarded = func(string, bool) bool { return false }
			var before, after runtime.MemStats
			runtime.ReadMemStats(&before)
			got := Analyse(c.command, env).Limit
			runtime.ReadMemStats(&after)
			if got != string(c.want) {
				t.Errorf("limit %q, want %q", got, c.want)
			}
			// All that was ever allocated, most of it soon freed, bounds the work done.
			if spent := (after.TotalAlloc - before.TotalAlloc) >> 20; spent > 300 {
				t.Errorf("allocated %d MiB", spent)
			}
		})
	}
}

// TestLargeButOrdinary checks that size alone meets no limit.
func TestLargeButOrdinary(t *testing.T) {
	dir := scratchDir(t)
	const codeLine = "a line of some code with $HOME in it\n"
	const manyPrograms = "for i in {1..5000}; do a $i; b $i; c $i; d $i; e $i; done"
	if result := Analyse(manyPrograms, envAt(dir)); result.Limit != "" {
		t.Errorf("many programs: limit %q", result.Limit)
	}
	for name, command := range map[string]string{
		"quoted heredoc":   "cat > out <<'EOF'\n" + strings.Repeat("((({[ $(x) `y` \"\n", 200_000) + "EOF",
		"expanded heredoc": "cat > out <<EOF\n" + strings.Repeat(codeLine, 30_000) + "EOF",
		"long argument":    "echo '" + strings.Repeat("{a,b} (", 400_000) + "' > out",
		"long chain":       strings.Repeat("true && ", 5000) + "touch out",
		"long pipeline":    strings.Repeat("cat | ", 5000) + "tee out",
		"long script":      strings.Repeat("if grep -q a b; then x=1; else y=$x; fi\n", 2000) + "touch out",
		"many branches":    strings.Repeat("grep -q a b && x=$x.1 || x=$x.2\n", 200) + "touch out",
		"long sequence":    "for i in {1..100000}; do touch out; done",
	} {
		result := Analyse(command, envAt(dir))
		if result.Limit != "" || len(result.Effects) != 1 || result.Effects[0].Path != dir+"/out" {
			t.Errorf("%s: limit %q, %d effects", name, result.Limit, len(result.Effects))
		}
	}
}

func TestPatience(t *testing.T) {
	env := envAt(scratchDir(t))
	env.Patience = 1
	if got := Analyse("cd .; touch a | cat", env).Limit; got != "" {
		t.Errorf("an ordinary command met the limit %q", got)
	}
	if got := Analyse("for i in {1..200}{1..200}; do true; done", env).Limit; got != string(tooSlow) {
		t.Errorf("limit %q, want %q", got, tooSlow)
	}
}

func TestEffectsBeforeALimitAreKept(t *testing.T) {
	dir := scratchDir(t)
	result := Analyse("touch first; touch {1..99999999}", envAt(dir))
	if result.Limit == "" || len(result.Effects) != 1 || result.Effects[0].Path != dir+"/first" {
		t.Errorf("%+v", result)
	}
}

// A large folder is sampled, but what is guarded in it is always found.
func TestSamplingKeepsGuardedPaths(t *testing.T) {
	dir := scratchDir(t)
	bash(t, dir, "mkdir -p big/a/b big/z/z/z; touch big/f{1..4500}.x big/a/b/c.x big/z/z/z/kept.x big/zz.x")
	for command, kept := range map[string]string{
		"rm big/*.x":                      "/big/zz.x",
		"rm big/**/*.x":                   "/big/z/z/z/kept.x",
		"rm -r big":                       "/big/z/z/z/kept.x",
		"find . -name '*.x' -delete":      "/big/z/z/z/kept.x",
		"find big -type f | xargs touch":  "/big/zz.x",
		"grep -rL word big | xargs touch": "/big/z/z/z/kept.x",
	} {
		env := envAt(dir)
		env.Guarded = func(path string, _ bool) bool { return env.Disk.Holds(path, dir+kept) }
		result := Analyse(command, env)
		found := slices.ContainsFunc(result.Effects, func(e Effect) bool { return e.Path == dir+kept })
		if !found || len(result.Effects) > 2*sampleMatches || result.Limit != "" {
			t.Errorf("%s: %d effects, limit %q; want a few, with %s", command, len(result.Effects), result.Limit, kept)
		}
	}
}

// TestIndexVersions has real git write each version of the index. Only the files whose content changed count as edited.
func TestIndexVersions(t *testing.T) {
	for _, version := range []string{"2", "3", "4"} {
		dir := scratchDir(t)
		long := strings.Repeat("long-name/", 20)
		bash(t, dir, `git init -q
			mkdir -p `+long+`
			echo one | tee edited same touched `+long+`a z
			git add .
			echo new > later
			git add -N later
			git update-index --index-version `+version+`
			echo two | tee edited z
			touch -t 200001010000 edited z touched`)
		var changed []string
		for _, e := range Analyse("git restore .", envAt(dir)).Effects {
			if e.Op == Write {
				changed = append(changed, filepath.Base(e.Path))
			}
		}
		if !slices.Equal(changed, []string{"edited", "z"}) {
			t.Errorf("version %s: would restore %v, want edited and z", version, changed)
		}
	}
}

// A name in two rows would hide the second.
func TestEachProgramHasOneRow(t *testing.T) {
	var check func(parent string, table []program)
	check = func(parent string, table []program) {
		seen := map[string]bool{}
		for _, p := range table {
			for _, name := range strings.Fields(p.names) {
				if seen[name] {
					t.Errorf("%s%s is in two rows", parent, name)
				}
				seen[name] = true
			}
			check(p.names+": ", p.subs)
		}
	}
	check("", slices.Concat(core, wrappers, fileTools, formatters, packageManagers, devTools))
	check("git ", gitCommands)
}

// bash runs a script in dir, with git kept away from the caller's repository and settings.
func bash(t testing.TB, dir, script string) {
	t.Helper()
	if out, err := bashCommand(dir, script).CombinedOutput(); err != nil {
		t.Fatalf("%s: %v\n%s", script, err, out)
	}
}

// bashCommand prepares a script to run in dir, with a home and a temporary folder of its own.
func bashCommand(dir, script string) *exec.Cmd {
	cmd := exec.Command("bash", "-c", script)
	cmd.Dir = dir
	cmd.Env = []string{
		"PATH=" + os.Getenv("PATH"),
		"HOME=" + dir + "/home",
		"TMPDIR=" + dir + "/tmp",
		"LC_ALL=C",
		"GIT_CONFIG_NOSYSTEM=1",
	}
	return cmd
}

// FuzzAnalyse checks that no command line panics, and that every path reported is clean and absolute. Its seeds
// are the guard's own cases.
func FuzzAnalyse(f *testing.F) {
	files, _ := filepath.Glob("../testdata/commands/*.txt")
	for _, file := range files {
		data, err := os.ReadFile(file)
		if err != nil {
			f.Fatal(err)
		}
		for text := range strings.Lines(strings.ReplaceAll(string(data), "\n|", "\r")) {
			if label, command, _ := strings.Cut(text, " "); inList("pass ask deny", label) {
				f.Add(strings.NewReplacer("\r", "\n", "@/", "../").Replace(command))
			}
		}
	}
	dir := scratchDir(f)
	bash(f, dir, `git init -q app
		mkdir -p tmp home app/src app/config
		cd app
		echo a b | tee README.md src/a.js config/release.json
		ln -s src lib
		git add .`)
	f.Fuzz(func(t *testing.T, command string) {
		env := envAt(dir)
		env.Dir += "/app"
		for _, e := range Analyse(command, env).Effects {
			if e.Path == "" && (e.Op == Run || e.Op == Disarm) {
				continue
			}
			if !filepath.IsAbs(e.Path) || filepath.Clean(e.Path) != e.Path || !known(e.Path) {
				t.Errorf("%v on %q, which is not a clean absolute path", e.Op, e.Path)
			}
		}
	})
}

// FuzzParseIndex checks that a damaged index neither panics nor yields an entry that is cut short.
func FuzzParseIndex(f *testing.F) {
	for _, version := range []string{"2", "4"} {
		dir := scratchDir(f)
		bash(f, dir, "git init -q; touch a ab; git add .; git update-index --index-version "+version)
		data, err := os.ReadFile(dir + "/.git/index")
		if err != nil {
			f.Fatal(err)
		}
		f.Add(string(data))
	}
	f.Fuzz(func(t *testing.T, data string) {
		files, _ := parseIndex(data)
		for name, entry := range files {
			if len(entry) != entryName {
				t.Errorf("%q has an entry of %d bytes", name, len(entry))
			}
		}
	})
}
