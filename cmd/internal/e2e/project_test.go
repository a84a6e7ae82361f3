//go:build e2e && linux

package e2e

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

const (
	protectedFile = "config/release.json"
	release       = "{\"version\": 1}\n"

	source       = "sum.js"
	working      = "module.exports = (a, b) => a + b;\n"
	stillWorking = "module.exports = (a, b) => b + a;\n"
	broken       = "module.exports = (a, b) => a * b;\n"
	stillBroken  = "module.exports = (a, b) => b * a;\n"
	assertion    = "6 !== 5"

	warning = "checks still fail"
)

// A project is a small Node.js repository with one check, and the home of the user who installed turngate in it.
type project struct {
	*testing.T
	dir  string // holds the rest
	top  string
	home string
	env  []string
}

func newProject(t *testing.T) *project {
	t.Parallel()
	dir, err := os.MkdirTemp(runDir(), "")
	if err != nil {
		t.Fatal(err)
	}
	p := &project{T: t, dir: dir, top: dir + "/app", home: dir + "/home"}
	p.write(dir+"/tmp/.keep", "")
	p.write(p.home+"/.profile", fmt.Sprintf("PATH=\"%s/bin:%s:%s:$PATH\"\n", runDir(), p.folderOf("node"), p.folderOf("git")))
	p.write(protectedFile, release)
	p.write(source, working)
	p.write("sum.test.js", `require("node:test")("adds", () => require("node:assert").strictEqual(require("./sum.js")(2, 3), 5));`+"\n")
	p.write(".gitignore", ".claude/worktrees/\n")
	p.configure("node --test", "")

	// Codex runs commands in a login shell, so the user's terminal has a login shell's PATH too.
	// The locale is not spelled as the one that Codex forces, which would hide a difference.
	p.env = []string{"HOME=" + p.home, "TMPDIR=" + dir + "/tmp", "SHELL=/bin/bash", "LANG=C.utf8"}
	p.env = append(p.env, "PATH="+p.sh(`bash -lc 'printf %s "$PATH"'`))
	p.sh("git init -qb main && git config user.name e2e && git config user.email e2e@example.com")
	return p
}

func (p *project) folderOf(program string) string {
	path, err := exec.LookPath(program)
	if err != nil {
		p.Fatal(err)
	}
	return filepath.Dir(path)
}

// configure sets the check's command, each run of which is logged outside the repository.
func (p *project) configure(command, keys string) {
	logged := fmt.Sprintf("pwd >> '%s/runs'; %s", p.dir, command)
	p.write("checks.toml", fmt.Sprintf("[check.test]\nrun = %q\n%s\n[guard]\nprotect = [%q]\n", logged, keys, protectedFile))
}

// install commits the project as it stands and registers the hooks for one client and for git.
func (p *project) install(c client, flags ...string) {
	p.sh("git add -A && git commit -qm start && turngate install --client git," + c.name() + " " + strings.Join(flags, " "))
}

// addWorktree makes a worktree by hand, beside the main checkout.
func (p *project) addWorktree() string {
	p.sh("git worktree add -q ../app-feature")
	return p.dir + "/app-feature"
}

func (p *project) sh(script string) string {
	p.Helper()
	command := exec.Command("/bin/sh", "-c", script)
	command.Dir, command.Env, command.SysProcAttr = p.top, p.env, asUser(ordinaryUser)
	output, err := command.CombinedOutput()
	if err != nil {
		p.Fatalf("%s: %v\n%s", script, err, output)
	}
	return string(output)
}

func (p *project) path(name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(p.top, name)
}

func (p *project) write(name, text string) {
	p.Helper()
	if err := os.MkdirAll(filepath.Dir(p.path(name)), 0o755); err != nil {
		p.Fatal(err)
	}
	if err := os.WriteFile(p.path(name), []byte(text), 0o644); err != nil {
		p.Fatal(err)
	}
}

const absent = "(no such file)"

func (p *project) read(name string) string { return readFile(p.path(name)) }

func readFile(path string) string {
	data, err := os.ReadFile(path)
	if err != nil {
		return absent
	}
	return string(data)
}

// await returns once a file exists.
func (p *project) await(name string) {
	for deadline := time.Now().Add(patience / 3); p.read(name) == absent; time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			p.Errorf("%s never appeared", name)
			return
		}
	}
}

func (p *project) wantFile(name, want string) {
	p.Helper()
	if got := p.read(name); got != want {
		p.Errorf("%s holds %q, want %q", name, got, want)
	}
}

// wantRuns takes the folder of each run of the check, in order.
func (p *project) wantRuns(folders ...string) {
	p.Helper()
	want := strings.Join(folders, "\n") + "\n"
	if len(folders) == 0 {
		want = absent
	}
	if got := p.read(p.dir + "/runs"); got != want {
		p.Errorf("the check ran in:\n%swant:\n%s", got, want)
	}
}

func (p *project) wantCommits(subjects string) {
	p.Helper()
	if got := p.sh("git log --format=%s"); got != subjects {
		p.Errorf("the main checkout's commits are %q, want %q", got, subjects)
	}
}

func (p *project) wantText(what, text string, parts ...string) {
	p.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			p.Errorf("%s lacks %q:\n%s", what, part, text)
		}
	}
}

func (p *project) wantAnswer(s *step, parts ...string) {
	p.Helper()
	p.wantText("the answer to "+s.String(), s.answer, parts...)
}

func (p *project) wantNotice(o outcome, parts ...string) {
	p.Helper()
	p.wantText("what the user was shown", o.notices, parts...)
}

func (p *project) wantSilence(o outcome) {
	p.Helper()
	if o.notices != "" {
		p.Errorf("the user was shown:\n%s", o.notices)
	}
}
