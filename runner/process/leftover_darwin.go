package process

import (
	"os"
	"slices"
	"strings"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"
)

// candidates lists the user's processes that work in one of the folders, or were started from one. A shell leaves
// its folder in PWD, and the one before in OLDPWD.
func candidates(search Search) []int {
	processes, _ := unix.SysctlKinfoProcSlice("kern.proc.uid", os.Getuid())
	var pids []int
	for _, process := range processes {
		pid := int(process.Proc.P_pid)
		isNew := time.Unix(process.Proc.P_starttime.Unix()).After(search.Since)
		if !isNew && !slices.Contains(search.Known, pid) {
			continue
		}
		// The kernel spells a folder as the disk does, and a user may have reached it in another case.
		dir := strings.ToLower(workingDirectory(pid))
		environment := strings.ToLower(string(environmentOf(pid)))
		worksIn := func(top string) bool {
			top = strings.ToLower(top)
			return strings.HasPrefix(dir+"/", top+"/") || strings.Contains(environment, "pwd="+top+"\x00")
		}
		if slices.ContainsFunc(search.Folders, worksIn) {
			pids = append(pids, pid)
		}
	}
	return pids
}

// workingDirectory asks what libproc's proc_pidinfo asks, as linking that would need cgo. It is "" on an error.
func workingDirectory(pid int) string {
	const procInfo, pidInfo, vnodePathInfo = 336, 2, 9
	var answer struct { // proc_vnodepathinfo in sys/proc_info.h
		_       [152]byte // vnode_info
		current [1024]byte
		_       [152 + 1024]byte // the same for its root
	}
	//nolint:staticcheck // the library has no wrapper for this call
	_, _, errno := unix.Syscall6(procInfo, pidInfo, uintptr(pid), vnodePathInfo, 0,
		uintptr(unsafe.Pointer(&answer)), unsafe.Sizeof(answer))
	if errno != 0 {
		return ""
	}
	return unix.ByteSliceToString(answer.current[:])
}

func describe(pid int) (description, bool) {
	const noTerminal = -1
	info, err := unix.SysctlKinfoProc("kern.proc.pid", pid)
	if err != nil {
		return description{}, false
	}
	process := description{
		parent:  int(info.Eproc.Ppid),
		name:    unix.ByteSliceToString(info.Proc.P_comm[:]),
		started: time.Unix(info.Proc.P_starttime.Unix()),
	}
	if info.Eproc.Tdev != noTerminal {
		process.terminal = int64(info.Eproc.Tdev)
	}
	return process, true
}
