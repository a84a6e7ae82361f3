package checkout

import (
	"os"
	"path/filepath"
)

func hasDotJJ(top string) bool {
	info, err := os.Lstat(filepath.Join(top, ".jj"))
	return err == nil && info.IsDir()
}

// jjRepository returns the folder that a jj workspace shares with its repository's others, or "".
// It is the .jj/repo of the first workspace. In the others, a file of that name holds its path.
func jjRepository(top string) string {
	repo := filepath.Join(top, ".jj", "repo")
	info, err := os.Lstat(repo)
	switch {
	case err != nil:
		return ""
	case info.IsDir():
		return repo
	}
	return readPath(repo, "", filepath.Dir(repo))
}

// firstWorkspace returns the checkout that holds the repository of a further jj workspace.
// Git can track a .jj, so one that lies in a checkout of another repository is not believed.
func (c Checkout) firstWorkspace() (Checkout, bool) {
	repository := jjRepository(c.Top)
	if repository == "" {
		return Checkout{}, false
	}
	first, ok := At(filepath.Dir(filepath.Dir(repository)))
	if !ok || first.Top == c.Top {
		return Checkout{}, false
	}
	holder, held := innermost(c.Top, withDotGit)
	return first, !held || holder.CommonDir == first.CommonDir
}
