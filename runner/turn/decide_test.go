package turn

import (
	"fmt"
	"strings"
	"testing"

	"turngate/checks"
	"turngate/runner"
	"turngate/runner/cache"
	"turngate/runner/report"
	"turngate/runner/tree"
)

func mark(n byte) cache.Mark { return cache.Mark{Files: tree.Digest{n}} }

func point(n byte) Point { return Point{Mark: mark(n)} }

func TestAction(t *testing.T) {
	settled, owing := CheckRecord{Baseline: point(1), Settled: true}, CheckRecord{Baseline: point(1)}
	warned := CheckRecord{Baseline: point(1), Warning: &Warning{Mark: mark(2), Status: runner.Failed}}
	verified, leftRunning := lastTurn{end: Verified}, lastTurn{end: Verified, background: true}
	for _, c := range []struct {
		name   string
		record CheckRecord
		last   lastTurn
		prompt byte // the tree at this turn's prompt
		stop   byte
		want   Action
		owed   bool
	}{
		{"a question", settled, verified, 1, 1, Rest, false},
		{"an edit", settled, verified, 1, 2, Run, false},
		{"the user's edit between turns", settled, verified, 2, 2, Rest, false},
		{"the same, beside a process that the agent left", settled, leftRunning, 2, 2, Run, true},
		{"a question after an interrupt", owing, lastTurn{end: Open}, 2, 2, Run, true},
		{"a question after a deferral", owing, lastTurn{end: Deferred}, 2, 2, Run, true},
		{"a question after plan mode", owing, lastTurn{end: Planned}, 2, 2, Run, true},
		{"a question after a warning", warned, verified, 2, 2, Remind, true},
		{"the same, and the user edited", warned, verified, 3, 3, Remind, true},
		{"the same, and an interrupted agent edited", warned, lastTurn{end: Open}, 3, 3, Run, true},
		{"an edit after a warning", warned, verified, 2, 3, Run, true},
		{"owed work taken back", warned, verified, 2, 1, Rest, true},
	} {
		record := c.record.atPrompt(point(c.prompt), c.last)
		if got := record.action(mark(c.stop)); got != c.want || record.Owed() != c.owed {
			t.Errorf("%s: action %d, owed %v; want %d, %v", c.name, got, record.Owed(), c.want, c.owed)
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
		{Record{Unblocked: true}, Ending{Retry: true}, 0},
		{Record{Unblocked: true, Turn: "a"}, Ending{Retry: true, Turn: "b"}, 1},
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
	ended := func(status runner.Status) CheckAtStop {
		return CheckAtStop{Result: runner.Result{Status: status}, Now: point(2)}
	}
	byAgent := func(status runner.Status) CheckAtStop {
		c := ended(status)
		c.Blame.IsAgents = true
		return c
	}
	failed, old := byAgent(runner.Failed), ended(runner.Failed)
	held, reminded := ended(runner.NotRun), ended(runner.Skipped)
	held.Result.Unmet = "build"
	reminded.Action, reminded.Record.Warning = Remind, &Warning{Status: runner.Failed}
	rewrote, visited := ended(runner.Passed), ended(runner.Passed)
	rewrote.Result.Disturbed, visited.Result.Disturbed = []string{"a.go"}, []string{"src/"}
	rewroteAgain := rewrote
	rewroteAgain.Record.Doubted = true
	for _, c := range []struct {
		list     []CheckAtStop
		mayBlock bool
		want     string // the outcome's lists, then each record
	}{
		{[]CheckAtStop{ended(runner.Passed), ended(runner.Skipped), visited}, true, "| settled settled settled"},
		{[]CheckAtStop{failed}, true, "block | owed"},
		{[]CheckAtStop{failed}, false, "failing | warned"},
		{[]CheckAtStop{old}, true, "old | warned"},
		{[]CheckAtStop{failed, old}, true, "block old | owed warned"},
		{[]CheckAtStop{ended(runner.TimedOut), ended(runner.Broken)}, true, "unchecked unchecked | warned warned"},
		{[]CheckAtStop{ended(runner.Broken), failed}, true, "block unchecked | warned owed"},
		{[]CheckAtStop{byAgent(runner.Broken)}, true, "block | owed"},
		{[]CheckAtStop{byAgent(runner.TimedOut)}, true, "block unchecked | owed"},
		{[]CheckAtStop{failed, held}, true, "block held | owed owed"},
		{[]CheckAtStop{failed, held}, false, "failing held | warned warned"},
		{[]CheckAtStop{reminded}, true, "old | warned"},
		{[]CheckAtStop{rewrote}, true, "disturbed | owed"},
		{[]CheckAtStop{rewroteAgain}, true, "disturbed | settled"},
	} {
		if got := describe(Conclude(c.list, c.mayBlock)); got != c.want {
			t.Errorf("got %q, want %q", got, c.want)
		}
	}
}

func describe(o report.Outcome, records []CheckRecord) string {
	text := ""
	for i, list := range [][]report.Case{o.Block, o.Failing, o.Old, o.Unchecked, o.Held, o.Disturbed} {
		text += strings.Repeat(strings.Fields("block failing old unchecked held disturbed")[i]+" ", len(list))
	}
	text += "|"
	for _, record := range records {
		switch {
		case record.Settled:
			text += " settled"
		case record.Warning != nil:
			text += " warned"
		default:
			text += " owed"
		}
	}
	return text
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
	want := `build (old, now changed) []; test (old, now changed) ["same" "build (old, now changed)"]; ` +
		`off (old, now changed) []`
	if strings.Join(got, "; ") != want {
		t.Errorf("got %s", strings.Join(got, "; "))
	}
}
