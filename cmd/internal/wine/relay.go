//go:build wine && (linux || windows)

package main

import (
	"encoding/json"
	"os"
	"time"
)

// Wine can start a program of the host but cannot wait for it, so calls of git and their answers pass through files
// in this folder of drive C.
const (
	relayFolder = "relay"
	relayPoll   = 2 * time.Millisecond
)

// A gitCall is what the stand-in was started with.
type gitCall struct {
	Dir       string
	Args, Env []string
	Input     []byte
}

// A gitAnswer is what the host's git made of it.
type gitAnswer struct {
	Stdout, Stderr []byte
	Code           int
}

// send writes a file that is whole from the moment it has its name.
func send[Message gitCall | gitAnswer](path string, message Message) error {
	text, err := json.Marshal(message)
	if err != nil {
		return err
	}
	if err := os.WriteFile(path+".part", text, 0o600); err != nil {
		return err
	}
	return os.Rename(path+".part", path)
}

// receive reads and removes what send wrote.
func receive[Message gitCall | gitAnswer](path string) (message Message, err error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return message, err
	}
	_ = os.Remove(path) // the next run empties the folder
	err = json.Unmarshal(text, &message)
	return message, err
}
