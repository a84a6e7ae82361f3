package turn

import (
	"io"
	"testing"
	"time"

	"turngate/runner"
	"turngate/runner/excerpt"
	"turngate/runner/report"
	"turngate/runner/tree"
)

func resultWith(status runner.Status, output string) runner.Result {
	collector := excerpt.New("/app")
	_, _ = io.WriteString(collector, output)
	return runner.Result{Status: status, Output: collector.Finish(1)}
}

func TestBlame(t *testing.T) {
	const one, two = "--- FAIL: TestA (0.01s)\n    a_test.go:7: got 1\n", "--- FAIL: TestB (0.01s)\n    b_test.go:7: got 1\n"
	failed, broken := resultWith(runner.Failed, one), resultWith(runner.Broken, "sh: 1: lint: not found\n")
	after := func(output string) Evidence {
		return Evidence{Before: []runner.PastResult{{Lines: resultWith(runner.Failed, output).Signature()}}}
	}
	agents, unsure := Blame{IsAgents: true, Origin: report.ThisTurn}, Blame{IsAgents: true}
	for name, c := range map[string]struct {
		result   runner.Result
		evidence Evidence
		want     Blame
	}{
		"no earlier result":       {failed, Evidence{}, unsure},
		"the same as before":      {failed, after(one), Blame{Origin: report.Earlier}},
		"fewer than before":       {failed, after(one + two), Blame{Origin: report.Earlier}},
		"another than before":     {failed, after(two), agents},
		"only a pull":             {failed, Evidence{Unchanged: true, Arrived: true}, Blame{Origin: report.Arrived}},
		"a pull and an edit":      {failed, Evidence{Arrived: true}, unsure},
		"a tool that never was":   {broken, Evidence{}, Blame{Origin: report.ThisTurn}},
		"it ran before the turn":  {broken, Evidence{RanAtStart: true}, agents},
		"the turn removed it":     {broken, Evidence{NamesOwnChange: true}, agents},
		"a silent timeout":        {resultWith(runner.TimedOut, "ok  a\n"), Evidence{}, Blame{}},
		"a failure, then timeout": {resultWith(runner.TimedOut, one), Evidence{}, unsure},
	} {
		if got := blame(c.result, c.evidence); got != c.want {
			t.Errorf("%s: got %+v, want %+v", name, got, c.want)
		}
	}
}

func TestHistorySearch(t *testing.T) {
	start := Point{Moment: Moment{Time: time.Unix(100, 0)}, Mark: mark(1)}
	// Each result's one line is its time, which shows which were picked.
	past := func(at int64, status runner.Status, on byte) runner.PastResult {
		result := runner.PastResult{Time: time.Unix(at, 0), Status: status, Lines: []uint64{uint64(at)}}
		result.Mark = mark(on)
		return result
	}
	narrowPass := past(20, runner.Passed, 3)
	narrowPass.Files = tree.Digest{1}
	for name, c := range map[string]struct {
		history          []runner.PastResult
		applies, anyTree bool
		want             uint64
	}{
		"on the same inputs":     {history: []runner.PastResult{past(10, runner.Failed, 1), past(20, runner.Passed, 2)}, want: 10},
		"the agent's own run":    {history: []runner.PastResult{past(110, runner.Failed, 1)}},
		"mended during the turn": {history: []runner.PastResult{past(10, runner.Failed, 1), past(110, runner.Passed, 2)}, want: 110},
		"other files changed":    {history: []runner.PastResult{past(10, runner.Failed, 2), narrowPass}, applies: true, want: 10},
		"the same files changed": {history: []runner.PastResult{past(10, runner.Failed, 2)}},
		"mended since":           {history: []runner.PastResult{past(10, runner.Failed, 2), past(20, runner.Passed, 3)}, applies: true},
		"on the other branch": {
			history: []runner.PastResult{past(10, runner.Failed, 2), past(20, runner.Passed, 3)},
			applies: true, anyTree: true, want: 10,
		},
	} {
		search := historySearch{start: start, anyTree: c.anyTree, stillApplies: func(runner.PastResult) bool { return c.applies }}
		var got uint64
		for _, found := range search.in(c.history) {
			got += found.Lines[0]
		}
		if got != c.want {
			t.Errorf("%s: got %d, want %d", name, got, c.want)
		}
	}
}

func TestNamesFile(t *testing.T) {
	for _, c := range []struct {
		name, file    string
		removed, want bool
	}{
		{"./gen.sh", "tools/gen.sh", false, true},
		{"../lib/cart", "src/lib/cart.js", true, true},
		{"shop.util", "src/shop/util.py", true, true},
		{"shop", "shop/__init__.py", true, true},
		{"ruff", "ruff.toml", false, false},
		{"test", "test/a.js", false, false},
		{"lint", "eslint", true, false},
	} {
		if namesFile(c.name, c.file, c.removed) != c.want {
			t.Errorf("%+v", c)
		}
	}
}
