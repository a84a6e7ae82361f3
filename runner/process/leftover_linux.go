package process

import (
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/sys/unix"
)

// workingIn lists the processes whose working directory is in one of the folders.
func workingIn(folders []string) []int {
	entries, _ := os.ReadDir("/proc")
	var pids []int
	for _, entry := range entries {
		pid, err := strconv.Atoi(entry.Name())
		if err != nil {
			continue
		}
		dir, err := os.Readlink("/proc/" + entry.Name() + "/cwd")
		if err == nil && slices.ContainsFunc(folders, func(top string) bool { return strings.HasPrefix(dir+"/", top+"/") }) {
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
