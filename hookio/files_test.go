//go:build unix

package hookio

import (
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/tidwall/gjson"
)

func anyRecord(gjson.Result) bool { return true }

// Lines of every size put the wanted record across the edges of the windows.
func TestLastRecordAgreesWithAPlainScan(t *testing.T) {
	path := filepath.Join(t.TempDir(), "transcript.jsonl")
	random := rand.New(rand.NewPCG(1, 2))
	sizes := []int{1, 100, firstWindow, 2 * firstWindow, maxRecord - 100, 3 * maxRecord}
	for round := range 60 {
		var text strings.Builder
		want := int64(0)
		for n := range int64(random.IntN(8)) {
			padding, kind := random.IntN(sizes[random.IntN(len(sizes))]), "other"
			if padding < maxRecord-100 && random.IntN(3) == 0 {
				kind, want = "wanted", n+1
			}
			fmt.Fprintf(&text, `{"a":"%s","type":%q,"n":%d}`+"\n", strings.Repeat("x", padding), kind, n+1)
		}
		// The client may be in the middle of a line.
		write(t, path, text.String()+[]string{"", "\n", `{"type":"wanted","n":99`}[round%3])
		if got := lastRecord(path, "wanted", anyRecord).Get("n").Int(); got != want {
			t.Fatalf("round %d: found record %d, want %d", round, got, want)
		}
	}
}

func TestPipesAndFoldersHoldNothing(t *testing.T) {
	dir := t.TempDir()
	if err := syscall.Mkfifo(dir+"/pipe", 0o600); err != nil {
		t.Fatal(err)
	}
	for _, path := range []string{dir + "/pipe", dir, dir + "/absent", ""} {
		if lastRecord(path, "a", anyRecord).Exists() || readJSON(path).Exists() {
			t.Errorf("read something from %q", path)
		}
	}
}

func BenchmarkLastRecord100MB(b *testing.B) {
	path := filepath.Join(b.TempDir(), "transcript.jsonl")
	output := strings.Repeat("a line that a tool printed, with \"data\" and tasks\n", 200)
	line := jsonLines(b, object{"type": "user", "text": output})
	write(b, path, `{"type":"task_started"}`+"\n"+strings.Repeat(line, 100<<20/len(line)))
	b.ReportAllocs()
	for b.Loop() {
		if !lastRecord(path, "task_started", anyRecord).Exists() {
			b.Fatal("not found")
		}
	}
}
