package process

import (
	"bytes"
	"os"
	"strconv"
	"strings"
)

// processTable lists the processes that may descend from turngate. An empty marker marks none.
func processTable(leader int, marker string) []tableRow {
	self, _ := readStat(os.Getpid())
	var table []tableRow
	for _, pid := range allProcesses() {
		stat, exists := readStat(pid)
		if !exists || stat.startTicks < self.startTicks {
			continue
		}
		belongs := stat.session == leader || marker != "" && bytes.Contains(environmentOf(pid), []byte(marker+"\x00"))
		table = append(table, tableRow{pid: pid, parent: stat.parent, belongs: belongs})
	}
	return table
}

func allProcesses() []int {
	entries, _ := os.ReadDir("/proc")
	var pids []int
	for _, entry := range entries {
		if pid, err := strconv.Atoi(entry.Name()); err == nil {
			pids = append(pids, pid)
		}
	}
	return pids
}

func procPath(pid int, name string) string { return "/proc/" + strconv.Itoa(pid) + "/" + name }

// A procStat is part of what /proc/PID/stat says.
type procStat struct {
	name            string
	parent, session int
	terminal        int64
	startTicks      int64 // since the system started
}

func readStat(pid int) (stat procStat, exists bool) {
	// The fields, counted from the one after the name. That stands in parentheses, and may hold anything.
	const parent, session, terminal, started = 1, 3, 4, 19
	text, _ := os.ReadFile(procPath(pid, "stat"))
	open, end := bytes.IndexByte(text, '('), bytes.LastIndexByte(text, ')')
	fields := strings.Fields(string(text[end+1:]))
	if open < 0 || len(fields) <= started {
		return procStat{}, false
	}
	stat.name = string(text[open+1 : end])
	stat.parent, _ = strconv.Atoi(fields[parent])
	stat.session, _ = strconv.Atoi(fields[session])
	stat.terminal, _ = strconv.ParseInt(fields[terminal], 10, 64)
	stat.startTicks, _ = strconv.ParseInt(fields[started], 10, 64)
	return stat, true
}

// environmentOf returns a process's variables, each ended by a zero byte. The kernel withholds another user's.
func environmentOf(pid int) []byte {
	text, _ := os.ReadFile(procPath(pid, "environ"))
	return text
}
