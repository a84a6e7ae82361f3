package staged

import (
	"os/exec"
	"syscall"

	"turngate/checks/fspath"

	"golang.org/x/sys/windows"
)

const openFlags = 0

// isPrivateFolder is true of any folder in the temp folder, as each user has one of their own.
func isPrivateFolder(dir string) bool { return fspath.Lexists(dir) }

// deleteCommand deletes a folder in a process that may outlive this one.
func deleteCommand(name string) *exec.Cmd {
	cmd := exec.Command("cmd", "/d", "/c", "rmdir", "/s", "/q", name)
	cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: windows.CREATE_NO_WINDOW | windows.CREATE_NEW_PROCESS_GROUP}
	return cmd
}
