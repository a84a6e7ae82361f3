package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"

	"turngate/checks"
)

// The project that the manual's terminal sessions take place in.
const shop = `git init -q
printf 'module shop\n\ngo 1.24\n' >go.mod
printf 'package shop\n\nfunc Total(price, count int) int { return price + count }\n' >total.go
cat >total_test.go <<'EOF'
package shop

import "testing"

func TestTotal(t *testing.T) {
	if got := Total(3, 4); got != 12 {
		t.Errorf("Total(3, 4) = %d, want 12", got)
	}
}
EOF
git add -A && git -c user.name=Dev -c user.email=dev@example.com commit -qm start && git worktree add -q ../shop-task`

func TestManual(t *testing.T) {
	pages, err := filepath.Glob("../../docs/*.md")
	if err != nil || len(pages) == 0 {
		t.Fatal("no pages", err)
	}
	fence := regexp.MustCompile("(?ms)^```(\\w+)\n(.*?)^```$")
	link := regexp.MustCompile(`\]\(([\w./-]+\.md)[#)]`)
	for _, page := range append(pages, "../../README.md") {
		t.Run(filepath.Base(page), func(t *testing.T) {
			t.Parallel()
			text, err := os.ReadFile(page)
			if err != nil {
				t.Fatal(err)
			}
			for _, target := range link.FindAllStringSubmatch(string(text), -1) {
				if _, err := os.Stat(filepath.Join(filepath.Dir(page), target[1])); err != nil {
					t.Error(err)
				}
			}
			var session string
			for _, block := range fence.FindAllStringSubmatch(string(text), -1) {
				switch block[1] {
				case "toml":
					if _, err := checks.Parse(page, block[2]); err != nil {
						t.Error(err)
					}
				case "console":
					session += block[2]
				}
			}
			if session != "" {
				replay(t, session)
			}
		})
	}
}

// replay runs each "$ " line of a session, and compares what it prints with the lines below it.
func replay(t *testing.T, session string) {
	if runtime.GOOS == "windows" {
		t.Skip("the manual shows Unix paths")
	}
	home, err := filepath.EvalSymlinks(t.TempDir())
	goCache, cacheErr := exec.Command("go", "env", "GOCACHE").Output()
	if err != nil || cacheErr != nil {
		t.Fatal(err, cacheErr)
	}
	run := func(script string) string {
		cmd := exec.Command("sh", "-c", "mkdir -p shop && cd shop && "+script)
		cmd.Dir = home
		cmd.Env = []string{
			"PATH=" + os.Getenv("PATH"), "HOME=" + home, "GIT_CONFIG_NOSYSTEM=1",
			"GOCACHE=" + strings.TrimSpace(string(goCache)), "GOCOVERDIR=" + os.Getenv("GOCOVERDIR"),
		}
		out, _ := cmd.CombinedOutput() // the manual shows failures too
		return strings.ReplaceAll(string(out), home, "/home/dev")
	}
	run(shop)
	varying := regexp.MustCompile(`\d+\.\d+s|-\d+-\d+\.log`)
	for _, step := range strings.Split("\n"+session, "\n$ ")[1:] {
		command, want, _ := strings.Cut(step, "\n")
		got := strings.TrimSpace(run(command))
		if varying.ReplaceAllString(got, "") != varying.ReplaceAllString(strings.TrimSpace(want), "") {
			t.Errorf("$ %s\n%s\nbut the manual has:\n%s", command, got, want)
		}
	}
}
