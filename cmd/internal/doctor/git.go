package doctor

import (
	"context"
	"os/exec"
	"path/filepath"

	"turngate/checks"
	"turngate/cmd/internal/clients"
	"turngate/cmd/internal/install"
)

const installGitHooks = "turngate install --client git"

// examineGit only reads the hooks: running them would run the user's checks, and their earlier hooks.
func (e *exam) examineGit(ctx context.Context) {
	ifAbsent := Warning
	if e.Required {
		ifAbsent = Fault
	}
	if !e.Root.InGit() {
		e.report(ifAbsent, "git init, then turngate install",
			"this is no git repository, so there is no commit hook and no pass is reused")
		return
	}
	e.examineGitHook(ctx, install.PreCommit, "commits are not checked", ifAbsent)
	if len(e.config.On(checks.OnPush)) > 0 {
		// A check that asks for a push may run nowhere else.
		e.examineGitHook(ctx, install.PrePush, "pushes are not checked", Fault)
	}
}

// examineGitHook reports on one event. unchecked is what follows if nothing runs turngate then.
func (e *exam) examineGitHook(ctx context.Context, event install.GitEvent, unchecked string, ifAbsent Level) {
	hook, err := install.FindGitHook(ctx, e.Root, event)
	name, inFile := e.show(hook.Path), hook.Own || hook.Calls
	trouble, remedy := hook.Config.Trouble()
	if trouble != "" && inFile {
		e.report(Note, "", "%s", trouble)
	}
	switch {
	case err != nil:
		e.report(Fault, "", "%v", err)
	case hook.Config.Runs():
		e.examineConfigHook(hook)
	case trouble != "" && !inFile:
		e.report(Fault, remedy, "%s: %s", unchecked, trouble)
	case !inFile && hook.Advice != "":
		e.report(ifAbsent, hook.Advice, "%s", unchecked)
	case !inFile:
		e.report(ifAbsent, installGitHooks, "%s: %s does not run turngate", unchecked, name)
	case !install.Executable(hook.Path):
		e.report(Fault, "chmod +x "+name, "git skips %s, which is not executable", name)
	case hook.Bypassed:
		e.report(Fault, "remove that line, or move it below turngate's",
			"%s ends with an exit or exec before it runs turngate", name)
	case hook.Own:
		if e.examineBinary(hook.Program, name, installGitHooks) {
			e.report(OK, "", "%s runs the checks on %s", name, event.Subject())
		}
	default:
		e.examineCaller(name)
	}
}

func (e *exam) examineConfigHook(hook install.GitHook) {
	name := hook.Config.Name + " in git's config"
	program, _ := clients.FirstWord(hook.Config.Command)
	switch {
	case !filepath.IsAbs(program) || filepath.Base(program) != clients.Marker:
		e.examineCaller(name)
	case e.examineBinary(program, name, "correct "+hook.Config.Name+".command"):
		e.report(OK, "", "%s runs turngate", name)
	}
	if hook.Own || hook.Calls {
		e.report(Warning, "remove one of them", "%s and %s both run turngate", name, e.show(hook.Path))
	}
}

// examineCaller reports on a hook of the user's, which finds turngate on PATH.
func (e *exam) examineCaller(name string) {
	if _, err := exec.LookPath("turngate"); err != nil {
		e.report(Warning, "put turngate on PATH", "%s runs turngate, which is not on PATH", name)
	} else {
		e.report(OK, "", "%s runs turngate", name)
	}
}
