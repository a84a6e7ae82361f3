package report

import (
	"fmt"
	"slices"
	"strings"

	"turngate/runner"
	"turngate/runner/excerpt"
	"turngate/runner/turn"
)

// Instruction is in every reason, which also lets a reason be recognised when a client sends it back as a prompt.
const Instruction = "Fix the cause; do not weaken, skip or remove a check."

// Reason tells the agent what to fix. It is empty if nothing blocks.
func Reason(o turn.Outcome) string {
	if len(o.Block) == 0 {
		return ""
	}
	var text strings.Builder
	fmt.Fprintf(&text, "turngate: checks failed: %s. %s\n", list(o, o.Block, nil), Instruction)
	if len(o.Held) > 0 {
		fmt.Fprintf(&text, "Not run until the checks that they need pass: %s.\n", list(o, o.Held, nil))
	}
	if old := withStatus(o.Old, true); len(old) > 0 {
		fmt.Fprintf(&text, "Failing as before, which the user knows: %s.\n", list(o, old, logOf))
	}
	summaries := make([]*excerpt.Summary, len(o.Block))
	for i, t := range o.Block {
		summaries[i] = t.Result.Output
	}
	for i, lines := range excerpt.Share(summaries, excerptEach, excerptTotal) {
		result := o.Block[i].Result
		fmt.Fprintf(&text, "\n== %s: %s", label(o, o.Block[i]), oneLine(string(result.Check.Run), 200))
		if result.Check.Dir != "" {
			fmt.Fprintf(&text, " (in %s)", fileName(result.Check.Dir))
		}
		fmt.Fprintf(&text, "\n%s\n", failingLines(lines, result.ExitCode))
		if result.Check.Fix != "" {
			fmt.Fprintln(&text, fixHint(result.Check.Name, string(result.Check.Fix), result.Narrow))
		}
		if result.Log != "" {
			fmt.Fprintln(&text, "log:", fileName(result.Log))
		}
	}
	return strings.TrimSpace(text.String())
}

// Notice tells the user what the agent cannot or did not put right, a line for each thing.
func Notice(o turn.Outcome) string {
	var lines []string
	say := func(parts ...string) { lines = append(lines, "turngate: "+strings.Join(parts, "")) }
	if len(o.Failing) > 0 {
		say("checks still fail: ", list(o, o.Failing, logOf))
	}
	if old := withStatus(o.Old, true); len(old) > 0 {
		say("checks still fail, as in an earlier turn: ", list(o, old, logOf))
	}
	if old := withStatus(o.Old, false); len(old) > 0 {
		say("still not checked, as in an earlier turn: ", list(o, old, statusOf), "; `turngate run` tries again")
	}
	for _, t := range o.Unchecked {
		say(label(o, t), " could not be checked: ", oneLine(t.Result.Problem, 600), logOf(t.Result))
	}
	if len(o.Held) > 0 && len(o.Block) == 0 {
		say("not run, because a check that they need did not pass: ", list(o, o.Held, nil))
	}
	for _, t := range o.Disturbed {
		say(disturbance(label(o, t), t.Result.Disturbed))
	}
	for _, note := range o.Notes {
		say(noteText(note), elsewhere(o, note.Top))
	}
	return strings.Join(lines, "\n")
}

func noteText(note turn.Note) string {
	switch note.Kind {
	case turn.NotCheckedYet:
		return "files changed but are not checked yet, because a background subagent is still working"
	case turn.ProtectedChanged:
		return "protected files changed in this turn, and nothing was reverted: " + Names(note.Paths)
	case turn.PlanChanged:
		return "files changed in plan mode: " + Names(note.Paths)
	case turn.ConfigChanged:
		return "checks.toml changed in this turn, so both the old and the new checks count"
	case turn.ConfigVanished:
		return "checks.toml was removed in this turn, so the old checks still count"
	default:
		return excerpt.Clean(note.Err.Error())
	}
}

func withStatus(trials []turn.Trial, failed bool) []turn.Trial {
	return slices.DeleteFunc(slices.Clone(trials), func(t turn.Trial) bool { return (t.Result.Status == runner.Failed) != failed })
}

// list names the trials in a line. detail, unless nil, adds to each name.
func list(o turn.Outcome, trials []turn.Trial, detail func(runner.Result) string) string {
	names := make([]string, len(trials))
	for i, t := range trials {
		if names[i] = label(o, t); detail != nil {
			names[i] += detail(t.Result)
		}
	}
	return strings.Join(names, ", ")
}

func label(o turn.Outcome, t turn.Trial) string { return t.Result.Check.Name + elsewhere(o, t.Top) }

func elsewhere(o turn.Outcome, top string) string {
	if top == "" || top == o.Root {
		return ""
	}
	return " [in " + fileName(top) + "]"
}

func logOf(result runner.Result) string {
	if result.Log == "" {
		return ""
	}
	return " (log: " + fileName(result.Log) + ")"
}

func statusOf(result runner.Result) string {
	word, _ := look(result.Status)
	return " (" + word + ")"
}
