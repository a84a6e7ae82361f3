package install

import (
	"fmt"
	"strings"

	"turngate/hookio"
)

// A launcher is the way in which hooks start turngate.
type launcher struct {
	program string // a full path; empty to look turngate up on each teammate's PATH
	windows bool
}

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
	brokenRefusal = `{"decision":"block","reason":"` + FailureNotice + `, so this call is refused; stop and ask the user to run turngate doctor"}`
)

func (l launcher) command(client hookio.Client, kind hookio.Kind) (command string, args []string) {
	// Cursor and Copilot load Claude's files too, so there the payload has to tell the client.
	hook := "hook"
	if client != hookio.Claude {
		hook += " --client " + string(client)
	}
	// Where turngate fails, Codex runs the tool, and Gemini blocks every stop for ever.
	// So their commands always succeed, with an answer that suits the event.
	broken := brokenNotice
	if kind == hookio.BeforeTool {
		broken = brokenRefusal
	}
	switch {
	case l.program == "":
		return portableCommand(client, kind, hook, broken), nil
	case client == hookio.Claude && (l.windows || shellWord(l.program) == l.program):
		// With args Claude starts no shell. Copilot ignores them and gives the path to one, so it must need no quotes.
		return l.program, []string{hook}
	case client == hookio.Claude:
		return "exec " + shellWord(l.program) + " " + hook, nil
	case l.windows:
		return fmt.Sprintf("try { & '%s' %s } catch { $LASTEXITCODE = 1 }; if ($LASTEXITCODE) { echo '%s' }; exit 0",
			strings.ReplaceAll(l.program, "'", "''"), hook, broken), nil
	default:
		return fmt.Sprintf("%s %s || echo '%s'", shellWord(l.program), hook, broken), nil
	}
}

const lookUp = "command -v turngate"

// portableCommand succeeds where turngate is not installed, and says so once, at the start of a session.
// It keeps to what sh, fish and PowerShell 7 all parse, since Copilot refuses the call on any failure.
func portableCommand(client hookio.Client, kind hookio.Kind, hook, broken string) string {
	absent := noAnswer
	if kind == hookio.SessionStart {
		absent = absentNotice
	}
	// Started from the desktop, a client has a bare PATH. Only then is git asked where install was run from.
	// Neither fish nor PowerShell takes a substitution for a program's name, hence env.
	if client != hookio.Claude {
		recorded := `"$(git config ` + ProgramKey + `)"`
		// One chain, as PowerShell cannot exit from the middle of one. Fish abandons it at an unknown command.
		return fmt.Sprintf(`turngate %[1]s || env %[3]s %[1]s || echo "$(test -n "$(%[2]s)" || test -x %[3]s && echo '%[4]s' || echo '%[5]s')"; exit 0`,
			hook, lookUp, recorded, broken, absent)
	}
	// Claude runs a hook wherever the agent's last cd led.
	recorded := `"$(git -C "$CLAUDE_PROJECT_DIR" config ` + ProgramKey + `)"`
	return fmt.Sprintf("%[1]s >/dev/null && exec turngate %[2]s; test -x %[3]s && exec env %[3]s %[2]s; test -x %[4]s && exec %[4]s %[2]s; echo '%[5]s'",
		lookUp, hook, recorded, "~/go/bin/turngate", absent)
}

// shellWord quotes text for sh, if it needs quotes.
func shellWord(text string) string {
	const plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789/._-+@:"
	if strings.Trim(text, plain) == "" {
		return text
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}
