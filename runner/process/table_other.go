//go:build unix && !linux

package process

import (
	"fmt"
	"os/exec"
	"strings"
)

func processTable(leader int, _ string) []relative {
	out, _ := exec.Command("/bin/ps", "-A", "-o", "pid=", "-o", "ppid=", "-o", "pgid=").Output()
	var table []relative
	for line := range strings.Lines(string(out)) {
		var pid, parent, group int
		if _, err := fmt.Sscan(line, &pid, &parent, &group); err == nil {
			table = append(table, relative{pid, parent, group == leader})
		}
	}
	return table
}
