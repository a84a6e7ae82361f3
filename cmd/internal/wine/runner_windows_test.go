package main

import (
	"os"
	"path/filepath"
	"testing"

	"turngate/runner/state"
)

func TestIgnoredAndOutsideFilesEndAPass(t *testing.T) {
	p := newProject(t, "")
	outside := filepath.ToSlash(p.path("../settings/level"))
	p.write("checks.toml", `check.test.run = '''
read -r a <build/out; read -r b <../shared/deep/lib; read -r c <"`+outside+`"
test "$a$b$c" = finefinefine
: ../shared
'''`)
	p.write(".gitignore", "build/\n")
	files := []string{"build/out", "../shared/deep/lib", "../settings/level"}
	for _, name := range files {
		p.write(name, "fine\n")
	}
	p.run().ends(0, "!cached")
	for _, name := range files {
		p.run().ends(0, "cached")
		p.write(name, "flaw\n")
		p.run().ends(1)
		if err := os.Remove(p.path(name)); err != nil {
			t.Fatal(err)
		}
		p.write(name, "fine\n")
		p.run().ends(0, "!cached")
	}
	removeAll(p.path("../shared"))
	p.run().ends(1)
}

func TestANewProgramOnPathEndsAPass(t *testing.T) {
	p := newProject(t, `check.test.run = "exit 0"`)
	p.write("../tools/one.exe", "1")
	p.env = append(p.env, "PATH="+p.path("../tools")+";"+os.Getenv("PATH"))
	p.run().ends(0, "!cached")
	p.run().ends(0, "cached")
	p.write("../tools/one.exe", "2")
	p.run().ends(0, "!cached")
}

func TestAScriptWithoutAnExtensionEndsAPass(t *testing.T) {
	p := newProject(t, `check.test.run = "exec ../tools/lint"`)
	p.write("../tools/lint", "#!/bin/sh\nexit 0\n")
	p.run().ends(0, "!cached")
	p.run().ends(0, "cached")
	p.write("../tools/lint", "#!/bin/sh\necho FAIL; exit 1\n")
	p.run().ends(1)
}

func TestACheckThatStartsGitDependsOnTheIndex(t *testing.T) {
	p := newProject(t, `check.test.run = 'exec "$VCS" diff --cached --quiet'`)
	p.env = append(p.env, "VCS=git") // only the trace can tell
	p.run().ends(0, "!cached")
	p.run().ends(0, "cached")
	p.git("add", "checks.toml")
	p.run().ends(1)
}

func TestAnExclusiveCheckWaitsForAnotherRun(t *testing.T) {
	p := newProject(t, `[check]
first.run = 'exec "$PLAYER" play waiter first'
second = { run = 'test -e ../go', exclusive = true }
`)
	first := p.run("first")
	p.await("../first")
	second := p.run("second")
	// Whoever waits for slots holds the turnstile.
	if !eventually(func() bool { return state.IsLocked(p.path(".git/turngate/slots/turnstile")) }) {
		t.Error("the second run did not wait")
	}
	p.write("../go", "now")
	first.ends(1, "test_first")
	second.ends(0)
}

func TestALateFailureWakesTheAgent(t *testing.T) {
	p := newProject(t, "stop.wait = \"1s\"\ncheck.test.run = 'exec \"$PLAYER\" play waiter late'")
	p.start("", *turngate, "install", "--client", "claude").ends(0)
	p.env = append(p.env, "CLAUDE_CODE_SESSION_ATTENDED=1")
	p.hook("UserPromptSubmit", nil).ends(0)
	p.hook("PreToolUse", toolCall{"Write": {"file_path": p.path("a.go")}}).ends(0)
	p.write("a.go", "new")
	worker := p.hook("Stop", nil, "--background")
	p.hook("Stop", nil).ends(0, "still running: test", "!decision")
	p.write("../go", "now")
	worker.ends(2, "test_late")
}

func TestWhatALeftoverProcessWritesIsChecked(t *testing.T) {
	p := newProject(t, `check.test.run = "test ! -e bug"`)
	self, _ := os.Executable()
	p.hook("UserPromptSubmit", nil).ends(0)
	p.hook("PreToolUse", toolCall{"Bash": {"command": "./server &"}}).ends(0)
	p.start("", self, "play", "launcher").ends(0)
	p.sleeper("server")
	p.hook("Stop", nil).ends(0, "!{")
	p.write("bug", "")
	p.hook("UserPromptSubmit", nil).ends(0)
	p.hook("Stop", nil).ends(0, "written after the last turn")
}
