package commit

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"turngate/runner/cache"
	"turngate/runner/git"
)

// An update is one ref that a push sets. Each side names an object, which need not exist here.
type update struct {
	ref      string // as the remote names it
	new, old string
}

// A tip is a commit at the end of a pushed ref, with what it brings to the remote.
type tip struct {
	commit string
	refs   []string
	// base is a commit of the remote's that it builds on. Without one, all its files are new there.
	base     string
	authored []string // the paths that the new commits change; in a merge, those that differ from every parent
	changed  []string // those, and what a merge or a forced push changes besides
}

func (t tip) String() string { return fmt.Sprintf("%s (%.7s)", strings.Join(t.refs, ", "), t.commit) }

// parseUpdates reads what git gives a pre-push hook: lines of "LOCAL-REF NEW REMOTE-REF OLD". The first may have
// spaces, as in HEAD@{1 day ago}.
func parseUpdates(input string) ([]update, error) {
	var updates []update
	for line := range strings.Lines(input) {
		fields := strings.FieldsFunc(line, func(r rune) bool { return r == ' ' || r == '\r' || r == '\n' })
		if len(fields) == 0 {
			continue
		}
		last := fields[max(len(fields)-3, 0):]
		if len(fields) < 4 || !isObjectName(last[0]) || !isObjectName(last[2]) {
			return nil, fmt.Errorf("--push reads the lines that git gives a pre-push hook, and %q is none", line)
		}
		updates = append(updates, update{new: last[0], ref: last[1], old: last[2]})
	}
	return updates, nil
}

func isObjectName(text string) bool {
	return len(text) >= 40 && strings.Trim(text, "0123456789abcdef") == ""
}

// updateFromManager reads the one ref that pre-commit and prek tell a hook of. They keep git's lines to themselves.
func updateFromManager(env []string) (update, bool) {
	u := update{
		ref: cache.Getenv(env, "PRE_COMMIT_REMOTE_BRANCH"),
		new: cache.Getenv(env, "PRE_COMMIT_TO_REF"),
		old: cache.Getenv(env, "PRE_COMMIT_FROM_REF"),
	}
	if u.new == "" {
		u.new = cache.Getenv(env, "PRE_COMMIT_LOCAL_BRANCH")
	}
	return u, u.new != ""
}

// findTips lists the commits that change something on the remote, each once. remote is its name, or empty.
func findTips(ctx context.Context, top, remote string, updates []update) ([]tip, error) {
	commits, err := resolveCommits(ctx, top, updates)
	if err != nil {
		return nil, err
	}
	// The remote has what its refs were at before, and what was last fetched from it.
	var onRemote []string
	for _, u := range updates {
		if commits[u.old] != "" {
			onRemote = append(onRemote, commits[u.old])
		}
	}
	var tips []tip
	for _, u := range updates {
		// A deletion and a tag of a blob have no commit, and a commit of notes holds no project.
		if commits[u.new] == "" || strings.HasPrefix(u.ref, "refs/notes/") {
			continue
		}
		t := tip{commit: commits[u.new], refs: []string{strings.TrimPrefix(u.ref, "refs/heads/")}}
		isNews, err := t.compare(ctx, top, remote, onRemote, commits[u.old])
		if err != nil {
			return nil, err
		}
		i := slices.IndexFunc(tips, func(other tip) bool { return other.commit == t.commit })
		switch {
		case !isNews:
		case i < 0:
			tips = append(tips, t)
		default:
			tips[i].refs = append(tips[i].refs, t.refs...)
			tips[i].changed = sortedSet(append(tips[i].changed, t.changed...))
		}
	}
	return tips, nil
}

// resolveCommits gives the commit for each side of the updates that stands for one here.
func resolveCommits(ctx context.Context, top string, updates []update) (map[string]string, error) {
	var names []string
	for _, u := range updates {
		names = append(names, u.new, u.old)
	}
	out, err := gitWithInput(ctx, top, strings.Join(names, "^{commit}\n")+"^{commit}\n",
		"cat-file", "--batch-check=%(objectname)")
	commits := map[string]string{}
	for i, answer := range strings.Split(string(out), "\n") {
		if i < len(names) && isObjectName(answer) {
			commits[names[i]] = answer
		}
	}
	return commits, err
}

// compare finds what the tip brings, and says whether that is anything. old is the ref's commit until now, or empty.
func (t *tip) compare(ctx context.Context, top, remote string, onRemote []string, old string) (bool, error) {
	args := []string{"rev-list", "--boundary", "--stdin"}
	if remote != "" {
		args = append(args, "--not", "--remotes="+remote)
	}
	out, err := gitWithInput(ctx, top, strings.Join(append([]string{t.commit}, onRemote...), "\n^")+"\n", args...)
	if err != nil {
		return false, err
	}
	var lacking strings.Builder
	for line := range strings.Lines(string(out)) {
		if known, isBoundary := strings.CutPrefix(line, "-"); !isBoundary {
			lacking.WriteString(line)
		} else if t.base == "" {
			t.base = strings.TrimSpace(known)
		}
	}
	switch {
	case lacking.Len() == 0 && old == "":
		return false, nil
	case lacking.Len() == 0:
		t.base = old
	case t.base == "":
		return true, nil
	}
	t.authored, err = pathsChangedBy(ctx, top, lacking.String(), "-c")
	if err != nil {
		return false, err
	}
	pairs := lacking.String()
	if old != "" {
		pairs += t.commit + " " + old + "\n" // as if that were its parent
	}
	t.changed, err = pathsChangedBy(ctx, top, pairs, "-m")
	return lacking.Len() > 0 || len(t.changed) > 0, err
}

// pathsChangedBy takes a commit to a line. forMerges is git's option for how a merge is compared with its parents.
func pathsChangedBy(ctx context.Context, top, commits, forMerges string) ([]string, error) {
	out, err := gitWithInput(ctx, top, commits, "diff-tree", "--stdin", forMerges, "--root", "-r", "-z",
		"--no-commit-id", "--name-only", "--no-renames", "--ignore-submodules=none")
	return sortedSet(git.Fields(out)), err
}

func gitWithInput(ctx context.Context, top, input string, args ...string) ([]byte, error) {
	cmd := git.Command(ctx, top, args...)
	cmd.Stdin = strings.NewReader(input)
	return git.Output(cmd)
}

func sortedSet(paths []string) []string {
	slices.Sort(paths)
	return slices.Compact(paths)
}
