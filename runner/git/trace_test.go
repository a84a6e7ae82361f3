package git

import (
	"bufio"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"turngate/checks/checkout"
)

func TestTraceTellsThisCheckoutFromOthers(t *testing.T) {
	top := t.TempDir()
	if _, err := Run(t.Context(), top, "init", "-q"); err != nil {
		t.Fatal(err)
	}
	for script, want := range map[string][2]bool{
		"true":                                    {false, false},
		"sh -c 'git diff --cached'":               {true, true},
		"git init -q $OWN; git -C $OWN status":    {true, false},
		"git rev-parse --show-toplevel":           {true, false},
		"git clone -q $(pwd -P) $OWN/clone":       {true, true},
		"cd $OWN; git -C \"$OLDPWD\" branch -a":   {true, true},
		"git --version; git config --global a.b;": {true, false},
	} {
		trace := NewTrace(filepath.Join(t.TempDir(), "logs", "trace"))
		cmd := exec.Command("sh", "-c", script)
		cmd.Dir, cmd.Env = top, append(append(os.Environ(), trace.Env()...), "OWN="+t.TempDir())
		_ = cmd.Run() // only what it starts matters
		if started, onCheckout := trace.Finish(checkout.Find(top)); [2]bool{started, onCheckout} != want {
			t.Errorf("%s: started %v, on the checkout %v", script, started, onCheckout)
		}
	}
}

func FuzzReadTrace(f *testing.F) {
	f.Add(`{"event":"start","sid":"a","argv":[]}` + "\n" + `{"event":"def_repo","sid":"a","worktree":"/app"}`)
	f.Fuzz(func(_ *testing.T, text string) {
		readTrace(bufio.NewScanner(strings.NewReader(text)), []string{"/app"})
	})
}
