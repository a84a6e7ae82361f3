//go:build unix

package process

import (
	"fmt"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// carryLoaderVariables takes the dynamic loader's variables past the start of /bin/sh, at which macOS drops them.
// They travel under other names, and restore, a prefix for the script, gives them their own again.
func carryLoaderVariables(env []string) (carried []string, restore string) {
	const carrier = "TURNGATE_CARRIED_"
	carried = slices.Clone(env)
	var names []string
	for i, entry := range env {
		name, _, _ := strings.Cut(entry, "=")
		isLoaders := strings.HasPrefix(name, "DYLD_") || name == "LD_LIBRARY_PATH"
		if !isLoaders || !syntax.ValidName(name) {
			continue
		}
		carried[i] = carrier + entry
		if !slices.Contains(names, name) {
			names = append(names, name)
			restore += fmt.Sprintf(`export %[1]s="$%[2]s"; unset %[2]s; `, name, carrier+name)
		}
	}
	return carried, restore
}
