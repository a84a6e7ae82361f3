package tree

import (
	"bytes"
	"context"
	"crypto/sha256"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"turngate/checks/checkout"
	"turngate/runner/git"
)

// A repository is a folder with a .git or a .jj in it, and what git says there.
type repository struct {
	checkout.Checkout        // zero if that does not make it a checkout
	dir               string // as an entry's path

	sources []entry // the index, then every file outside the tree that could hold a rule or point to one
	names   Digest  // of the tracked names, which most writes to the index leave as they are

	tracked    []string // in order; nil until they are needed
	submodules map[string]bool

	sameRules bool // as at the last scan
	sameNames bool
	met       bool // by this walk
	consulted bool // git has been run here
}

func (w *walk) locate(dir string) *repository {
	found := w.checkout
	if dir != "" {
		found, _ = checkout.At(filepath.Join(w.top, dir))
	}
	return &repository{Checkout: found, dir: dir}
}

// unchanged says whether git would give the verdicts that it gave last time.
func (r *repository) unchanged() bool { return r.sameRules && r.sameNames }

// heading holds all that decides where the repository's sources are.
func (w *walk) heading(r *repository) string {
	return strings.Join([]string{r.dir, r.Top, r.GitDir, r.CommonDir, w.environment.String()}, "\x00")
}

// recallRepositories reads what walk.sources stored, and finds out which repositories are unchanged.
func (w *walk) recallRepositories(stored *table) (doubt, error) {
	var doubts doubt
	w.repositories = map[string]*repository{}
	c := cursor{top: w.top}
	defer c.close()
	var r *repository
	for i := range stored.paths {
		e := stored.at(i)
		if e.is(root) {
			dir, _, _ := strings.Cut(e.path, "\x00")
			r = w.locate(dir)
			r.names, r.sameNames, r.sameRules = e.sum, true, w.heading(r) == e.path
			w.repositories[dir] = r
		} else if r != nil && r.sameRules {
			if err := r.recall(w.disk, &c, e); err != nil {
				return doubt{}, err
			}
			doubts.content = doubts.content || r.sources[len(r.sources)-1] != e
		}
		doubts.names = doubts.names || r == nil || !r.unchanged()
	}
	return doubts, nil
}

func (r *repository) recall(d *disk, c *cursor, source entry) error {
	before := source.sum
	err := d.examine(c, source.path, &source.fact)
	r.sources = append(r.sources, source)
	if err != nil || source.sum == before {
		return err
	}
	if isIndex := len(r.sources) == 1; !isIndex {
		r.sameRules = false
		return nil
	}
	names := r.names
	err = r.readIndex(d.ctx)
	r.sameNames = r.names == names
	return err
}

func (r *repository) command(ctx context.Context, args ...string) *exec.Cmd {
	r.consulted = true
	// A file monitor is of no use here, and is a program that a nested repository's config could name.
	cmd := git.Command(ctx, r.Top, append([]string{"-c", "core.fsmonitor="}, args...)...)
	// check-ignore refuses to run with any of the pathspec modes, which some editors set.
	cmd.Env = append(cmd.Env, "GIT_FLUSH=0",
		"GIT_LITERAL_PATHSPECS=0", "GIT_GLOB_PATHSPECS=0", "GIT_NOGLOB_PATHSPECS=0", "GIT_ICASE_PATHSPECS=0")
	return cmd
}

func (r *repository) readIndex(ctx context.Context) error {
	out, err := git.Output(r.command(ctx, "ls-files", "-z", "--stage"))
	if err != nil {
		return err
	}
	r.tracked, r.submodules = make([]string, 0, bytes.Count(out, []byte{0})), map[string]bool{}
	names := make([]byte, 0, len(out)/2)
	for line := range strings.SplitSeq(string(out), "\x00") {
		if _, path, ok := strings.Cut(line, "\t"); ok {
			r.tracked = append(r.tracked, path)
			names = append(append(names, path...), 0)
			if strings.HasPrefix(line, "160000 ") {
				r.submodules[path] = true
				names = append(names, 0)
			}
		}
	}
	slices.Sort(r.tracked)
	r.names = sha256.Sum256(names)
	return nil
}

// tracks says whether the index keeps an entry of a folder from being ignored, and in which role.
func (w *walk) tracks(n *node, path string) (role, bool, error) {
	r := n.repository
	if r.tracked == nil {
		if err := r.readIndex(w.ctx); err != nil {
			return 0, false, err
		}
	}
	given, tracked := r.lookUp(path)
	if !tracked && !n.respelled {
		n.respellTracked(w.top)
		given, tracked = r.lookUp(path)
	}
	return given, tracked, nil
}

// lookUp is tracks for a path that is spelled as in r.tracked.
func (r *repository) lookUp(path string) (role, bool) {
	path = path[len(r.dir):]
	i, found := slices.BinarySearch(r.tracked, path)
	switch {
	case !isFolder(path):
		return 0, found
	case r.submodules[path[:len(path)-1]]:
		return submodule, true
	default:
		return holdsTracked, i < len(r.tracked) && strings.HasPrefix(r.tracked[i], path)
	}
}

// checkIgnore adds to a set those of the untracked paths that git ignores.
func (r *repository) checkIgnore(ctx context.Context, paths []string, set map[string]bool) error {
	// The "./" keeps a name that starts with a colon from being read as pathspec magic. Git sees for
	// itself what is a folder; with a slash after it, "dir/*" would match the folder too.
	spelling := func(path string) string { return "./" + strings.TrimSuffix(path[len(r.dir):], "/") }
	var input strings.Builder
	for _, path := range paths {
		input.WriteString(spelling(path) + "\x00")
	}
	cmd := r.command(ctx, "check-ignore", "-z", "--stdin", "--no-index")
	cmd.Stdin = strings.NewReader(input.String())
	out, _, err := git.Search(cmd)
	if err != nil {
		return err
	}
	answers := git.Fields(out)
	for _, path := range paths {
		if len(answers) > 0 && answers[0] == spelling(path) {
			set[path], answers = true, answers[1:]
		}
	}
	return nil
}
