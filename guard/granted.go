package guard

import (
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"turngate/guard/shell"
)

// isGranted says whether turngate allow has opened a path. A folder that merely holds another worktree does not
// open it: that one has to be named.
func (j *judge) isGranted(name string, at location) bool {
	if j.Granted == nil || j.isNeighbour {
		return false
	}
	// A grant is saved with its symlinks resolved. Resolving them again would let a new link move it.
	return slices.ContainsFunc(j.granted.get(j.Granted), func(dir string) bool {
		dir = j.style.Slash(dir)
		return j.style.Holds(dir, name) && (at.zone == outside || j.style.Holds(at.top, dir))
	})
}

// isOpenedWork says whether a grant covers a change. It does not cover removing a worktree, where the work may be
// someone else's, nor the user's instructions.
func (j *judge) isOpenedWork(e shell.Effect, at location) bool {
	switch {
	case j.Plan || at.inRoot() || at.zone == outside && j.isTemporary(e.Path):
		return false
	case at.zone == otherWorktree && j.removesWhole(e, at):
		return false
	}
	return j.isGranted(e.Path, at) && (!j.mayBeSettings(e.Path, at) || !j.isInstructions(e.Path))
}

// mayWorkIn says whether the user has opened an effect's place in another checkout, by either means.
func (j *judge) mayWorkIn(e shell.Effect, at location) bool {
	return j.allows(e) || !j.Plan && j.isGranted(e.Path, at)
}

// A grantRequest is what a command would have turngate allow do.
type grantRequest uint8

const (
	noRequest grantRequest = iota
	listsOrCloses
	opensFolder // or may do so
)

// grantRequestOf looks for turngate allow in an unreadable command: as the command itself, or anywhere in the
// arguments of a program that may run it.
func (j *judge) grantRequestOf(e shell.Effect) grantRequest {
	program, _, _ := strings.Cut(e.By, " ")
	isItself := e.By == "turngate" || e.By == "turngate allow"
	switch {
	case e.By == "" && e.Note == "": // no command, but a path that is not known
		return noRequest
	case j.isNeighbour || program == "gh" || program == "glab": // whose arguments are prose
		return noRequest
	case isItself && (len(e.Args) < 2 || strings.ContainsAny(e.Args[1], shell.UnknownMarks)):
		return opensFolder
	case len(e.Args) > 1 && e.Args[1] == "allow" && (isItself || j.mayBeTurngate(e)):
		if len(e.Args) == 2 || len(e.Args) == 3 && slices.Contains([]string{"--clear", "-clear", "-h"}, e.Args[2]) {
			return listsOrCloses
		}
		return opensFolder
	case mentionsGrant(strings.Join(e.Args, " ")):
		return opensFolder
	case mayRunItsInput(e) && mentionsGrant(j.Command):
		return opensFolder
	}
	return noRequest
}

// mayRunItsInput says whether an effect's code may be in the command line, and not among its arguments.
func mayRunItsInput(e shell.Effect) bool {
	interpreters := []string{"python", "node", "bun", "deno", "perl", "ruby", "php", "fish", "pwsh"}
	return e.Args == nil || slices.Contains(interpreters, e.By) && (len(e.Args) == 1 || slices.Contains(e.Args, "-"))
}

// mayBeTurngate says whether a command's program is not known, or is turngate under another name.
func (j *judge) mayBeTurngate(e shell.Effect) bool {
	program := e.Args[0]
	if strings.ContainsAny(program, shell.UnknownMarks) {
		return true
	}
	if !strings.Contains(program, "/") {
		isNamed := func(own string) bool { return path.Base(j.style.Slash(own)) == program }
		return slices.ContainsFunc(j.clientPlaces().Turngate, isNamed)
	}
	file := j.real(j.style.Abs(e.Path, program))
	return isTurngateName(file) || slices.Contains(j.clientPlaces().Turngate, j.native(file))
}

// mentionsGrant says whether text in any language has the words "turngate allow".
func mentionsGrant(text string) bool {
	if !strings.Contains(text, "allow") {
		return false
	}
	words := strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune(" \t\r\n'\"`,;&|()[]{}=", r) })
	for i := 1; i < len(words); i++ {
		if words[i] == "allow" && isTurngateName(words[i-1]) {
			return true
		}
	}
	return false
}

// isTurngateName takes a path in any system's spelling, or a package with its version.
func isTurngateName(word string) bool {
	name := path.Base(strings.ReplaceAll(strings.ToLower(word), `\`, "/"))
	name, _, _ = strings.Cut(name, "@")
	return strings.TrimSuffix(name, ".exe") == "turngate"
}

// grantQuestion is what the user is asked before the agent may run turngate allow.
func (j *judge) grantQuestion(e shell.Effect) string {
	place := "a folder"
	if len(e.Args) > 2 && e.Args[1] == "allow" && !strings.ContainsAny(strings.Join(e.Args, ""), shell.UnknownMarks) {
		place = Words(strings.Join(e.Args[2:], " "))
	}
	return "`turngate allow` would let this checkout's sessions write in " + place + " for twelve hours; " + needsApproval
}

// grantAdvice is the sentence that says how to open the place of a refused effect. It is empty where that
// would not help.
func (j *judge) grantAdvice(e shell.Effect, at location) string {
	place := j.native(j.placeToGrant(e, at))
	word, err := syntax.Quote(place, syntax.LangBash)
	if err != nil || j.Plan || strings.HasPrefix(at.rel, ".git/") {
		return ""
	}
	command := "`turngate allow " + Words(word) + "` in " + j.show(j.top)
	if j.clientPlaces().CannotAsk {
		return "If the user asked for this, tell the user to run " + command + ". "
	}
	return "If the user asked for this, run " + command + ", which the user is asked to approve. "
}

// placeToGrant returns the checkout that an effect is in, or else its folder. Where that folder holds the root
// or is the home folder, it returns no more than the path.
func (j *judge) placeToGrant(e shell.Effect, at location) string {
	if at.zone != outside {
		return at.top
	}
	isTooWide := func(dir string) bool {
		return j.style.Holds(dir, j.top) || j.style.Holds(dir, j.real(j.Getenv("HOME")))
	}
	if len(at.neighbours) > 0 && !isTooWide(at.neighbours[0].top) {
		return at.neighbours[0].top
	}
	place := e.Path
	if !e.IsDir && !isTooWide(j.style.Parent(place)) {
		place = j.style.Parent(place)
	}
	for strings.Contains(place, "*") {
		place = j.style.Parent(place)
	}
	return place
}
