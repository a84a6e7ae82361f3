package excerpt

import (
	"fmt"
	"math/rand/v2"
	"runtime"
	"strings"
	"testing"
)

const floodBytes = 2 << 20

// A flood is a shape of very long output.
type flood struct {
	name  string
	piece func(i int) string
}

func floods(t testing.TB) []flood {
	random := rand.NewChaCha8([32]byte{})
	again := func(text string) func(int) string { return func(int) string { return text } }
	var mixed strings.Builder
	for _, r := range recordings(t) {
		mixed.WriteString(readLog(t, r.Log))
	}
	return []flood{
		{"recordings", again(mixed.String())},
		{"passing-tests", func(i int) string {
			return fmt.Sprintf("=== RUN   Test%[1]s\n    a_test.go:9: step %[1]s\n--- PASS: Test%[1]s (0.00s)\n",
				name(i))
		}},
		{"unfinished-tests", func(i int) string {
			return fmt.Sprintf("=== RUN   Test%[1]s\n    a_test.go:9: step %[1]s\n", name(i))
		}},
		{"go-json", again(readLog(t, "logs/go-test-json.log.gz"))},
		{"application-log", func(i int) string {
			return fmt.Sprintf("2031-05-06 10:11:12 %s request %d to /v1/orders was retried\n",
				[]string{"INFO", "WARN", "ERROR"}[i%3], i)
		}},
		{"prose", func(i int) string {
			return fmt.Sprintf("processed the record %s of batch %d in the usual way\n", name(i), i)
		}},
		{"distinct-errors", func(i int) string {
			return fmt.Sprintf("src/cart/total.c:%d:5: error: '%s' is undeclared here\n", i, name(i))
		}},
		{"short-errors", func(i int) string { return fmt.Sprintf("error: bad %s\n", name(i)) }},
		{"one-endless-failure", func(i int) string {
			return fmt.Sprintf("%s    + row %s of the table differs\n",
				strings.Repeat("not ok 1\n", max(0, 1-i)), name(i))
		}},
		{"labels", func(i int) string {
			return fmt.Sprintf("[%s] FAIL: %s\n", name(i%20), strings.Repeat(name(i)+" ", 500))
		}},
		{"one-line", again(strings.Repeat("x", 1000))},
		{"progress", func(i int) string {
			return fmt.Sprintf("\rvalidating: %d%%|████      | %d/900000 [00:00<00:00]", i%100, i)
		}},
		{"yes", again("y\n")},
		{"numbers", func(i int) string { return fmt.Sprintln(i + 1e6) }},
		{"binary", func(int) string {
			data := make([]byte, 4096)
			_, _ = random.Read(data)
			return string(data)
		}},
	}
}

func (f flood) bytes() []byte {
	var data []byte
	for i := 0; len(data) < floodBytes; i++ {
		data = append(data, f.piece(i)...)
	}
	return data
}

func liveHeap() int {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return int(stats.HeapAlloc)
}

func TestFloodsTakeBoundedMemory(t *testing.T) {
	const limit = 1 << 20
	for _, f := range floods(t) {
		data := f.bytes()
		before := liveHeap()
		c := New("/app")
		_, _ = c.Write(data)
		_, _ = c.Write(data)
		if grown := liveHeap() - before; grown > limit {
			t.Errorf("%s: the collector holds %d bytes, want at most %d", f.name, grown, limit)
		}
		runtime.KeepAlive(data)
		checkPrintable(t, c.Finish(1).Text(testBudget), testBudget)
	}
}

func TestFailureAmidAFloodIsFound(t *testing.T) {
	for _, f := range floods(t) {
		if f.name == "recordings" || f.name == "labels" {
			continue // these have more distinct failures than any excerpt holds
		}
		data := f.bytes()
		c := New("/app")
		_, _ = c.Write(data)
		fmt.Fprint(c, "\n--- FAIL: TestNeedle (0.00s)\n    needle_test.go:7: got 18, want 19\n")
		_, _ = c.Write(data)
		text := c.Finish(1).Text(testBudget)
		if !strings.Contains(text, "TestNeedle") || !strings.Contains(text, "got 18, want 19") {
			t.Errorf("%s: lost the failure:\n%s", f.name, clip(text, 600))
		}
	}
}

func BenchmarkThroughput(b *testing.B) {
	for _, f := range floods(b) {
		b.Run(f.name, func(b *testing.B) {
			data := f.bytes()
			b.SetBytes(int64(len(data)))
			c := New("/app")
			for b.Loop() {
				_, _ = c.Write(data)
			}
		})
	}
}
