package process

import (
	"bytes"

	"golang.org/x/sys/unix"
)

// processTable asks the kernel, as ps here does not print sessions.
func processTable(leader int, marker string) []tableRow {
	processes, _ := unix.SysctlKinfoProcSlice("kern.proc.all")
	var table []tableRow
	for _, process := range processes {
		pid := int(process.Proc.P_pid)
		session, _ := unix.Getsid(pid)
		belongs := session == leader || marker != "" && bytes.Contains(environmentOf(pid), []byte(marker+"\x00"))
		table = append(table, tableRow{pid: pid, parent: int(process.Eproc.Ppid), belongs: belongs})
	}
	return table
}

// environmentOf returns a process's arguments and then its variables, each ended by a zero byte. The kernel
// withholds another user's, and may withhold the variables of the system's own programs.
func environmentOf(pid int) []byte {
	text, _ := unix.SysctlRaw("kern.procargs2", pid)
	return text
}
