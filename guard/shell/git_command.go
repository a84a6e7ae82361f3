package shell

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"turngate/checks/checkout"
	"turngate/guard/paths"
)

// git runs a git command, going by the row of its subcommand in gitCommands.
func (sh shell) git(global commandLine) status {
	if sh.Watch != nil && !sh.replaying {
		sh.Watch(slices.Concat([]string{"git"}, global.operands))
	}
	if len(global.operands) == 0 {
		return unsure
	}
	name := global.operands[0]
	sh.by = "git " + name
	row := findIn(gitCommands, name)
	if row == nil {
		return sh.repository(global).runAlias(name, global.after(1))
	}
	p, l, _ := sh.resolveRow(*row, global.after(1))
	r := sh.repository(global)
	if r.exported("GIT_EXTERNAL_DIFF") != "" || slices.ContainsFunc(global.all("-c"), namesProgram) {
		r.unreadable("its settings name a program to run")
	}
	asksForManual := l.has("--help") || len(global.operands) == 2 && l.has("-h")
	// Without a name, "git branch" and its like only list, unless an option acts on the current branch.
	listsRefs := p.does == changesRefs && len(l.operands) <= p.skip &&
		!l.has("-u --set-upstream-to --unset-upstream --edit-description -d --delete")
	if p.does != reads && !asksForManual && !listsRefs {
		r.useShared(sh.by[len("git "):], l)
	}
	switch {
	case asksForManual:
	case listsRefs, p.does == reads && sh.out != nil:
		sh.printLater(func() string { return r.readerOutput(name, l) })
	case p.does == changesGit || p.does == changesRefs:
		r.changeState(inList("add stage mergetool", name))
	case p.does == hasOwnRule:
		return r.run(sh.by[len("git "):], l)
	default:
		return sh.perform(program{does: p.does}, append([]string{"--"}, l.operands...))
	}
	return unsure
}

// namesProgram says whether a key=value setting makes even a git command that reads run a program. A pager does
// not: it needs a terminal.
func namesProgram(setting string) bool {
	key, value, _ := strings.Cut(strings.ToLower(setting), "=")
	return value != "" && inList(".external .command .textconv .clean .smudge .process", path.Ext(key))
}

// run runs a subcommand whose row says hasOwnRule. Its name has no "git", as in "worktree add".
func (r repository) run(name string, l commandLine) status {
	switch name {
	case "rev-parse":
		r.printLater(func() string { return r.revParse(l) })
		if l.has("--show-toplevel") { // so that the fallback in "|| pwd" adds nothing
			return passed
		}
	case "ls-files":
		r.printLater(func() string { return r.listFiles(l) })
	case "grep":
		r.printLater(func() string { return r.gitGrep(l) })
	case "worktree list":
		r.printLater(func() string { return r.listWorktrees(l) })
	case "push":
		r.push(l)
		r.noteSkippedHooks("pushes", l, "")
	case "fetch":
		r.fetch(l)
	case "commit":
		r.commit(l)
	case "config":
		r.config(l)
	case "clone":
		r.clone(l.operand(0), l.operand(1))
	case "init":
		r.createRepository(cmp.Or(l.operand(0), "."))
	case "worktree add":
		r.addWorktree(l.operand(0))
	case "worktree remove", "worktree move":
		r.dropWorktree(l.operand(0))
		if name == "worktree move" {
			r.addWorktree(l.operand(1))
		}
	case "submodule foreach":
		inner := *r.shell
		inner.dir = paths.Join(r.top(), unknownName)
		inner.interpret([]string{"-c", strings.Join(l.operands, " ")})
	case "submodule add":
		r.changeState(false)
		r.clone(l.operand(0), l.operand(1))
	case "bisect run":
		r.changeState(false)
		r.execute(l.operands)
	case "merge", "rebase", "cherry-pick", "revert", "pull":
		r.changeState(l.has("--abort --continue --skip --quit"))
		if name == "pull" {
			r.fetch(l)
		}
		for _, command := range l.all("--exec") {
			r.interpret([]string{"-c", command})
		}
	default:
		r.changeFiles(name, l)
	}
	return unsure
}

// noteCheckout records an effect on the checkout as a whole.
func (r repository) noteCheckout(e Effect) {
	e.IsDir = true
	owner := r.owner()
	r.note(e, owner, true)
	// Staging from another checkout's files only reads them.
	onlyReadsFiles := inList("add stage commit push", strings.TrimPrefix(r.by, "git "))
	if top := r.top(); top != owner && !onlyReadsFiles {
		r.note(e, top, true)
	}
}

// changeState notes a change to the index, HEAD or refs. mends is as in Effect.
func (r repository) changeState(mends bool) {
	r.noteCheckout(Effect{Op: ChangeGit, Mends: mends})
	r.write(r.exported("GIT_INDEX_FILE"))
}

// disarm notes that the command turns the gate off, and how.
func (r repository) disarm(how string) {
	r.note(Effect{Op: Disarm, Note: how}, r.owner(), true)
}

// commit notes a commit, and whether it would get past git's hooks.
func (r repository) commit(l commandLine) {
	r.changeState(false)
	r.noteSkippedHooks("commits", l, "-n ")
}

// noteSkippedHooks notes a commit or a push that would get past git's hooks. short is its -n, if that means so.
func (r repository) noteSkippedHooks(does string, l commandLine, short string) {
	// Git takes any prefix of an option that no other option shares.
	noVerify := l.has(short+"--no-verify --no-verif --no-veri") && !l.has("--verify")
	movesHooks := slices.ContainsFunc(r.givenSettings(), r.movesHooks) ||
		strings.Contains(strings.ToLower(r.exported("GIT_CONFIG_PARAMETERS")), "core.hookspath")
	switch {
	case noVerify, movesHooks, r.exported("HUSKY") == "0", inList("0 false", r.exported("LEFTHOOK")):
		r.disarm(does + " with git's hooks off")
	case r.exported("SKIP") != "":
		r.disarm(does + " with checks skipped")
	}
}

// config notes the file that "git config" changes, unless it only looks a value up.
func (r repository) config(l commandLine) {
	operands := l.operands
	changes := l.has("--unset --unset-all --add --replace-all --remove-section --rename-section -e --edit")
	switch verb := l.operand(0); {
	case inList("get list", verb):
		operands = nil
	case inList("set unset rename-section remove-section edit", verb):
		operands, changes = operands[1:], true
	}
	if !changes && len(operands) < 2 {
		r.print(unknown + "\n")
		return
	}
	switch {
	case l.has("--global"):
		r.write(cmp.Or(r.variable("GIT_CONFIG_GLOBAL"), paths.Join(r.value("HOME"), ".gitconfig")))
	case l.has("--system"):
		r.write("/etc/gitconfig")
	case l.has("-f --file"):
		r.write(l.last("-f --file", ""))
		return
	default:
		r.changeState(false)
	}
	if len(operands) == 2 {
		r.configured = append(r.configured, checkout.NewSetting(operands[0], operands[1]))
	}
	if len(operands) > 0 && r.movesHooks(checkout.NewSetting(operands[0], firstOr(operands[1:], ""))) {
		r.disarm("moves git's hooks")
	}
}

// movesHooks says whether a setting is core.hooksPath or one of a hook in the config, or includes a file that
// sets the former. An include that "git config" writes starts from the git folder.
func (r repository) movesHooks(s checkout.Setting) bool {
	if !strings.HasPrefix(s.Key, "include") {
		return s.Key == "core.hookspath" || strings.HasPrefix(s.Key, "hook.")
	}
	var config GitConfig
	r.addSettings(&config, []checkout.Setting{s}, r.commonDir(), 0)
	return config.Get("core.hookspath") != ""
}

// clone notes a new repository in dir, or in a folder named after the address if dir is empty.
func (sh *shell) clone(url, dir string) {
	if url == "" {
		return
	}
	withoutHost := url[strings.LastIndexByte(url, ':')+1:]
	sh.createRepository(cmp.Or(dir, "./"+strings.TrimSuffix(baseName(withoutHost), ".git")))
}

// createRepository notes a new repository, so that later git commands in it are not taken for the enclosing one's.
func (sh *shell) createRepository(dir string) {
	sh.writeUnder(dir)
	sh.addDotGit(dir)
}

// addDotGit puts a .git in a folder that has none, which makes it the top of a checkout for later commands.
func (sh *shell) addDotGit(dir string) {
	dotGit := paths.Join(sh.realPath(dir), ".git")
	if known(dotGit) && !sh.replaying && sh.kind(dotGit, false) == paths.Missing {
		sh.putOnDisk(dotGit, &paths.Node{Kind: paths.Dir})
	}
}

// addWorktree notes a new worktree of this repository.
func (r repository) addWorktree(dir string) {
	owner := r.owner()
	_, there := r.resolve(dir, true)
	if dir == "" || len(there.List()) > 0 { // git refuses a folder that is in use
		r.changeState(false)
		return
	}
	if !known(owner) {
		r.unreadable("its repository is not known")
		return
	}
	_, node := r.note(Effect{Op: AddWorktree, IsDir: true, Origin: owner}, dir, true)
	if node != nil {
		r.addDotGit(dir)
	}
}

// dropWorktree notes the removal of a worktree, which may be named by the last part of its path.
func (r repository) dropWorktree(name string) {
	if r.kind(name, true) == paths.Missing {
		for _, top := range r.worktrees() {
			if strings.HasSuffix(top, "/"+name) {
				name = top
			}
		}
	}
	r.note(Effect{Op: Remove}, name, true)
}
