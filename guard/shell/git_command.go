package shell

import (
	"cmp"
	"path"
	"slices"
	"strconv"
	"strings"

	"turngate/guard/paths"
)

// A repository is what one git command works on. Finding it costs system calls, so that waits until needed.
type repository struct {
	*shell
	global line
}

func (sh *shell) repository(global line) repository { return repository{sh, global} }

func (sh shell) git(global line) status {
	if sh.Watch != nil && !sh.muted {
		sh.Watch(slices.Concat([]string{"git"}, global.operands))
	}
	if len(global.operands) == 0 {
		return unsure
	}
	name := global.operands[0]
	sh.by = "git " + name
	row := findIn(gitCommands, name)
	if row == nil {
		return sh.perform(program{does: runs}, nil)
	}
	p, l, _ := sh.settle(*row, global.after(1))
	r := sh.repository(global)
	if r.exported("GIT_EXTERNAL_DIFF") != "" || slices.ContainsFunc(global.all("-c"), namesProgram) {
		r.unreadable("its settings name a program to run")
	}
	switch {
	case l.has("--help") || len(global.operands) == 2 && l.has("-h"):
	case p.does == changesRefs && len(l.operands) <= p.skip && !l.has("-u --set-upstream-to --unset-upstream --edit-description -d --delete"),
		p.does == reads && sh.out != nil:
		sh.printLater(func() string { return r.listing(name, l) })
	case p.does == changesGit || p.does == changesRefs:
		r.change(among("add stage mergetool", name))
	case p.does == hasOwnRule:
		return r.run(sh.by[len("git "):], l)
	default:
		return sh.perform(program{does: p.does}, append([]string{"--"}, l.operands...))
	}
	return unsure
}

// namesProgram says whether a key=value setting makes even a git command that reads run a program. A pager does not: it needs a terminal.
func namesProgram(setting string) bool {
	key, value, _ := strings.Cut(strings.ToLower(setting), "=")
	return value != "" && among(".external .command .textconv .clean .smudge .process", path.Ext(key))
}

func (r repository) run(name string, l line) status {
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
		r.mark(Effect{Op: Push})
	case "fetch": // only looks at the remote, unless it names a local branch to set
		if slices.ContainsFunc(l.after(1), func(refspec string) bool { return strings.Contains(refspec, ":") }) {
			r.change(false)
		}
	case "commit":
		r.commit(l)
	case "config":
		r.config(l)
	case "clone":
		r.clone(l.operand(0), l.operand(1))
	case "init":
		r.create(cmp.Or(l.operand(0), "."))
	case "worktree add":
		r.addWorktree(l.operand(0))
	case "worktree remove", "worktree move":
		if r.dropWorktree(l.operand(0)); name == "worktree move" {
			r.addWorktree(l.operand(1))
		}
	case "submodule foreach":
		inner := *r.shell
		inner.dir = paths.Join(r.top(), unknownName)
		inner.interpret([]string{"-c", strings.Join(l.operands, " ")})
	case "submodule add":
		r.change(false)
		r.clone(l.operand(0), l.operand(1))
	case "bisect run":
		r.change(false)
		r.execute(l.operands)
	case "merge", "rebase", "cherry-pick", "revert", "pull":
		r.change(l.has("--abort --continue --skip --quit"))
		for _, command := range l.all("--exec") {
			r.interpret([]string{"-c", command})
		}
	default:
		r.changeFiles(name, l)
	}
	return unsure
}

// top returns the top of the checkout that holds the current folder, or that folder itself outside git.
func (r repository) top() string {
	if tree := r.global.last("--work-tree", r.exported("GIT_WORK_TREE")); tree != "" {
		return r.realPath(tree)
	}
	start := r.realPath(".")
	if !known(start) || r.namedGitDir() != "" {
		return start
	}
	return r.topOf(start)
}

func (r repository) topOf(start string) string {
	for dir := start; ; dir = r.Disk.Parent(dir) {
		if r.kind(paths.Join(dir, ".git"), false) != paths.Missing {
			return dir
		}
		if dir == r.Disk.Parent(dir) {
			return start
		}
	}
}

func (r repository) namedGitDir() string { return r.global.last("--git-dir", r.exported("GIT_DIR")) }

// owner returns the checkout whose index and HEAD the command uses, which --git-dir can set apart from top.
func (r repository) owner() string {
	start := r.realPath(cmp.Or(r.namedGitDir(), "."))
	if !known(start) {
		return start
	}
	if r.namedGitDir() != "" {
		if dotGit := r.pointer(paths.Join(start, "gitdir"), ""); dotGit != "" {
			return r.Disk.Parent(dotGit)
		}
		if path.Base(start) != ".git" {
			return start
		}
	}
	return r.topOf(start)
}

// pointer follows one of git's one-line files that name another place. It returns "" if there is none.
func (r repository) pointer(file, prefix string) string {
	_, node := r.resolve(file, true)
	text, _ := node.Read()
	if target, ok := strings.CutPrefix(strings.TrimSpace(text), prefix); ok && target != "" {
		return r.realPath(r.under(dirName(file), target))
	}
	return ""
}

func (r repository) gitDir() string {
	dotGit := r.realPath(cmp.Or(r.namedGitDir(), paths.Join(r.owner(), ".git")))
	if r.kind(dotGit, true) == paths.File {
		return cmp.Or(r.pointer(dotGit, "gitdir: "), unknown)
	}
	return dotGit
}

func (r repository) commonDir() string {
	gitDir := r.gitDir()
	if !known(gitDir) {
		return unknown
	}
	return cmp.Or(r.pointer(paths.Join(gitDir, "commondir"), ""), gitDir)
}

// mark records an effect on the checkout as a whole.
func (r repository) mark(e Effect) {
	e.IsDir = true
	owner := r.owner()
	r.note(e, owner, true)
	// Staging from another checkout's files only reads them.
	if top := r.top(); top != owner && !among("add stage commit push", strings.TrimPrefix(r.by, "git ")) {
		r.note(e, top, true)
	}
}

func (r repository) change(mends bool) {
	r.mark(Effect{Op: ChangeGit, Mends: mends})
	r.write(r.exported("GIT_INDEX_FILE"))
}

func (r repository) disarm(how string) {
	r.note(Effect{Op: Disarm, Note: how}, r.owner(), true)
}

func (r repository) commit(l line) {
	r.change(false)
	settings := r.global.all("-c --config-env")
	count, _ := strconv.Atoi(r.exported("GIT_CONFIG_COUNT"))
	for i := range min(count, sampleMatches) {
		settings = append(settings, r.exported("GIT_CONFIG_KEY_"+strconv.Itoa(i)))
	}
	settings = append(settings, r.exported("GIT_CONFIG_PARAMETERS"))
	switch {
	case l.has("-n --no-verify --no-verif --no-veri") && !l.has("--verify"),
		strings.Contains(strings.ToLower(strings.Join(settings, " ")), "core.hookspath"),
		r.exported("HUSKY") == "0", among("0 false", r.exported("LEFTHOOK")):
		r.disarm("commits with git's hooks off")
	case r.exported("SKIP") != "":
		r.disarm("commits with checks skipped")
	}
}

func (r repository) config(l line) {
	operands, changes := l.operands, l.has("--unset --unset-all --add --replace-all --remove-section --rename-section -e --edit")
	switch verb := l.operand(0); {
	case among("get list", verb):
		operands = nil
	case among("set unset rename-section remove-section edit", verb):
		operands, changes = operands[1:], true
	}
	if !changes && len(operands) < 2 {
		r.print(unknown + "\n")
		return
	}
	switch {
	case l.has("--global"):
		r.write(cmp.Or(r.exported("GIT_CONFIG_GLOBAL"), r.Getenv("GIT_CONFIG_GLOBAL"), paths.Join(r.value("HOME"), ".gitconfig")))
	case l.has("--system"):
		r.write("/etc/gitconfig")
	case l.has("-f --file"):
		r.write(l.last("-f --file", ""))
		return
	default:
		r.change(false)
	}
	if len(operands) > 0 && strings.EqualFold(operands[0], "core.hooksPath") {
		r.disarm("moves git's hooks")
	}
}

func (sh *shell) clone(url, dir string) {
	if url != "" {
		sh.create(cmp.Or(dir, "./"+strings.TrimSuffix(baseName(url[strings.LastIndexByte(url, ':')+1:]), ".git")))
	}
}

// create notes a new repository, so that later git commands in it are not taken for the enclosing one's.
func (sh *shell) create(dir string) {
	sh.writeUnder(dir)
	sh.plant(dir)
}

func (sh *shell) plant(dir string) {
	if dotGit := paths.Join(sh.realPath(dir), ".git"); known(dotGit) && !sh.muted && sh.kind(dotGit, false) == paths.Missing {
		sh.keep(dotGit, &paths.Node{Kind: paths.Dir})
	}
}

func (r repository) addWorktree(dir string) {
	owner := r.owner()
	if _, there := r.resolve(dir, true); dir == "" || len(there.List()) > 0 { // git refuses a folder that is in use
		r.change(false)
	} else if !known(owner) {
		r.unreadable("its repository is not known")
	} else if _, node := r.note(Effect{Op: AddWorktree, IsDir: true, Origin: owner}, dir, true); node != nil {
		r.plant(dir)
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
