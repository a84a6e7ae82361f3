package cache

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"time"

	"github.com/sourcegraph/conc/iter"

	"turngate/checks/fspath"
	"turngate/runner/git"
	"turngate/runner/tree"
)

// GitState stands for all that git can tell a check: the index, the refs, the config, and the working tree.
// It starts git, so it is asked for only on behalf of a check that does.
func (p *Project) GitState(ctx context.Context) (tree.Digest, error) {
	return p.gitState.get("", func() (tree.Digest, error) {
		questions := [][]string{
			{"ls-files", "-z", "--stage", "-v"},
			{"for-each-ref", "--format=%(HEAD)%(objectname)%(refname)"},
			{"config", "--list", "-z"},
		}
		answers, err := iter.MapErr(questions, func(args *[]string) (string, error) {
			cmd := git.Command(ctx, p.Home.Top, *args...)
			cmd.Env = append(cmd.Env, "GIT_INDEX_FILE="+p.index())
			out, err := git.Output(cmd)
			return string(out), err
		})
		for _, name := range [...]string{"HEAD", "MERGE_HEAD", "reftable/tables.list"} {
			text, _ := os.ReadFile(filepath.Join(p.Home.GitDir, name)) // absent is a state too
			answers = append(answers, string(text))
		}
		return digest(SumOfNames(append(answers, p.Commit)), p.Tree.ID()), err
	})
}

func (p Place) index() string {
	return fspath.From(p.Home.Top, cmp.Or(p.IndexFile, filepath.Join(p.Home.GitDir, "index")))
}

// SeesWrongIndex says that git, started by a check, reads another index than the one being committed.
func (p Place) SeesWrongIndex() bool {
	return !p.isCopy() && filepath.Base(p.index()) != "index"
}

// GitStamps move with nearly every change to git's state, and cost a few system calls.
type GitStamps [8]tree.Stamp

// GitStamps takes them now.
func (p Place) GitStamps() GitStamps {
	own, common := p.Home.GitDir, p.Home.CommonDir
	files := [len(GitStamps{})]string{
		p.index(), own + "/HEAD", own + "/logs/HEAD", common + "/config",
		common + "/packed-refs", common + "/refs/heads", common + "/refs/tags", common + "/reftable",
	}
	var stamps GitStamps
	for i, file := range files {
		stamps[i], _ = tree.StampOf(file)
	}
	return stamps
}

// MovedAfter says whether one of the stamps may be later than a time.
func (stamps GitStamps) MovedAfter(t time.Time) bool {
	for _, stamp := range stamps {
		if stamp.MayBeAfter(t) {
			return true
		}
	}
	return false
}
