package install

import (
	"os"
	"strings"
	"testing"

	"turngate/checks/checkout"
	"turngate/runner"
)

func TestSavedPathHasNoRelativeFolders(t *testing.T) {
	dir := t.TempDir()
	root := checkout.Checkout{Top: dir, GitDir: dir, CommonDir: dir}
	t.Setenv("PATH", strings.Join([]string{".", dir, "", "node_modules/.bin"}, string(os.PathListSeparator)))
	err := savePath(root)
	if err != nil || runner.SavedPath(root) != dir {
		t.Errorf("got %q, %v", runner.SavedPath(root), err)
	}
}
