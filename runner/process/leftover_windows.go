package process

import (
	"sync"
	"time"
	"unsafe"

	"golang.org/x/sys/windows"
)

// processes is the system's table, by process ID. A Stop searches it once.
var processes = sync.OnceValue(func() map[int]description {
	table := map[int]description{}
	snapshot, err := windows.CreateToolhelp32Snapshot(windows.TH32CS_SNAPPROCESS, 0)
	if err != nil {
		return table
	}
	defer windows.CloseHandle(snapshot) //nolint:errcheck // nothing was written
	entry := windows.ProcessEntry32{Size: uint32(unsafe.Sizeof(windows.ProcessEntry32{}))}
	for err = windows.Process32First(snapshot, &entry); err == nil; err = windows.Process32Next(snapshot, &entry) {
		name := windows.UTF16ToString(entry.ExeFile[:])
		table[int(entry.ProcessID)] = description{parent: int(entry.ParentProcessID), name: name}
	}
	return table
})

// candidates lists every process whose parent has ended, as Windows does not tell a working directory.
func candidates(Search) []int {
	var pids []int
	for pid, process := range processes() {
		if _, hasParent := processes()[process.parent]; !hasParent {
			pids = append(pids, pid)
		}
	}
	return pids
}

func describe(pid int) (description, bool) {
	process, exists := processes()[pid]
	handle, err := windows.OpenProcess(windows.PROCESS_QUERY_LIMITED_INFORMATION, false, uint32(pid))
	if err != nil {
		return process, false
	}
	defer windows.CloseHandle(handle) //nolint:errcheck // nothing was written
	var created, ended, kernel, user windows.Filetime
	err = windows.GetProcessTimes(handle, &created, &ended, &kernel, &user)
	process.started = time.Unix(0, created.Nanoseconds())
	return process, exists && err == nil
}
