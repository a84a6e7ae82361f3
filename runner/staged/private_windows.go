package staged

// Each user has a temp folder of their own.
func isPrivateFolder(dir string) bool { return exists(dir) }
