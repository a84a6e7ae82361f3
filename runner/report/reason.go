package report

import (
	"fmt"
	"slices"
	"strings"

	"turngate/runner"
	"turngate/runner/excerpt"
)

// Instruction is in every reason, which also lets a reason be recognised when a client sends it back as a prompt.
const Instruction = "Fix the cause; do not weaken, skip or remove a check."

const wayOut = "If you cannot fix it, stop and say why."

const (
	// reasonBytes bounds a whole reason. Past 10,000, Claude Code would hand the agent a file's name in its place.
	reasonBytes = 8000
	// minExcerpt is the room that a check's failing lines get before its headings do.
	minExcerpt = 120
	// maxListed is the number of checks that a line names.
	maxListed = 40
)

// Reason tells the agent what to fix. It is empty if nothing blocks.
func Reason(o Outcome) string {
	if len(o.Block) == 0 {
		return ""
	}
	opening := reasonOpening(o, false)
	sections := sectionsOf(o, o.Block, false)
	if roomLeft(opening, sections) < minExcerpt*len(sections) {
		opening, sections = reasonOpening(o, true), sectionsOf(o, o.Block, true)
	}
	for len(sections) > 1 && roomLeft(opening, sections) < minExcerpt*len(sections) {
		sections = sections[:len(sections)-1]
	}
	// Excerpts are measured in characters, which may take several bytes each.
	for room := roomLeft(opening, sections); ; room = room * 9 / 10 {
		if text := fillSections(opening, sections, room); len(text) <= reasonBytes || room <= 0 {
			return text
		}
	}
}

// reasonOpening names the checks. brief says that they are too many for each to name its log.
func reasonOpening(o Outcome, brief bool) string {
	var text strings.Builder
	fmt.Fprintf(&text, "turngate: checks failed: %s. %s %s\n", o.list(o.Block, nil), Instruction, wayOut)
	hasKnownOrigin := func(c Case) bool { return c.Origin != Unknown || c.Result.NeedsInstall }
	mayBeOlder := slices.DeleteFunc(slices.Clone(o.Block), hasKnownOrigin)
	if len(mayBeOlder) == len(o.Block) {
		text.WriteString("No earlier result shows whether this is your doing, so the failure may be older than this turn.\n")
	} else if len(mayBeOlder) > 0 {
		names := o.list(mayBeOlder, nil)
		fmt.Fprintf(&text, "With no earlier result to compare, these may be older than this turn: %s.\n", names)
	}
	if len(o.Held) > 0 {
		fmt.Fprintf(&text, "Not run until the checks that they need pass: %s.\n", o.list(o.Held, nil))
	}
	if old := slices.DeleteFunc(slices.Clone(o.Old), isUnchecked); len(old) > 0 {
		fmt.Fprintf(&text, "Failing as before, which the user knows: %s.\n", o.list(old, nil))
	}
	for _, note := range o.Notes {
		if note.Kind == Rewritten {
			fmt.Fprintf(&text, "A formatter has rewritten %s.\n", oneLine(Names(note.Paths), 500))
		}
	}
	if brief {
		text.WriteString("`turngate log NAME` prints a check's whole output.\n")
	}
	return text.String()
}

// A section is one check's part of a reason, without its failing lines.
type section struct {
	result     runner.Result
	head, foot string
}

func sectionsOf(o Outcome, cases []Case, brief bool) []section {
	sections := make([]section, len(cases))
	for i, c := range cases {
		result, check := c.Result, c.Result.Check
		commandWidth, problemWidth := 200, 600
		if brief {
			commandWidth, problemWidth = 40, 100
		}
		head := fmt.Sprintf("\n== %s: %s", o.label(c), oneLine(string(check.Run), commandWidth))
		if check.Dir != "" {
			head += fmt.Sprintf(" (in %s)", fileName(check.Dir))
		}
		head += "\n"
		if problem := problemForAgent(result); problem != "" {
			head += oneLine(problem, problemWidth) + "\n"
		}
		var foot string
		if check.Fix != "" && result.Status == runner.Failed && !brief {
			foot += fixHint(entryOf(result), "") + "\n"
		}
		if result.Log != "" && !brief {
			foot += "log: " + fileName(result.Log) + "\n"
		}
		sections[i] = section{result: result, head: head, foot: foot}
	}
	return sections
}

// problemForAgent says why a check that blocks gave no plain failure. The advice that a broken environment's
// Problem holds is for a person, and wrong where the turn broke it.
func problemForAgent(result runner.Result) string {
	switch {
	case result.NeedsInstall || result.Output == nil:
		return result.Problem
	case result.Status == runner.Broken:
		return "It cannot run since this turn's changes."
	case result.Status == runner.TimedOut:
		return "It timed out, after these failures."
	}
	return ""
}

func roomLeft(opening string, sections []section) int {
	room := reasonBytes - len(opening)
	for _, s := range sections {
		room -= len(s.head) + len(s.foot) + len("\n")
	}
	return room
}

// fillSections shares room, in characters, among the sections' failing lines.
func fillSections(opening string, sections []section, room int) string {
	var summaries []*excerpt.Summary
	for _, s := range sections {
		if s.result.Output != nil {
			summaries = append(summaries, s.result.Output)
		}
	}
	excerpts := excerpt.Share(summaries, excerptEach, max(room, 0))
	var text strings.Builder
	text.WriteString(opening)
	for _, s := range sections {
		text.WriteString(s.head)
		if s.result.Output != nil {
			text.WriteString(failingLines(excerpts[0], s.result.ExitCode) + "\n")
			excerpts = excerpts[1:]
		}
		text.WriteString(s.foot)
	}
	return strings.TrimSpace(text.String())
}
