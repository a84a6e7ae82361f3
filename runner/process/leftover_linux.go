package process

import (
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/sys/unix"
)

// candidates lists the processes that work in one of the folders, or were started from one. A shell leaves
// its folder in PWD, and the one before in OLDPWD.
func candidates(search Search) []int {
	entries, _ := os.ReadDir("/proc")
	var pids []int
	for _, entry := range entries {
		pid, err := strconv.Atoi(entry.Name())
		if err != nil {
			continue
		}
		// A process's folder in /proc is never older than the process, and costs less to ask than its start.
		info, err := entry.Info()
		mayBeNew := err == nil && info.ModTime().After(search.Since.Add(-time.Second))
		if !mayBeNew && !slices.Contains(search.Known, pid) {
			continue
		}
		dir, _ := os.Readlink("/proc/" + entry.Name() + "/cwd")
		environment, _ := os.ReadFile("/proc/" + entry.Name() + "/environ")
		worksIn := func(top string) bool {
			return strings.HasPrefix(dir+"/", top+"/") || strings.Contains(string(environment), "PWD="+top+"\x00")
		}
		if slices.ContainsFunc(search.Folders, worksIn) {
			pids = append(pids, pid)
		}
	}
	return pids
}

func describe(pid int) (description, bool) {
	// The fields of /proc/PID/stat, counted from the one after the name.
	const parent, terminal, started = 1, 4, 19
	const tick = 10 * time.Millisecond
	text, _ := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/stat")
	open, end := slices.Index(text, '('), strings.LastIndexByte(string(text), ')')
	fields := strings.Fields(string(text[end+1:]))
	var uptime unix.Timespec
	if open < 0 || len(fields) <= started || unix.ClockGettime(unix.CLOCK_BOOTTIME, &uptime) != nil {
		return description{}, false
	}
	process := description{name: string(text[open+1 : end])}
	process.parent, _ = strconv.Atoi(fields[parent])
	process.terminal, _ = strconv.ParseInt(fields[terminal], 10, 64)
	ticks, _ := strconv.ParseInt(fields[started], 10, 64)
	age := time.Duration(uptime.Nano()) - time.Duration(ticks+1)*tick
	process.started = time.Now().Add(-age)
	return process, true
}
