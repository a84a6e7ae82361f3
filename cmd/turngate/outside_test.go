package main

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"
)

// scriptTest is the key under which a script's own test is kept.
type scriptTest struct{}

// outside sets $OUTSIDE to an empty folder that, unlike $WORK, is in no temp folder, where the guard lets all through.
func outsideCommand(ts *testscript.TestScript, _ bool, _ []string) {
	cache, err := os.UserCacheDir() // the real one, and not the script's
	ts.Check(err)
	ts.Check(os.MkdirAll(cache, 0o700))
	cache, err = filepath.EvalSymlinks(cache)
	ts.Check(err)
	if strings.Contains(cache+"/", "/tmp/") {
		ts.Value(scriptTest{}).(testscript.T).Skip("the user's cache is in a temp folder")
	}
	dir, err := os.MkdirTemp(cache, "turngate-test")
	ts.Check(err)
	ts.Defer(func() { _ = os.RemoveAll(dir) })
	ts.Setenv("OUTSIDE", filepath.ToSlash(dir))
}
