package checkout

import "path/filepath"

// Within gives the slash path from top to an absolute path, if that is top (".") or inside it.
func Within(top, absolute string) (string, bool) {
	rel, err := filepath.Rel(top, absolute)
	return filepath.ToSlash(rel), err == nil && filepath.IsLocal(rel)
}
