//go:build unix

package process

import (
	"os/exec"
	"slices"
	"strings"
	"testing"
)

func TestLoaderVariablesSurviveBeingDropped(t *testing.T) {
	env, restore := carryLoaderVariables([]string{"DYLD_LIBRARY_PATH=old", "DYLD_LIBRARY_PATH=it's $a\nb", "DYLD_a;b=c"})
	cmd := exec.Command("/bin/sh", "-c", restore+`printf %s "$DYLD_LIBRARY_PATH"; set | grep ^TURNGATE`)
	cmd.Env = slices.DeleteFunc(env, func(entry string) bool { return strings.HasPrefix(entry, "DYLD_") }) // as macOS
	out, _ := cmd.CombinedOutput()                                                                         // grep finds nothing
	if string(out) != "it's $a\nb" {
		t.Errorf("the script printed %q", out)
	}
}
