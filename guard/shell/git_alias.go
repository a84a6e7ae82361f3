package shell

import (
	"cmp"
	"slices"
	"strings"
)

// runAlias runs a subcommand that is in no table: an alias, or else a program that cannot be read.
func (r repository) runAlias(name string, args []string) status {
	alias := r.settings().Get("alias." + strings.ToLower(name))
	if alias == "" {
		return r.perform(program{does: runs}, nil)
	}
	r.enter()
	defer r.leave()
	if script, isShell := strings.CutPrefix(alias, "!"); isShell {
		inner := *r.shell
		inner.chdir(r.top())
		if len(args) > 0 {
			script += ` "$@"`
		}
		return inner.interpret(slices.Concat([]string{"-c", "--", script, name}, args))
	}
	expanded := findIn(core, "git").grammar().parse(slices.Concat(splitAlias(alias), args))
	expanded.options = slices.Concat(r.global.options, expanded.options)
	return r.git(expanded)
}

// splitAlias splits an alias into words as git does: it knows quotes and backslashes, and expands nothing.
func splitAlias(alias string) (words []string) {
	var word []byte
	var quote byte
	for i := 0; i < len(alias); i++ {
		switch c := alias[i]; {
		case quote == 0 && strings.IndexByte(" \t\n", c) >= 0:
			if word != nil {
				words, word = append(words, string(word)), nil
			}
		case quote == 0 && (c == '"' || c == '\''):
			quote, word = c, append([]byte{}, word...) // so that "" is a word
		case c == quote:
			quote = 0
		case c == '\\' && quote != '\'' && i+1 < len(alias):
			i++
			word = append(word, alias[i])
		default:
			word = append(word, c)
		}
	}
	if word != nil {
		words = append(words, string(word))
	}
	return words
}

// A refspec says which ref a push or a fetch sets, and from what.
type refspec struct {
	from, to string // to is empty without a colon, and from for a deletion
	forced   bool
}

func parseRefspec(text string) refspec {
	text, forced := strings.CutPrefix(text, "+")
	from, to, _ := strings.Cut(text, ":")
	return refspec{from: from, to: to, forced: forced}
}

// branchName returns the branch that a ref names, or "" for a ref of another kind.
func branchName(ref string) string {
	name := strings.TrimPrefix(strings.TrimPrefix(ref, "refs/"), "heads/")
	if strings.HasPrefix(ref, "refs/") && !strings.HasPrefix(ref, "refs/heads/") {
		return ""
	}
	return name
}

// fetch notes the local refs that a fetch or a pull sets. Without those, it only looks at the remote.
func (r repository) fetch(l commandLine) {
	for _, text := range l.after(1) {
		spec := parseRefspec(text)
		// Any fetch sets remote-tracking branches and adds tags.
		ref := strings.TrimPrefix(spec.to, "refs/")
		isUsual := strings.HasPrefix(ref, "remotes/") || strings.HasPrefix(ref, "tags/") && !spec.forced
		if spec.to != "" && !isUsual {
			r.changeState(false)
			r.moveBranch(branchName(spec.to))
		}
	}
}

// push notes a push, and shows Watch each branch that it sets in the plain spelling "git push REMOTE BRANCH".
func (r repository) push(l commandLine) {
	r.noteCheckout(Effect{Op: Push})
	remote, specs := l.operand(0), l.after(1)
	isLocal := r.isThisRepository(remote)
	isWatched := r.Watch != nil && !r.replaying
	if !isLocal && !isWatched {
		return
	}
	if len(specs) == 0 && !l.has("--tags --all --branches --mirror") {
		remote, specs = r.defaultPush(remote)
	}
	for _, text := range specs {
		spec := parseRefspec(text)
		branch := branchName(cmp.Or(spec.to, spec.from))
		if inList("HEAD @", branch) {
			branch = r.branchAt(r.gitDir())
		}
		if isLocal {
			r.moveBranch(branch)
		}
		if isWatched && branch != "" {
			r.Watch(append(pushOptions(l, spec), remote, branch))
		}
	}
}

// pushOptions spells the start of a push, with the options that a refspec's + and its empty source stand for.
func pushOptions(l commandLine, spec refspec) []string {
	command := []string{"git", "push"}
	for _, o := range l.options {
		command = append(command, o.name)
	}
	if spec.forced {
		command = append(command, "--force", "-f")
	}
	if spec.from == "" {
		command = append(command, "--delete", "-d")
	}
	return command
}

// defaultPush returns the remote and the refspec of a push that names no refspec, and perhaps no remote.
func (r repository) defaultPush(remote string) (string, []string) {
	config, section := r.settings(), "branch."+r.branchAt(r.gitDir())
	remote = cmp.Or(remote, config.Get(section+".pushremote"), config.Get("remote.pushdefault"),
		config.Get(section+".remote"), "origin")
	spec := "HEAD"
	if inList("upstream tracking", config.Get("push.default")) {
		spec += ":" + config.Get(section+".merge")
	}
	return remote, []string{cmp.Or(config.Get("remote."+remote+".push"), spec)}
}

// isThisRepository says whether a remote is given as the path of one of the repository's own checkouts.
func (r repository) isThisRepository(remote string) bool {
	if !strings.HasPrefix(remote, ".") && !r.Disk.IsAbs(remote) {
		return false
	}
	place := r.realPath(remote)
	return place == r.commonDir() || slices.Contains(r.worktrees(), place)
}
