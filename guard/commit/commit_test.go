package commit

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"turngate/checks/checkout"
)

// history makes commits whose folders differ little, so that a pack holds them as deltas.
const history = `mkdir -p db/migrations
for i in $(seq 100 160); do echo $i > db/migrations/$i.sql; done
git add .; git commit -qm start
for i in $(seq 200 215); do echo $i > db/migrations/$i.sql; git add .; git commit -qm $i; done
`

func sh(t testing.TB, dir, script string) string {
	t.Helper()
	command := exec.Command("sh", "-ec", script)
	command.Dir = dir
	command.Env = []string{
		"PATH=" + os.Getenv("PATH"), "HOME=" + dir, "GIT_CONFIG_NOSYSTEM=1", "EMAIL=dev@example.com",
		"GIT_AUTHOR_NAME=Dev", "GIT_COMMITTER_NAME=Dev",
	}
	out, err := command.CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", script, err, out)
	}
	return string(out)
}

func equal(a, b string) bool { return a == b }

func TestHasWhatGitLists(t *testing.T) {
	const old = "git checkout -q --detach HEAD~12"
	for name, script := range map[string]string{
		"loose":          "git init -q;" + history,
		"packed":         "git init -q;" + history + "git gc -q",
		"offset deltas":  "git init -q;" + history + "git gc -q --aggressive;" + old,
		"id deltas":      "git init -q;" + history + "git -c repack.useDeltaBaseOffset=false repack -qadf;" + old,
		"SHA-256":        "git init -q --object-format=sha256;" + history + "git gc -q;" + old,
		"borrowed":       "git init -q ../source; (cd ../source;" + history + "); git clone -q --shared ../source .",
		"linked":         "git init -q ../source; cd ../source;" + history + "git worktree add -q -b old ../top HEAD~3",
		"before a start": "git init -q",
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			top := filepath.Join(t.TempDir(), "top")
			sh(t, filepath.Dir(top), "mkdir top; cd top;"+script)
			listed := strings.Fields(sh(t, top, "git ls-tree -rt --name-only HEAD 2>/dev/null || true"))
			head := Head(checkout.Find(top))
			for _, path := range listed {
				if has, err := head.Has(path, equal); !has || err != nil {
					t.Fatalf("%s: %v, %v", path, has, err)
				}
			}
			for _, path := range []string{"d", "db/migrations/216.sql", "db/migrations/100.sql/a", "100.sql"} {
				if has, err := head.Has(path, equal); has || err != nil {
					t.Errorf("%s: %v, %v", path, has, err)
				}
			}
		})
	}
}

func TestWhatCannotBeReadIsAnError(t *testing.T) {
	for _, damage := range []string{"rm -rf .git/objects/??", "echo 'ref: refs/heads/.invalid' > .git/HEAD"} {
		top := t.TempDir()
		sh(t, top, "git init -q; touch a; git add a; git commit -qm a;"+damage)
		if _, err := Head(checkout.Find(top)).Has("a", equal); err == nil {
			t.Errorf("after %s: no error", damage)
		}
	}
}

func FuzzPack(f *testing.F) {
	top := f.TempDir()
	sh(f, top, "git init -q;"+history+"git gc -q")
	id, _ := parseID(strings.TrimSpace(sh(f, top, "git rev-parse HEAD~9:db/migrations")))
	f.Add([]byte(sh(f, top, "cat .git/objects/pack/*.idx")), []byte(sh(f, top, "cat .git/objects/pack/*.pack")))
	f.Fuzz(func(t *testing.T, index, data []byte) {
		p := pack{store: &store{}, index: bytes.NewReader(index), data: bytes.NewReader(data), idSize: len(id)}
		offset, _ := p.find(id)
		object, _ := p.readAt(offset, 0)
		patched, _ := applyDelta(index, data)
		if len(object) > maxObject || len(patched) > maxObject {
			t.Error("an object is over the limit")
		}
	})
}
