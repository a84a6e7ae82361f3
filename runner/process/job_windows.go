package process

import (
	"errors"
	"unsafe"

	"golang.org/x/sys/windows"
)

// confine puts the shell in a job, which all that it starts then belongs to. The job lets nothing break away:
// MSYS2 would take every program out of one that did.
func (t *tree) confine() (err error) {
	t.job, err = windows.CreateJobObject(nil, nil)
	if err != nil {
		return err
	}
	if err := t.limit(windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE); err != nil {
		return err
	}
	held := t.leader.Process.WithHandle(func(handle uintptr) {
		err = windows.AssignProcessToJobObject(t.job, windows.Handle(handle))
	})
	return errors.Join(held, err)
}

func (t *tree) limit(flags uint32) error {
	var limits windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	limits.BasicLimitInformation.LimitFlags = flags
	_, err := windows.SetInformationJobObject(t.job, windows.JobObjectExtendedLimitInformation,
		uintptr(unsafe.Pointer(&limits)), uint32(unsafe.Sizeof(limits)))
	return err
}

// terminate ends every member at once, as Windows has no way to ask.
func (t *tree) terminate(func()) { _ = windows.TerminateJobObject(t.job, 1) }

// endSession leaves the work to close.
func (t *tree) endSession() {}

// close ends the members that still share turngate's console. A daemon that detached itself from it, as Gradle's
// does, lives on. If there is no console to tell them apart by, closing the job ends them all.
func (t *tree) close() {
	attached := consoleProcesses()
	for _, pid := range attached {
		t.endIfMember(pid)
	}
	if len(attached) > 0 {
		_ = t.limit(0)
	}
	_ = windows.CloseHandle(t.job)
}

func (t *tree) endIfMember(pid uint32) {
	process, err := windows.OpenProcess(windows.PROCESS_QUERY_INFORMATION|windows.PROCESS_TERMINATE, false, pid)
	if err != nil {
		return
	}
	defer windows.CloseHandle(process) //nolint:errcheck // nothing was written
	var isMember int32
	_, _, _ = kernelCall("IsProcessInJob").Call(uintptr(process), uintptr(t.job), uintptr(unsafe.Pointer(&isMember)))
	// No job at all would ask whether the process is in any.
	if isMember != 0 && t.job != 0 {
		_ = windows.TerminateProcess(process, 1)
	}
}

// consoleProcesses lists the processes on this one's console, or none if it has no console.
func consoleProcesses() []uint32 {
	pids := make([]uint32, 4096)
	count, _, _ := kernelCall("GetConsoleProcessList").Call(uintptr(unsafe.Pointer(&pids[0])), uintptr(len(pids)))
	if int(count) > len(pids) {
		return nil
	}
	return pids[:count]
}

// kernelCall finds a function that the library has no wrapper for.
func kernelCall(name string) *windows.LazyProc {
	return windows.NewLazySystemDLL("kernel32.dll").NewProc(name)
}
