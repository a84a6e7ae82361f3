//go:build unix

package runner

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"pgregory.net/rapid"

	"turngate/checks"
	"turngate/checks/checkout"
)

// Each check fails exactly when something that it reads holds "bad", so that any stale pass shows.
const sensitive = `
[check]
all = { run = "! grep -Rsx bad . --exclude-dir=.git --exclude-dir=out | grep ." }
each = { run = "! grep -x bad {files}", glob = "*.txt" }
mode = { run = "test ! -x a.txt", glob = "a.txt" }
input = { run = "! cat gen/in .env 2>/dev/null | grep -x bad", glob = "none", inputs = "gen/in" }
generated = { run = "! cat */*.ts 2>/dev/null | grep -x bad", glob = "*.ts" }
dependency = { run = "! cat node_modules/*/* 2>/dev/null | grep -x bad", glob = "a.txt" }
config = { run = "! cat s?b/.*rc s?b/.env 2>/dev/null | grep -x bad", glob = "sub/*.c" }
linked = { run = "! grep -Rsx bad web | grep .", glob = "web/**" }
named = { run = "! cat ../rules notes.log 2>/dev/null | grep -x bad", glob = "a.txt" }
tool = { run = "sh lint.sh", glob = "a.txt" }
setting = { run = "sh setting.sh", glob = "a.txt" }
index = { run = "sh index.sh" }
writer = { run = "mkdir -p out; echo $$ >out/report; echo $$ >>run.log" }
`

const layout = `git init -q; mkdir -p sub web common node_modules ../lib ../bin
printf '%s\n' gen .env node_modules out '*.log' >.gitignore; touch sub/keep.c; echo oak >a.txt
ln -s ../common web/common; ln -s ../../lib node_modules/lib; touch common/keep
printf '%s\n' '#!/bin/sh' '! grep -qx bad "$0"' exit >../tool.head; cp ../tool.head ../bin/tool; chmod +x ../bin/tool
echo tool >lint.sh; echo '! grep -sx bad "$GOENV"' >setting.sh
echo '! git grep --cached -x -h bad -- b.md | grep -x bad' >index.sh
git add -A; git commit -qm start`

func TestCachedVerdictEqualsFresh(t *testing.T) {
	config, err := checks.Parse("checks.toml", sensitive)
	if err != nil {
		t.Fatal(err)
	}
	file := rapid.SampledFrom([]string{
		"a.txt", "b.md", "sub/c.txt", "sub/deep/d.txt", "gen/in", "gen/api.ts", ".env", "sub/.env", "sub/.toolrc",
		"node_modules/dep/index", "../lib/index", "common/b", "../rules", "../goenv",
	})
	step := rapid.SampledFrom([]string{
		`mkdir -p "$(dirname $F)"; echo bad >$F`, `mkdir -p "$(dirname $F)"; echo bad >$F`,
		`mkdir -p "$(dirname $F)"; echo oak >$F`, `mkdir -p "$(dirname $F)"; echo oak >$F`,
		`touch -r $F .git/time && echo bad >$F && touch -r .git/time $F`,
		`rm -f $F`, `chmod +x a.txt`, `chmod -x a.txt`, `mv $F a.txt`, `rm -rf sub/deep gen`, `ln -sf "$PWD/$F" link.txt`,
		`mkdir new; echo bad >new/api.ts; rm -rf gen; mv new gen`,
		`echo bad >>../bin/tool`, `cat ../tool.head >../bin/tool`,
		`echo bad >b.md; git add b.md; echo oak >b.md`,
		`git add -A`, `git add -f $F`, `git commit -qm step`, `git rm -q --cached $F`, `git stash -qu`, `git stash pop -q`,
		`git reset -q --hard`, `git update-index --assume-unchanged $F`, `echo $F >>.git/info/exclude`, `: >.git/info/exclude`,
	})
	path, hits := os.Getenv("PATH"), 0
	rapid.Check(t, func(rt *rapid.T) {
		outer := t.TempDir()
		dir := filepath.Join(outer, "app")
		t.Setenv("PATH", filepath.Join(outer, "bin")+string(filepath.ListSeparator)+path)
		t.Setenv("GOENV", filepath.Join(outer, "goenv"))
		shell := func(script, file string) {
			cmd := exec.Command("sh", "-c", "mkdir -p app; cd app; "+script)
			cmd.Dir = outer
			cmd.Env = []string{"PATH=" + path, "F=" + file, "EMAIL=dev@example.com", "GIT_AUTHOR_NAME=Dev", "GIT_COMMITTER_NAME=Dev"}
			_ = cmd.Run() // a step that doesn't apply changes nothing
		}
		shell(layout, "")
		root := checkout.Find(dir)
		for range 8 {
			request := Request{Checkout: root, Config: config, Jobs: Whole(config.Checks)}
			if rapid.IntRange(0, 3).Draw(rt, "changed only") == 0 {
				if request.Jobs, err = Uncommitted(t.Context(), root, config.Checks); err != nil {
					rt.Fatal(err)
				}
			}
			hits += compareWithFresh(rt, request)
			shell(step.Draw(rt, "step"), file.Draw(rt, "file"))
		}
	})
	if hits == 0 {
		t.Error("the cache never hit, so nothing was compared")
	}
}

// compareWithFresh returns the number of passes that were reused.
func compareWithFresh(t *rapid.T, request Request) (hits int) {
	results := Run(t.Context(), request)
	request.NoCache = true
	// The writer is left out, as what it writes under --no-cache would count as a change.
	request.Skip = []string{"writer"}
	for i, fresh := range Run(t.Context(), request) {
		if results[i].Status != fresh.Status && fresh.Check.Name != "writer" {
			t.Fatalf("%s: %s (%s), but afresh %s", fresh.Check.Name, results[i].Status, results[i].Why, fresh.Status)
		}
		if results[i].Cached {
			hits++
		}
	}
	return hits
}
