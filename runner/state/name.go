package state

import (
	"crypto/sha256"
	"encoding/hex"
	"strings"
)

// FileName turns a name into one that is safe and distinct on every file system, and has no dot.
func FileName(name string) string {
	safe := strings.Map(keepIfSafe, strings.ToLower(name))
	if safe == name && name != "" && len(name) <= 40 {
		return name
	}
	sum := sha256.Sum256([]byte(name))
	return safe[:min(len(safe), 24)] + "+" + hex.EncodeToString(sum[:6])
}

func keepIfSafe(r rune) rune {
	if strings.ContainsRune("abcdefghijklmnopqrstuvwxyz0123456789-_", r) {
		return r
	}
	return -1
}
