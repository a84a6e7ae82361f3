package tree

import "golang.org/x/sys/windows"

// isHardLinked says whether a file has more than one name.
func isHardLinked(path string) bool {
	handle, err := windows.Open(path, windows.O_RDONLY, 0)
	if err != nil {
		return false
	}
	defer windows.CloseHandle(handle) //nolint:errcheck // nothing was written
	var info windows.ByHandleFileInformation
	return windows.GetFileInformationByHandle(handle, &info) == nil && info.NumberOfLinks > 1
}
