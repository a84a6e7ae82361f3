//go:build unix

package install

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

const (
	releasedCommit = "4111ba28b7372f8072d2f95e5dcbde09f80a6489"
	moduleTop      = "../../.."
)

// releasedClients are those that the released binary can install for.
var releasedClients = []string{"claude", "codex", "gemini"}

// An upgrade is a binary that takes over what the released one installed.
type upgrade struct{ released, next string }

func TestWhatTheReleaseInstalledWorksAndUninstalls(t *testing.T) {
	released := buildReleased(t)
	binaries := map[string]string{"today": build(t, moduleTop), "new state version": buildWithNewStateVersion(t)}
	for name, binary := range binaries {
		for _, scope := range []string{"personal", "shared", "user"} {
			u := upgrade{released: released, next: binary}
			t.Run(name+"/"+scope+"/no settings", func(t *testing.T) { u.check(newMachine(t), scope) })
			t.Run(name+"/"+scope+"/own settings", func(t *testing.T) { u.check(newMachine(t).withSettings(), scope) })
		}
	}
}

func (u upgrade) check(m machine, scope string) {
	t := m.t
	flags := []string{"--client", strings.Join(releasedClients, ",")}
	if scope != "user" {
		flags = append(flags, "--client", "git")
	}
	if scope != "personal" {
		flags = append(flags, "--"+scope)
	}
	// Only the shell that runs install finds the check's tool.
	inShell := m
	inShell.path = m.at("tools") + ":" + m.path

	original := m.files()
	m.use(u.released)
	inShell.mustRun("turngate", append([]string{"install"}, flags...)...)
	installed := m.files()
	if maps.Equal(installed, original) {
		t.Fatal("install wrote nothing")
	}

	m.use(u.next)
	for _, client := range releasedClients {
		// Doctor sends events through the registered commands. It also fails for hooks that wait for approval.
		out, _ := m.run("turngate", "doctor", "--client", client)
		wantText(t, out, "the registered command refused a protected file")
		if scope != "user" {
			wantText(t, out, "blocked on a failing check")
		}
	}
	if scope != "user" {
		m.checkCommitHook()
	}
	m.mustRun("turngate", append([]string{"uninstall"}, flags...)...)
	wantSameFiles(t, "uninstall", m.files(), original)

	// An install on top of the release's brings the entries up to date, and must keep its receipts.
	for _, binary := range []string{u.released, u.next} {
		m.use(binary)
		inShell.mustRun("turngate", append([]string{"install"}, flags...)...)
	}
	m.mustRun("turngate", append([]string{"uninstall"}, flags...)...)
	wantSameFiles(t, "an upgrade and an uninstall", m.files(), original)
}

// checkCommitHook sees a bad commit refused and a good one made. Either takes the PATH that install saved.
func (m machine) checkCommitHook() {
	m.write("app/notes.txt", "bad\n")
	m.mustRun("git", "add", "notes.txt")
	out, err := m.run("git", "commit", "-m", "bad")
	if err == nil {
		m.t.Errorf("a commit that fails its check was made:\n%s", out)
	}
	wantText(m.t, out, "the notes are bad")
	m.write("app/notes.txt", "good\n")
	m.mustRun("git", "add", "notes.txt")
	m.mustRun("git", "commit", "-m", "good")
}

// A machine is a folder with a home, a project in app, and turngate in bin.
type machine struct {
	t    *testing.T
	dir  string
	path string // the PATH of what it runs
}

func newMachine(t *testing.T) machine {
	dir, err := filepath.EvalSymlinks(t.TempDir())
	must(t, err)
	m := machine{t: t, dir: dir, path: filepath.Join(dir, "bin") + ":" + os.Getenv("PATH")}
	m.mkdir("bin")
	m.write("home/.gitconfig", "[user]\nname = Dev\nemail = dev@example.com\n[maintenance]\nauto = false\n")
	m.write("tools/check-notes", "#!/bin/sh\ngrep -q good notes.txt || { echo the notes are bad; exit 1; }\n")
	m.write("app/checks.toml", "[check.notes]\nrun = \"check-notes\"\n")
	m.write("app/notes.txt", "good\n")
	m.mustRun("git", "init", "-q")
	return m
}

// withSettings adds an earlier hook, and the empty things that only a receipt can give back.
func (m machine) withSettings() machine {
	m.write("app/.git/hooks/pre-commit", "#!/bin/sh\necho earlier hook\n")
	for _, top := range []string{"app", "home"} {
		m.write(top+"/.claude/settings.json", "{\r\n\t\"model\": \"x\",\r\n\t\"hooks\": { }\r\n}")
		m.write(top+"/.gemini/settings.json", "// mine\n{\"hooks\": {\"BeforeTool\": [  ]}}\n")
		m.mkdir(top + "/.codex")
	}
	m.write("app/.claude/settings.local.json", " \n")
	return m
}

func (m machine) at(name string) string { return filepath.Join(m.dir, name) }

func (m machine) mkdir(name string) { must(m.t, os.MkdirAll(m.at(name), 0o755)) }

func (m machine) write(name, text string) { must(m.t, writeText(m.at(name), &text, 0o755)) }

// use puts a binary in turngate's place, as a package manager would.
func (m machine) use(binary string) {
	must(m.t, os.RemoveAll(m.at("bin/turngate")))
	must(m.t, os.Symlink(binary, m.at("bin/turngate")))
}

// run starts a program in the project, by way of env so that it is looked for on the machine's PATH.
func (m machine) run(program string, args ...string) (string, error) {
	cmd := exec.Command("env", append([]string{program}, args...)...)
	cmd.Dir = m.at("app")
	cmd.Env = []string{"PATH=" + m.path, "HOME=" + m.at("home"), "GIT_CONFIG_NOSYSTEM=1"}
	out, err := cmd.CombinedOutput()
	return string(out), err
}

func (m machine) mustRun(program string, args ...string) {
	m.t.Helper()
	if out, err := m.run(program, args...); err != nil {
		m.t.Fatalf("%s %q: %v\n%s", program, args, err, out)
	}
}

// files has the mode and text of everything in the home and the project, but for state and what a commit writes.
func (m machine) files() map[string]string {
	leftOut := []string{
		"bin", "home/.cache", "home/Library", "app/.git/turngate",
		"app/.git/objects", "app/.git/refs", "app/.git/logs", "app/.git/index", "app/.git/COMMIT_EDITMSG",
	}
	files := map[string]string{}
	err := fs.WalkDir(os.DirFS(m.dir), ".", func(name string, entry fs.DirEntry, err error) error {
		isUnder := func(top string) bool { return strings.HasPrefix(name+"/", top+"/") }
		if err != nil || slices.ContainsFunc(leftOut, isUnder) {
			return err
		}
		info, err := entry.Info()
		if err != nil {
			return err
		}
		text, _ := os.ReadFile(m.at(name)) // a folder has none
		files[name] = fmt.Sprintf("%v %q", info.Mode(), text)
		return nil
	})
	must(m.t, err)
	return files
}

// buildReleased builds the release from the repository's own history.
func buildReleased(t *testing.T) string {
	if exec.Command("git", "cat-file", "-e", releasedCommit+"^{commit}").Run() != nil {
		t.Skipf("the released commit %.7s is not here, as in a source archive or a shallow clone", releasedCommit)
	}
	source := t.TempDir()
	archive := filepath.Join(t.TempDir(), "released.tar")
	runIn(t, moduleTop, "git", "archive", "-o", archive, releasedCommit)
	runIn(t, source, "tar", "-xf", archive)
	return build(t, source)
}

// buildWithNewStateVersion builds today's source as if a later release had changed the state's version.
func buildWithNewStateVersion(t *testing.T) string {
	file, err := filepath.Abs(filepath.Join(moduleTop, "runner/state/state.go"))
	must(t, err)
	source, err := os.ReadFile(file)
	must(t, err)
	declaration := regexp.MustCompile(`(?m)^const version = \d+`)
	if !declaration.Match(source) {
		t.Fatalf("%s no longer declares the version", file)
	}
	changed, overlay := filepath.Join(t.TempDir(), "state.go"), filepath.Join(t.TempDir(), "overlay.json")
	must(t, os.WriteFile(changed, declaration.ReplaceAll(source, []byte("$0 + 1")), 0o600))
	replacements, err := json.Marshal(map[string]map[string]string{"Replace": {file: changed}})
	must(t, err)
	must(t, os.WriteFile(overlay, replacements, 0o600))
	return build(t, moduleTop, "-overlay", overlay)
}

func build(t *testing.T, module string, flags ...string) string {
	binary := filepath.Join(t.TempDir(), "turngate")
	args := slices.Concat([]string{"build", "-buildvcs=false", "-o", binary}, flags, []string{"./cmd/turngate"})
	runIn(t, module, "go", args...)
	return binary
}

func runIn(t *testing.T, dir, program string, args ...string) {
	t.Helper()
	cmd := exec.Command(program, args...)
	cmd.Dir = dir
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%s: %v\n%s", cmd, err, out)
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantText(t *testing.T, out, want string) {
	t.Helper()
	if !strings.Contains(out, want) {
		t.Errorf("%q is not in\n%s", want, out)
	}
}

func wantSameFiles(t *testing.T, after string, got, want map[string]string) {
	t.Helper()
	both := maps.Clone(got)
	maps.Copy(both, want)
	for name := range both {
		if got[name] != want[name] {
			t.Errorf("after %s, %s is\n%s\nand was\n%s", after, name, got[name], want[name])
		}
	}
}
