package staged

import (
	"bytes"
	"context"
	"crypto/sha256"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"turngate/checks/fspath"
	"turngate/runner/git"
	"turngate/runner/tree"
)

// findLeftBehind counts as untracked the files that left the index and stay in the working tree, ignored.
func (x *Index) findLeftBehind() {
	if len(x.removed) == 0 {
		return
	}
	untracked, removed := setOf(x.untracked), setOf(x.removed)
	// Where the file system ignores case, the old name of a file that was renamed in case still opens it.
	renamed := map[string]string{}
	for _, name := range x.staged {
		if !removed[name] {
			renamed[strings.ToLower(name)] = name
		}
	}
	for _, name := range x.removed {
		info, err := os.Lstat(fspath.Under(x.user.Top, name))
		if err != nil || info.IsDir() || untracked.covers(name) {
			continue
		}
		newName, hasTwin := renamed[strings.ToLower(name)]
		if !hasTwin || tree.Respell(x.user.Top, []string{name}, nil)[0] != newName {
			x.untracked = append(x.untracked, name)
		}
	}
}

// compareUnwatched finds the differences that git status keeps quiet about: in files marked
// assume-unchanged or skip-worktree, and in files that left the index but stay behind, ignored.
func (x *Index) compareUnwatched(ctx context.Context) error {
	x.findLeftBehind()
	sparse := fspath.Lexists(filepath.Join(x.user.GitDir, "info", "sparse-checkout"))
	var present entries
	for i, e := range x.entries {
		if e.flag == flagPlain {
			continue
		}
		x.entries[i].flag, x.amended = flagPlain, true
		switch info, err := os.Lstat(fspath.Under(x.user.Top, e.path)); {
		case err != nil && sparse && e.flag.skipsWorktree():
			x.entries[i].flag = flagSparse
		case err == nil && info.Mode().IsRegular() && e.isRegular():
			present = append(present, e)
		default:
			x.unstaged = append(x.unstaged, e.path)
		}
	}
	differing, err := x.differing(ctx, present)
	for _, e := range differing {
		x.unstaged = append(x.unstaged, e.path)
	}
	return err
}

func quoteForGit(path string) string {
	return `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`).Replace(path) + `"`
}

// differing lists the regular entries whose files git would not store as the entry's object.
func (x *Index) differing(ctx context.Context, list entries, options ...string) (found entries, err error) {
	if len(list) == 0 {
		return nil, nil
	}
	var names strings.Builder
	for _, e := range list {
		names.WriteString(quoteForGit(e.path) + "\n")
	}
	cmd := x.command(ctx, append([]string{"hash-object", "--stdin-paths"}, options...)...)
	cmd.Stdin = strings.NewReader(names.String())
	out, err := git.Output(cmd)
	objects := strings.Fields(string(out))
	for i, e := range list {
		if i >= len(objects) || objects[i] != e.object {
			found = append(found, e)
		}
	}
	return found, err
}

// AsCheckedOut says whether the staged files are in the working tree as git stores them or would write them.
// Git status is silent about what git add drops: line ends, a clean filter's cuts, and under
// core.filemode = false the executable bit.
func (x *Index) AsCheckedOut(ctx context.Context) bool {
	var files entries
	for _, name := range x.staged {
		e, _ := x.entries.find(name)
		if !e.isRegular() || e.flag == flagSparse {
			continue
		}
		info, err := os.Lstat(fspath.Under(x.user.Top, name))
		if err != nil {
			return false
		}
		sameMode := (info.Mode()&0o100 != 0) == (e.mode == modeExecutable)
		if !sameMode && runtime.GOOS != "windows" {
			return false
		}
		files = append(files, e)
	}
	converted, err := x.differing(ctx, files, "--no-filters")
	return err == nil && (len(converted) == 0 || x.convertBack(ctx, converted))
}

// convertBack says whether a checkout would give these files the bytes that they have.
func (x *Index) convertBack(ctx context.Context, list entries) bool {
	if slices.ContainsFunc(list, func(e entry) bool { return strings.Contains(e.path, "\n") }) {
		return false // git cat-file reads lines
	}
	var request strings.Builder
	have, want := sha256.New(), sha256.New()
	for _, e := range list {
		request.WriteString(e.object + " " + e.path + "\n")
		file, err := os.Open(fspath.Under(x.user.Top, e.path))
		if err != nil {
			return false
		}
		// Git's header would give the size before conversion, so the two streams are compared whole.
		_, err = io.Copy(have, io.MultiReader(strings.NewReader(e.object+"\n"), file, strings.NewReader("\n")))
		file.Close()
		if err != nil {
			return false
		}
	}
	cmd := x.command(ctx, "cat-file", "--filters", "--batch=%(objectname)")
	cmd.Stdin, cmd.Stdout = strings.NewReader(request.String()), want
	return cmd.Run() == nil && bytes.Equal(have.Sum(nil), want.Sum(nil))
}
