// Stopwatch runs a command and writes to file descriptor 3 its wall and processor time in nanoseconds,
// its peak memory in bytes and its exit code.
//
// Linux starts a child's peak at its parent's size, so a small program has to be the parent.
package main

import (
	"os"
	"strconv"
	"syscall"
	"time"
)

func main() {
	syscall.CloseOnExec(3)
	attributes := &syscall.ProcAttr{Env: os.Environ(), Files: []uintptr{0, 1, 2}}
	var status syscall.WaitStatus
	var usage syscall.Rusage
	start := time.Now()
	pid, err := syscall.ForkExec(os.Args[1], os.Args[1:], attributes)
	if err == nil {
		_, err = syscall.Wait4(pid, &status, 0, &usage)
	}
	wall := time.Since(start)
	if err != nil {
		panic(err)
	}
	var report []byte
	for _, figure := range []int64{int64(wall), usage.Utime.Nano() + usage.Stime.Nano(), int64(usage.Maxrss) << 10, int64(status.ExitStatus())} {
		report = append(strconv.AppendInt(report, figure, 10), ' ')
	}
	if _, err := syscall.Write(3, report); err != nil {
		panic(err)
	}
}
