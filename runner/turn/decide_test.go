package turn

import (
	"fmt"
	"strings"
	"testing"

	"turngate/checks"
	"turngate/runner"
	"turngate/runner/cache"
	"turngate/runner/tree"
)

func mark(n byte) cache.Mark { return cache.Mark{Files: tree.Digest{n}} }

func TestAction(t *testing.T) {
	warned := &Warning{Mark: mark(2), Status: runner.Failed}
	for _, c := range []struct {
		name   string
		debt   Debt
		last   End
		prompt byte // the tree at this turn's prompt
		stop   byte
		want   Action
		owed   bool
	}{
		{"a question", Debt{Settled: true}, Verified, 1, 1, Rest, false},
		{"an edit", Debt{Settled: true}, Verified, 1, 2, Run, false},
		{"the user's edit between turns", Debt{Baseline: mark(1), Settled: true}, Verified, 2, 2, Rest, false},
		{"a question after an interrupt", Debt{Baseline: mark(1)}, Open, 2, 2, Run, true},
		{"a question after a deferral", Debt{Baseline: mark(1)}, Deferred, 2, 2, Run, true},
		{"a question after plan mode", Debt{Baseline: mark(1)}, Planned, 2, 2, Run, true},
		{"a question after a warning", Debt{Baseline: mark(1), Warning: warned}, Verified, 2, 2, Remind, true},
		{"the same, and the user edited", Debt{Baseline: mark(1), Warning: warned}, Verified, 3, 3, Remind, true},
		{"the same, and an interrupted agent edited", Debt{Baseline: mark(1), Warning: warned}, Open, 3, 3, Run, true},
		{"an edit after a warning", Debt{Baseline: mark(1), Warning: warned}, Verified, 2, 3, Run, true},
		{"owed work taken back", Debt{Baseline: mark(1), Warning: warned}, Verified, 2, 1, Rest, true},
	} {
		debt := c.debt.atPrompt(true, mark(c.prompt), tree.Digest{}, c.last)
		if got := debt.action(mark(c.stop)); got != c.want || debt.Owed() != c.owed {
			t.Errorf("%s: action %d, owed %v; want %d, %v", c.name, got, debt.Owed(), c.want, c.owed)
		}
	}
}

func TestBlocksSoFar(t *testing.T) {
	for _, c := range []struct {
		record Record
		ending Ending
		want   int
	}{
		{Record{Blocks: 2}, Ending{}, 0},
		{Record{}, Ending{Retry: true}, 1},
		{Record{Blocks: 2}, Ending{Retry: true}, 2},
		{Record{Blocks: 2, Turn: "a"}, Ending{Retry: true, Turn: "b"}, 1},
		{Record{Blocks: 1, Turn: "a"}, Ending{RetryUnreliable: true, Turn: "a"}, 1},
		{Record{Blocks: 1, Turn: "a"}, Ending{RetryUnreliable: true, Turn: "b"}, 0},
	} {
		if got := c.record.blocksSoFar(c.ending); got != c.want {
			t.Errorf("%+v, %+v: %d, want %d", c.record, c.ending, got, c.want)
		}
	}
}

func TestConclude(t *testing.T) {
	ended := func(status runner.Status) Trial { return Trial{Result: runner.Result{Status: status}, Now: mark(2)} }
	failed := func(lines ...uint64) Trial {
		trial := ended(runner.Failed)
		trial.Lines, trial.Debt.Known = lines, []uint64{1, 2}
		return trial
	}
	held, reminded, rewrote, visited := ended(runner.NotRun), ended(runner.Skipped), ended(runner.Passed), ended(runner.Passed)
	held.Result.Unmet = "build"
	reminded.Action, reminded.Debt.Warning = Remind, &Warning{Status: runner.Failed}
	rewrote.Result.Disturbed = []string{"a.go"}
	rewroteAgain := rewrote
	rewroteAgain.Debt.Doubted = true
	visited.Result.Disturbed = []string{"src/"}
	for _, c := range []struct {
		trials   []Trial
		mayBlock bool
		want     string // the outcome's lists, then each account
	}{
		{[]Trial{ended(runner.Passed), ended(runner.Skipped), visited}, true, "| settled settled settled"},
		{[]Trial{failed(3)}, true, "block | owed"},
		{[]Trial{failed(3)}, false, "failing | warned"},
		{[]Trial{failed()}, true, "block | owed"},
		{[]Trial{failed(2)}, true, "old | warned"},
		{[]Trial{failed(2, 3), failed(1)}, true, "block old | owed warned"},
		{[]Trial{ended(runner.TimedOut), ended(runner.Broken)}, true, "unchecked unchecked | warned warned"},
		{[]Trial{ended(runner.Broken), failed(3)}, true, "block unchecked | warned owed"},
		{[]Trial{failed(3), held}, true, "block held | owed owed"},
		{[]Trial{failed(3), held}, false, "failing held | warned warned"},
		{[]Trial{reminded}, true, "old | warned"},
		{[]Trial{rewrote}, true, "disturbed | owed"},
		{[]Trial{rewroteAgain}, true, "disturbed | settled"},
	} {
		o, debts := Conclude(c.trials, c.mayBlock)
		got := strings.Repeat("block ", len(o.Block)) + strings.Repeat("failing ", len(o.Failing)) + strings.Repeat("old ", len(o.Old)) +
			strings.Repeat("unchecked ", len(o.Unchecked)) + strings.Repeat("held ", len(o.Held)) + strings.Repeat("disturbed ", len(o.Disturbed)) + "|"
		for _, debt := range debts {
			switch {
			case debt.Settled:
				got += " settled"
			case debt.Warning != nil:
				got += " warned"
			default:
				got += " owed"
			}
		}
		if got != c.want {
			t.Errorf("got %q, want %q", got, c.want)
		}
	}
}

func TestOnlyAWarningTeachesLinesAndAPassForgetsThem(t *testing.T) {
	trial := Trial{Result: runner.Result{Status: runner.Failed}, Lines: []uint64{9, 3}, Debt: Debt{Known: []uint64{5}}}
	_, blocked := Conclude([]Trial{trial}, true)
	_, warned := Conclude([]Trial{trial}, false)
	trial.Result.Status = runner.Passed
	_, passed := Conclude([]Trial{trial}, true)
	if got := fmt.Sprint(blocked[0].Known, warned[0].Known, passed[0].Known); got != "[5] [3 5 9] []" {
		t.Error(got)
	}
}

func TestFormerChecks(t *testing.T) {
	parse := func(text string) checks.Config {
		config, err := checks.Parse("checks.toml", "[check]\n"+text)
		if err != nil {
			t.Fatal(err)
		}
		return config
	}
	old := parse("same.run = 'a'\nbuild.run = 'b'\ntest = {run = 'c', needs = ['same', 'build']}\noff.run = 'd'")
	current := parse("same.run = 'a'\nbuild.run = 'true'\noff = {run = 'd', on = 'run'}")
	var got []string
	for _, check := range formerChecks(old, current) {
		got = append(got, fmt.Sprintf("%s %q", check.Name, check.Needs))
	}
	if want := `build (old, now changed) []; test (old, now changed) ["same" "build (old, now changed)"]; off (old, now changed) []`; strings.Join(got, "; ") != want {
		t.Errorf("got %s", strings.Join(got, "; "))
	}
}
