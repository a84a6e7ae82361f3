package clients

// belongsToAnother is not asked on Windows, where the owner makes no difference.
func belongsToAnother(string) bool { return false }
