package clients

import (
	"fmt"
	"strings"

	"turngate/checks"
	"turngate/hookio"
)

// A Launcher is the way in which hooks start turngate.
type Launcher struct {
	Program string // a full slash path; empty to look turngate up on each teammate's PATH
	Windows bool
	// PinnedByNpm says that portable hooks look for the project's npm package first.
	PinnedByNpm bool
}

// Portable says that the hooks name no path, and so can be committed.
func (l Launcher) Portable() bool { return l.Program == "" }

// ProgramKey is the git setting by which shared entries find the binary when it is not on the client's PATH,
// as in a client that was started from the desktop.
const ProgramKey = "turngate.program"

// lookUp is part of every portable command, which is known by it.
const lookUp = "command -v turngate"

// What a hook's command says in turngate's place.
const (
	FailureNotice = "turngate did not run" // starts every such message
	AbsenceNotice = FailureNotice + ": this project uses it, but it is not on PATH"
)

// The answers that a command gives in turngate's place. They go between single quotes in sh and PowerShell.
const (
	noAnswer      = `{}`
	absentNotice  = `{"systemMessage":"` + AbsenceNotice + `"}`
	brokenNotice  = `{"systemMessage":"` + FailureNotice + `, so nothing was checked; run turngate doctor"}`
	brokenReason  = FailureNotice + ", so this call is refused; stop and ask the user to run turngate doctor"
	brokenRefusal = `{"decision":"block","reason":"` + brokenReason + `"}`
)

// answerIfAbsent is for a teammate who has not installed turngate, and is told so once in a session.
func answerIfAbsent(kind hookio.Kind) string {
	if kind == hookio.SessionStart {
		return absentNotice
	}
	return noAnswer
}

// answerIfBroken is for a turngate that should be there, and did not run.
func answerIfBroken(kind hookio.Kind, refusal string) string {
	if kind == hookio.BeforeTool {
		return refusal
	}
	return brokenNotice
}

// powerShellStart comes before the program in a command for Windows.
const powerShellStart = "try { & "

// answeringCommand always succeeds, with an answer that suits the event if turngate gives none.
// It is for a client that does the wrong thing when a hook fails.
func answeringCommand(l Launcher, client hookio.Client, kind hookio.Kind) (command string, args []string) {
	return commandWithAnswers(l, client, answerIfBroken(kind, brokenRefusal), answerIfAbsent(kind)), nil
}

func commandWithAnswers(l Launcher, client hookio.Client, ifBroken, ifAbsent string) string {
	hook := "hook --client " + string(client)
	switch {
	case l.Portable():
		return l.chainPinned(hook) + portableAnsweringCommand(hook, ifBroken, ifAbsent)
	case l.Windows:
		const rest = "'%s' %s } catch { $LASTEXITCODE = 1 }; if ($LASTEXITCODE) { echo '%s' }; exit 0"
		program := strings.ReplaceAll(l.Program, "'", "''")
		return powerShellStart + fmt.Sprintf(rest, program, hook, ifBroken)
	default:
		return fmt.Sprintf("%s %s || echo '%s'", checks.ShellWord(l.Program), hook, ifBroken)
	}
}

// portableAnsweringCommand tries PATH, then the binary that install recorded, and then answers by itself.
// It keeps to what sh, fish and PowerShell 7 all parse.
func portableAnsweringCommand(hook, ifBroken, ifAbsent string) string {
	const recorded = `"$(git config ` + ProgramKey + `)"`
	const isInstalled = `test -n "$(` + lookUp + `)" || test -x ` + recorded
	answer := fmt.Sprintf(`%s && echo '%s' || echo '%s'`, isInstalled, ifBroken, ifAbsent)
	// It is one chain, as PowerShell cannot exit from the middle of one. Fish abandons it at an unknown command.
	// Neither of them takes a substitution for a program's name, hence env.
	return fmt.Sprintf(`turngate %[1]s || env %[2]s %[1]s || echo "$(%[3]s)"; exit 0`, hook, recorded, answer)
}
