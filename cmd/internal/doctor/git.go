package doctor

import (
	"context"
	"os/exec"

	"turngate/cmd/internal/install"
)

// examineGit only reads the hook: running it would run the user's checks, and their earlier hook.
func (e *exam) examineGit(ctx context.Context) {
	const fix = "turngate install --client git"
	ifAbsent := Warning
	if e.Required {
		ifAbsent = Fault
	}
	if !e.Root.InGit() {
		e.report(ifAbsent, "git init, then turngate install",
			"this is no git repository, so there is no commit hook and no pass is reused")
		return
	}
	hook, err := install.FindGitHook(ctx, e.Root)
	name := e.show(hook.Path)
	switch {
	case err != nil:
		e.report(Fault, "", "%v", err)
	case !hook.Own && !hook.Calls && hook.Advice != "":
		e.report(ifAbsent, hook.Advice, "commits are not checked")
	case !hook.Own && !hook.Calls:
		e.report(ifAbsent, fix, "commits are not checked: %s does not run turngate", name)
	case !install.Executable(hook.Path):
		e.report(Fault, "chmod +x "+name, "git skips %s, which is not executable", name)
	case hook.Bypassed:
		e.report(Fault, "remove that line, or move it below turngate's",
			"%s ends with an exit or exec before it runs turngate", name)
	case hook.Own:
		if e.examineBinary(hook.Program, name, fix) {
			e.report(OK, "", "%s runs the checks on what is staged", name)
		}
	default:
		if _, err := exec.LookPath("turngate"); err != nil {
			e.report(Warning, "put turngate on PATH", "%s runs turngate, which is not on PATH", name)
		} else {
			e.report(OK, "", "%s runs turngate", name)
		}
	}
}
