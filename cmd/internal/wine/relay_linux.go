//go:build wine

package main

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
)

// serveGit answers the stand-in's calls until this program ends.
func (p prefix) serveGit() error {
	folder := filepath.Join(p.drive(), relayFolder)
	if err := os.RemoveAll(folder); err != nil {
		return err
	}
	go func() {
		for range time.Tick(relayPoll) {
			entries, _ := os.ReadDir(folder)
			for _, entry := range entries {
				name, isCall := strings.CutSuffix(filepath.Join(folder, entry.Name()), ".call")
				if !isCall {
					continue
				}
				if call, err := receive[gitCall](name + ".call"); err == nil {
					_ = send(name+".answer", p.runGit(call)) // the stand-in reports a missing answer
				}
			}
		}
	}()
	return os.Mkdir(folder, 0o700)
}

// runGit gives git the host's paths, and spells those that it prints or traces as Git for Windows does.
func (p prefix) runGit(call gitCall) gitAnswer {
	cmd := exec.Command("git")
	for _, arg := range call.Args {
		cmd.Args = append(cmd.Args, p.toHost(arg))
	}
	cmd.Env = []string{"PATH=" + os.Getenv("PATH")}
	trace := ""
	for _, entry := range call.Env {
		if strings.HasPrefix(entry, "GIT_") || strings.HasPrefix(entry, "HOME=") {
			cmd.Env = append(cmd.Env, p.toHost(entry))
		}
		if file, isTrace := strings.CutPrefix(entry, "GIT_TRACE2_EVENT="); isTrace {
			trace = p.toHost(file)
		}
	}
	var stdout, stderr bytes.Buffer
	cmd.Dir, cmd.Stdin, cmd.Stdout, cmd.Stderr = p.toHost(call.Dir), bytes.NewReader(call.Input), &stdout, &stderr
	if err := cmd.Run(); cmd.ProcessState == nil {
		stderr.WriteString(err.Error())
	}
	if text, err := os.ReadFile(trace); err == nil {
		_ = os.WriteFile(trace, p.toWindows(text), 0o600) // if that fails, so does the test that reads it
	}
	return gitAnswer{Stdout: p.toWindows(stdout.Bytes()), Stderr: stderr.Bytes(), Code: cmd.ProcessState.ExitCode()}
}

// toHost translates a text that ends in a path on drive C.
func (p prefix) toHost(text string) string {
	before, path, found := strings.Cut(strings.ReplaceAll(text, `\`, "/"), "C:/")
	if !found {
		return text
	}
	return before + p.drive() + "/" + path
}

func (p prefix) toWindows(text []byte) []byte {
	return bytes.ReplaceAll(text, []byte(p.drive()), []byte("C:"))
}
