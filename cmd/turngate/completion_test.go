package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"testing"
	"time"
)

// Completion takes flags from the parser and their descriptions from the help, so the two must agree.
func TestHelpAndFlagsAgree(t *testing.T) {
	listed := regexp.MustCompile(`(?m)^  (--[a-z-]+)`)
	for _, c := range commands() {
		_, err := c.run([]string{"--help"})
		help, isHelp := errors.AsType[*helpRequest](err)
		if !isHelp {
			t.Fatalf("%s --help: %v", c.name, err)
		}
		options := c.options()
		for _, match := range listed.FindAllStringSubmatch(help.text, -1) {
			if !slices.ContainsFunc(options, func(o option) bool { return o.word == match[1] && o.about != "" }) {
				t.Errorf("%s: the help lists %s, which completion does not describe", c.name, match[1])
			}
		}
	}
}

func FuzzQuoteForBash(f *testing.F) {
	f.Add(`it's "$(a)" \ b!`)
	f.Fuzz(func(t *testing.T, text string) {
		text = string([]rune(text))
		for opening, quote := range map[string]rune{"": 0, "'": '\'', `"`: '"'} {
			words, open := splitTyped(opening + quoteForBash(text, quote))
			if !slices.Equal(words, []string{text}) || open != quote {
				t.Errorf("after %q, %q reads as %q", opening, text, words)
			}
		}
	})
}

const hostileName = "a $(touch ran) `touch ran` 'x' *"

// Each line is typed into the real shell in a terminal, and then run with printf before it.
func TestCompletionInShells(t *testing.T) {
	for _, shell := range []struct{ name, start, load string }{
		{name: "bash", start: "bash --norc -i", load: `eval "$(turngate completion bash)"`},
		{name: "zsh", start: "zsh -fi",
			load: "bindkey -e; autoload compinit; compinit -u; source <(turngate completion zsh)"},
		{name: "fish", start: "fish --no-config -i", load: "turngate completion fish | source"},
	} {
		t.Run(shell.name, func(t *testing.T) {
			if _, err := exec.LookPath(shell.name); err != nil || runtime.GOOS != "linux" {
				t.Skip("this takes Linux and", shell.name)
			}
			t.Parallel()
			dir := t.TempDir()
			keyboard := startShell(t, dir, shell.start)
			fmt.Fprintf(keyboard, "%s; echo loaded >loaded\r", shell.load)
			awaitText(t, filepath.Join(dir, "loaded"))
			for i, c := range []struct{ typed, want string }{
				{typed: "unin", want: "[uninstall]"},
				{typed: "run --no-c", want: "[run][--no-cache]"},
				{typed: "run --fix li", want: "[run][--fix][lint]"},
				{typed: "log test:u", want: "[log][test:unit]"},
				{typed: "run a", want: "[run][" + hostileName + "]"},
				{typed: "run --junit che", want: "[run][--junit][checks.toml]"},
				{typed: "install --client=git,ge", want: "[install][--client=git,gemini]"},
				{typed: "completion z", want: "[completion][zsh]"},
			} {
				const tab, toStart, toEnd = "\t", "\x01", "\x05"
				answer := fmt.Sprint("answer", i)
				fmt.Fprint(keyboard, "turngate ", c.typed, tab, toStart, "printf '[%s]' ", toEnd, " >out; mv out ", answer, "\r")
				if got := awaitText(t, filepath.Join(dir, answer)); got != "[turngate]"+c.want {
					t.Errorf("%q completes to %s, want %s", c.typed, got, c.want)
				}
			}
			if _, err := os.Stat(filepath.Join(dir, "ran")); err == nil {
				t.Error("a check's name was run as a command")
			}
		})
	}
}

func startShell(t *testing.T, dir, command string) io.Writer {
	config := fmt.Sprintf("[check]\nlint.run = 'x'\n'test:unit'.run = 'x'\n%q.run = 'x'\n", hostileName)
	if err := os.WriteFile(filepath.Join(dir, "checks.toml"), []byte(config), 0o600); err != nil {
		t.Fatal(err)
	}
	terminal := exec.Command("script", "-qc", command, os.DevNull)
	terminal.Dir = dir
	terminal.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + t.TempDir(), "TERM=xterm", "LANG=C.UTF-8"}
	keyboard, err := terminal.StdinPipe()
	if err == nil {
		err = terminal.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		fmt.Fprint(keyboard, "exit\r")
		defer time.AfterFunc(10*time.Second, func() { _ = terminal.Process.Kill() }).Stop()
		_ = terminal.Wait() // the shell's last status is of no interest
	})
	return keyboard
}

func awaitText(t *testing.T, file string) string {
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(5 * time.Millisecond) {
		if text, _ := os.ReadFile(file); len(text) > 0 {
			return string(text)
		}
	}
	t.Fatalf("%s never appeared", file)
	return ""
}
