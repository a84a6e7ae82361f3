package ecosystem

import "strings"

// IsVersionStore says whether a version control system other than git keeps its own files under this name.
func IsVersionStore(name string) bool {
	switch name {
	case ".jj", ".hg", ".svn", ".sl", ".bzr":
		return true
	}
	return false
}

// InFixtures says whether a slash path is a folder of tests' sample files, or lies in one.
func InFixtures(dir string) bool {
	for name := range strings.SplitSeq(strings.ToLower(dir), "/") {
		switch name {
		case "testdata", "test-data", "test_data":
			return true
		}
		if strings.Contains(name, "fixture") {
			return true
		}
	}
	return false
}

// IsHandledWhole says whether a folder of this name is filled by a tool, and is only ever removed or copied as a
// whole. The guard does not search one for names that a pattern such as "*.lock" protects.
func IsHandledWhole(name string) bool {
	switch name {
	case "node_modules", ".venv", "venv", ".tox", ".terraform", ".git":
		return true
	}
	return false
}
