package process

import (
	"bytes"
	"os"
	"strconv"
	"strings"
)

func processTable(leader int, badge string) []relative {
	_, _, ourStart := status("self")
	entries, _ := os.ReadDir("/proc")
	var table []relative
	for _, entry := range entries {
		pid, err := strconv.Atoi(entry.Name())
		if err != nil {
			continue
		}
		// Nothing older than turngate can descend from it.
		if parent, session, start := status(entry.Name()); start >= ourStart {
			table = append(table, relative{pid, parent, session == leader || badge != "" && wears(entry.Name(), badge)})
		}
	}
	return table
}

func status(pid string) (parent, session, start int) {
	stat, _ := os.ReadFile("/proc/" + pid + "/stat")
	// The program's name comes first, in parentheses, and may hold anything.
	if fields := strings.Fields(string(stat[bytes.LastIndexByte(stat, ')')+1:])); len(fields) > 19 {
		parent, _ = strconv.Atoi(fields[1])
		session, _ = strconv.Atoi(fields[3])
		start, _ = strconv.Atoi(fields[19])
	}
	return parent, session, start
}

func wears(pid, badge string) bool {
	environment, _ := os.ReadFile("/proc/" + pid + "/environ")
	return bytes.Contains(environment, []byte(badge+"\x00"))
}
