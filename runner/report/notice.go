package report

import (
	"fmt"
	"slices"
	"strings"

	"turngate/runner"
	"turngate/runner/excerpt"
)

// noticePrefix starts every line of a notice but those that quote a check.
const noticePrefix = "turngate: "

// Notice tells the user what the agent cannot or did not put right, a line for each thing.
func Notice(o Outcome) string {
	var lines []string
	say := func(parts ...string) { lines = append(lines, noticePrefix+strings.Join(parts, "")) }
	if len(o.Failing) > 0 {
		say("checks still fail: ", o.list(o.Failing, logOf), o.firstLines(o.Failing))
	}
	if len(o.Advisory) > 0 {
		say("advisory checks fail, which blocks nothing: ", o.list(o.Advisory, logOf), o.firstLines(o.Advisory))
	}
	for _, origin := range [...]Origin{Warned, Earlier, Arrived, BetweenTurns} {
		old := slices.DeleteFunc(slices.Clone(o.Old), func(c Case) bool { return c.Origin != origin || isUnchecked(c) })
		if len(old) > 0 {
			say(origin.lead(), o.list(old, logOf))
		}
	}
	if old := slices.DeleteFunc(slices.Clone(o.Old), func(c Case) bool { return !isUnchecked(c) }); len(old) > 0 {
		say("still not checked, as in an earlier turn: ", o.list(old, statusOf), "; `turngate run` tries again")
	}
	for _, c := range o.Unchecked {
		say(o.label(c), " could not be checked: ", oneLine(c.Result.Problem, 600), logOf(c.Result))
	}
	if len(o.Held) > 0 && len(o.Block) == 0 {
		say("not run, because a check that they need did not pass: ", o.list(o.Held, nil))
	}
	for _, c := range o.Disturbed {
		say(disturbance(o.label(c), c.Result.Disturbed))
	}
	for _, c := range o.Flaky {
		say(flakiness(o.label(c)))
	}
	if len(o.Running) > 0 {
		say("not checked yet, still running: ", o.list(o.Running, nil), "; you or the agent will hear of a failure")
	}
	for _, note := range o.Notes {
		say(noteText(note), o.elsewhere(note.Top))
	}
	return strings.Join(lines, "\n")
}

// lead begins the line for failures that are not the turn's.
func (origin Origin) lead() string {
	switch origin {
	case Warned:
		return "checks still fail, as in an earlier turn: "
	case Arrived:
		return "checks fail on commits that are older than this turn, and only arrived in it: "
	case BetweenTurns:
		return "checks fail on what was written after the last turn, by you or by a process that it left running: "
	default:
		return "checks still fail, as they did before this turn: "
	}
}

func noteText(note Note) string {
	switch note.Kind {
	case NotCheckedYet:
		return "files changed but are not checked yet, because a background subagent is still working"
	case ProtectedChanged:
		return "protected files changed in this turn, and nothing was reverted: " + Names(note.Paths)
	case PlanChanged:
		return "files changed in plan mode: " + Names(note.Paths)
	case ConfigChanged:
		return "checks.toml changed in this turn, so both the old and the new checks count"
	case ConfigVanished:
		return "checks.toml was removed in this turn, so the old checks still count"
	case ConfigPassedOver:
		return PassedOver(note.Paths)
	case Rewritten:
		return "autofix rewrote " + Names(note.Paths)
	case Late:
		return strings.TrimPrefix(note.Text, noticePrefix)
	case Outdated:
		return note.Text + " is not checked, as its files changed since it began in the background; " +
			"the next Stop or `turngate run` tries again"
	case Weakened:
		return note.Text + ": " + Names(note.Paths)
	case FromSubagent:
		return "from a subagent in " + fileName(note.Paths[0]) + ": " + strings.TrimPrefix(note.Text, noticePrefix)
	default:
		return excerpt.Clean(note.Text)
	}
}

// PassedOver words the warning about checks.toml files in subfolders.
func PassedOver(files []string) string {
	return "only the checks.toml at the top of the checkout is read, so nothing comes of " + Names(files) +
		"; move its checks there, each with a dir"
}

func isUnchecked(c Case) bool { return c.Result.Status != runner.Failed }

// firstLines quotes each check's first failing line, on a line of its own.
func (o Outcome) firstLines(cases []Case) string {
	var text strings.Builder
	for _, c := range cases[:min(len(cases), maxListed)] {
		line := c.Result.Problem
		if c.Result.Output != nil && !c.Result.NeedsInstall {
			line = c.Result.Output.FirstLine()
		}
		if line != "" {
			fmt.Fprintf(&text, "\n  %s: %s", o.label(c), oneLine(line, 200))
		}
	}
	return text.String()
}

// list names the cases in a line. detail, unless nil, adds to each name while they are few.
func (o Outcome) list(cases []Case, detail func(runner.Result) string) string {
	const few = 8
	names := make([]string, min(len(cases), maxListed))
	for i := range names {
		names[i] = o.label(cases[i])
		if detail != nil && len(cases) <= few {
			names[i] += detail(cases[i].Result)
		}
	}
	return joinShown(names, len(cases))
}

func (o Outcome) label(c Case) string { return oneLine(c.Result.Check.Name, 60) + o.elsewhere(c.Top) }

func (o Outcome) elsewhere(top string) string {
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
	word, _ := wordAndColour(result.Status)
	return " (" + word + ")"
}
