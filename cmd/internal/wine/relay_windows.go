//go:build wine

// Wine, when built for Windows, is the stand-in for git.
package main

import (
	"fmt"
	"io"
	"os"
	"time"
)

// main stands in for git.exe. It reads all its input first, so it cannot serve a caller that waits for answers.
func main() {
	dir, _ := os.Getwd()
	input, _ := io.ReadAll(os.Stdin) // there may be none
	name := fmt.Sprintf(`C:\%s\%d-%d`, relayFolder, os.Getpid(), time.Now().UnixNano())
	err := send(name+".call", gitCall{Dir: dir, Args: os.Args[1:], Env: os.Environ(), Input: input})
	for start := time.Now(); err == nil && time.Since(start) < time.Minute; time.Sleep(relayPoll) {
		if answer, err := receive[gitAnswer](name + ".answer"); err == nil {
			_, _ = os.Stdout.Write(answer.Stdout)
			_, _ = os.Stderr.Write(answer.Stderr)
			os.Exit(answer.Code)
		}
	}
	fmt.Fprintln(os.Stderr, "the host's git did not answer:", err)
	os.Exit(128)
}
