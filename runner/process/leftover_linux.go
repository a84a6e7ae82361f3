package process

import (
	"os"
	"slices"
	"strings"
	"time"

	"golang.org/x/sys/unix"
)

// candidates lists the processes that work in one of the folders, or were started from one. A shell leaves
// its folder in PWD, and the one before in OLDPWD.
func candidates(search Search) []int {
	var pids []int
	for _, pid := range allProcesses() {
		// A process's folder in /proc is never older than the process, and costs less to ask than its start.
		info, err := os.Lstat(procPath(pid, ""))
		mayBeNew := err == nil && info.ModTime().After(search.Since.Add(-time.Second))
		if !mayBeNew && !slices.Contains(search.Known, pid) {
			continue
		}
		dir, _ := os.Readlink(procPath(pid, "cwd"))
		environment := string(environmentOf(pid))
		worksIn := func(top string) bool {
			return strings.HasPrefix(dir+"/", top+"/") || strings.Contains(environment, "PWD="+top+"\x00")
		}
		if slices.ContainsFunc(search.Folders, worksIn) {
			pids = append(pids, pid)
		}
	}
	return pids
}

func describe(pid int) (description, bool) {
	const tick = 10 * time.Millisecond
	stat, exists := readStat(pid)
	var uptime unix.Timespec
	if !exists || unix.ClockGettime(unix.CLOCK_BOOTTIME, &uptime) != nil {
		return description{}, false
	}
	age := time.Duration(uptime.Nano()) - time.Duration(stat.startTicks+1)*tick
	return description{parent: stat.parent, name: stat.name, terminal: stat.terminal, started: time.Now().Add(-age)}, true
}
