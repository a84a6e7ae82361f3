package report

import (
	"strings"
	"testing"

	"turngate/checks"
	"turngate/runner"
)

// A screen hands over each frame that is drawn on it.
type screen chan string

func (s screen) Write(frame []byte) (int, error) {
	s <- string(frame)
	return len(frame), nil
}

func (s screen) await(text string) string {
	for {
		if frame := <-s; strings.Contains(frame, text) {
			return frame
		}
	}
}

func resultOf(name string, status runner.Status) runner.Result {
	return runner.Result{Check: checks.Check{Name: name}, Status: status}
}

func TestProgressRedrawsInPlaceAndErasesItself(t *testing.T) {
	frames := make(screen, 1000)
	progress := Terminal{Out: frames, Styled: true}.StartProgress()
	progress.Update(resultOf("lint", runner.Waiting))
	progress.Update(resultOf("test", runner.Running))
	if frame := frames.await("running"); !strings.Contains(frame, "waiting") || strings.Count(frame, "\n") != 2 {
		t.Errorf("the first frame is %q", frame)
	}
	progress.Update(resultOf("test", runner.Failed))
	const eraseTwoRows = "\r\x1b[2A\x1b[J"
	if frame := frames.await("FAILED"); !strings.HasPrefix(frame, eraseTwoRows) || strings.Contains(frame, "running") {
		t.Errorf("the second frame is %q", frame)
	}
	progress.Stop()
	close(frames)
	var last string
	for last = range frames {
		t.Logf("%q", last)
	}
	if last != eraseTwoRows {
		t.Errorf("it ends with %q", last)
	}
}

func TestProgressOfManyChecksShowsOnlyThoseThatRun(t *testing.T) {
	progress := Terminal{}.StartProgress()
	for i := range 2 * maxRows {
		progress.Update(resultOf(strings.Repeat("a", i+1), runner.Waiting))
	}
	progress.Update(resultOf("aa", runner.Running))
	if rows := progress.rows(); len(rows) != 1 || !strings.HasPrefix(rows[0], "aa ") {
		t.Errorf("got %q", rows)
	}
}
