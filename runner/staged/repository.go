package staged

import (
	"context"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sourcegraph/conc/pool"

	"turngate/checks/checkout"
	"turngate/checks/fspath"
	"turngate/runner/git"
)

// A repository is the user's own or one of its submodules, with what the copy should hold of it.
type repository struct {
	source         checkout.Checkout
	folder         string // relative to the outermost top, which is "."
	commit, branch string
	entries        entries
	listing        string   // from which parseEntries gives entries
	ignored        []string // relative to the outermost top
	refs           []byte   // as the lines of a packed-refs file
	settings       []setting

	// How a submodule's working tree differs from its staged commit.
	checkedOut string
	edited     []string // relative to the outermost top
}

// repositories describes the index and, after it, every submodule that the user has checked out, at its staged commit.
func (x *Index) repositories(ctx context.Context) (all []*repository, missing []string, err error) {
	all = []*repository{{
		source:  x.user,
		folder:  ".",
		commit:  x.commit,
		branch:  x.branch,
		entries: x.entries,
		listing: x.listing,
		ignored: x.ignored,
	}}
	if x.amended {
		all[0].listing = x.entries.format()
	}
	reads := pool.New().WithErrors().WithFirstError()
	for i := 0; i < len(all); i++ {
		r := all[i]
		reads.Go(func() error { return r.readSettings(ctx) })
		reads.Go(func() error { return r.readRefs(ctx) })
		for _, e := range r.entries {
			if e.mode != modeSubmodule || e.flag == flagSparse {
				continue
			}
			source, checkedOut := checkout.At(fspath.Under(r.source.Top, e.path))
			if !checkedOut {
				continue
			}
			sub := &repository{source: source, folder: path.Join(r.folder, e.path), commit: e.object}
			if err := sub.readCommit(ctx); err != nil {
				missing = append(missing, sub.folder)
				continue
			}
			all = append(all, sub)
			reads.Go(func() error { return sub.readStatus(ctx) })
		}
	}
	return all, missing, reads.Wait()
}

func (r *repository) readRefs(ctx context.Context) (err error) {
	r.refs, err = git.Run(ctx, r.source.Top,
		"for-each-ref", "--format=%(objectname) %(refname)", "refs/heads", "refs/remotes", "refs/tags")
	return err
}

// readCommit lists a submodule's files. It fails if the submodule has not fetched that commit.
func (r *repository) readCommit(ctx context.Context) error {
	out, err := git.Run(ctx, r.source.Top, "ls-tree", "-r", "-z", r.commit)
	if err == nil {
		r.listing = string(out)
		r.entries, err = parseEntries(r.listing)
	}
	return err
}

// readStatus finds a submodule's ignored and edited files.
func (r *repository) readStatus(ctx context.Context) error {
	out, err := git.Run(ctx, r.source.Top, "status", "--porcelain=v2", "-z", "--branch", "--no-ahead-behind",
		"--no-renames", "--untracked-files=normal", "--ignored=matching", "--ignore-submodules=all")
	if err != nil {
		return err
	}
	found, err := parseStatus(out)
	for _, name := range found.ignored {
		r.ignored = append(r.ignored, r.folder+"/"+name)
	}
	for _, name := range slices.Concat(found.staged, found.unstaged) {
		r.edited = append(r.edited, r.folder+"/"+name)
	}
	r.checkedOut = found.commit
	return err
}

func (r *repository) usesSHA256() bool {
	const digits = 64
	return len(r.commit) == digits || len(r.entries) > 0 && len(r.entries[0].object) == digits
}

func (r *repository) sharedFile(name string) string {
	data, _ := os.ReadFile(fspath.Under(r.source.CommonDir, name))
	return string(data)
}

// conversion is all that decides which bytes a blob becomes.
func (r *repository) conversion() string {
	var text strings.Builder
	fmt.Fprintln(&text, r.folder, r.sharedFile("info/attributes"))
	for _, s := range r.settings {
		if s.converts() {
			fmt.Fprintln(&text, s)
		}
	}
	for _, e := range r.entries {
		if isAttributes(e.path) {
			fmt.Fprintln(&text, e)
		}
	}
	return text.String()
}

func isAttributes(name string) bool { return strings.HasSuffix(name, ".gitattributes") }

// writeGitDir makes a repository that borrows the user's objects and shares nothing else, and undoes
// whatever a check did to the last one. exclude lists further paths to ignore, relative to the outermost top.
func (r *repository) writeGitDir(top, index string, exclude []string) error {
	head := r.commit
	if r.branch != "" {
		head = "ref: refs/heads/" + r.branch
	}
	merging, _ := os.ReadFile(filepath.Join(r.source.GitDir, "MERGE_HEAD"))
	files := map[string]string{
		"HEAD":                    head + "\n",
		"MERGE_HEAD":              string(merging),
		"config":                  r.configText(),
		"packed-refs":             string(r.refs),
		"shallow":                 r.sharedFile("shallow"),
		"info/attributes":         r.sharedFile("info/attributes"),
		"info/exclude":            r.sharedFile("info/exclude") + "\n" + r.excludeLines(exclude),
		"objects/info/alternates": filepath.ToSlash(filepath.Join(r.source.CommonDir, "objects")) + "\n",
	}
	folders := []string{"info", "objects", "refs"}
	gitDir := fspath.Under(top, r.folder+"/.git")
	if err := ensureFolder(top, r.folder+"/.git/refs"); err != nil {
		return err
	}
	for _, dir := range []string{"", "info/", "refs/"} {
		keep := func(name string) bool { return files[dir+name] != "" || slices.Contains(folders, dir+name) }
		if err := removeOthers(fspath.Under(gitDir, dir), keep); err != nil {
			return err
		}
	}
	for name, text := range files {
		if text == "" {
			continue
		}
		if err := ensureFile(fspath.Under(gitDir, name), []byte(text)); err != nil {
			return err
		}
	}
	return shareIndex(index, filepath.Join(gitDir, "index"), len(r.entries) > 0)
}

// shareIndex gives the copy's repository a second name for the index that is kept about it. Git
// replaces an index and never writes into one, so the first name stays safe from the checks.
func shareIndex(kept, shared string, required bool) error {
	if !required && !fspath.Lexists(kept) {
		return nil
	}
	if err := os.Link(kept, shared); err == nil {
		return nil
	}
	index, err := os.ReadFile(kept) // some file systems have no hard links
	if err != nil {
		return err
	}
	return os.WriteFile(shared, index, 0o600)
}

func (r *repository) excludeLines(paths []string) string {
	literal := strings.NewReplacer(`\`, `\\`, "*", `\*`, "?", `\?`, "[", `\[`, " ", `\ `, "\n", "?", "\r", "?")
	var lines strings.Builder
	for _, name := range paths {
		if own, ok := r.own(name); ok {
			lines.WriteString("/" + literal.Replace(own) + "\n")
		}
	}
	return lines.String()
}

// own turns a path from the outermost top into one from this repository's top.
func (r *repository) own(name string) (string, bool) {
	if r.folder == "." {
		return name, true
	}
	return strings.CutPrefix(name, r.folder+"/")
}
