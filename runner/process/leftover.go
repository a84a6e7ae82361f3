package process

import (
	"os"
	"slices"
	"time"
)

// A description is what the system says of a running process.
type description struct {
	parent   int
	name     string
	terminal int64 // zero if it has none
	started  time.Time
}

// A Search says which processes an agent may have left running.
type Search struct {
	Folders []string  // they work in one of these
	Since   time.Time // and were started after this
	Known   []int     // or were found by an earlier search
	// AnyTerminal includes those on another terminal than this process's, which are otherwise taken for the user's.
	AnyTerminal bool
}

// LeftRunning lists the processes that fit a search. It leaves out those that started this one, and every
// turngate with its checks.
func LeftRunning(search Search) []int {
	self, _ := describe(os.Getpid())
	excluded := ancestry(os.Getpid())
	var found []int
	for _, pid := range candidates(search) {
		process, exists := describe(pid)
		isNew := process.started.After(search.Since) || slices.Contains(search.Known, pid)
		isUsers := process.terminal != 0 && process.terminal != self.terminal && !search.AnyTerminal
		switch {
		case !exists || !isNew || isUsers:
		case process.name == self.name:
			excluded = append(excluded, process.parent) // the shell through which a client started it
		case !descendsFrom(self.name, pid):
			found = append(found, pid)
		}
	}
	return slices.DeleteFunc(found, func(pid int) bool { return slices.Contains(excluded, pid) })
}

// ancestry lists a process, its parent, and so on.
func ancestry(pid int) []int {
	var pids []int
	for pid > 1 && !slices.Contains(pids, pid) {
		pids = append(pids, pid)
		process, _ := describe(pid)
		pid = process.parent
	}
	return pids
}

func descendsFrom(name string, pid int) bool {
	own := ancestry(os.Getpid())
	return slices.ContainsFunc(ancestry(pid), func(ancestor int) bool {
		process, _ := describe(ancestor)
		return process.name == name && !slices.Contains(own[1:], ancestor)
	})
}
