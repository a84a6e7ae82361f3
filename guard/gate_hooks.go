package guard

import (
	"strings"

	"turngate/guard/paths"
	"turngate/guard/shell"
)

// movedHooks lists the places of turngate's hooks under core.hooksPath. Husky sets that to .husky/_,
// from where it runs the project's hook one folder up. It also lists the files that the repository's config
// includes, since each could move the hooks.
//
// thorough adds the worktree's own config and the user's, which only a write to such a hook is worth reading.
func (j *judge) movedHooks(thorough bool) []string {
	if !j.Root.InGit() {
		return nil
	}
	files := []string{j.Root.CommonDir + "/config"}
	if thorough {
		files = append(files, j.Root.GitDir+"/config.worktree")
	}
	env := shell.Env{Dir: j.top, Disk: j.realDisk(), Getenv: j.Getenv}
	config := shell.ReadGitConfig(env, thorough, files...)
	dir := config.Get("core.hookspath")
	if dir == "" {
		return config.Included
	}
	if rest, ok := strings.CutPrefix(dir, "~/"); ok {
		dir = paths.Join(j.Getenv("HOME"), rest)
	}
	dir = j.style.Abs(j.top, dir)
	project := strings.TrimSuffix(dir, "/_")
	hooks := []string{dir + "/pre-commit", project + "/pre-commit"}
	if thorough && j.checksPushes() {
		hooks = append(hooks, dir+"/pre-push", project+"/pre-push")
	}
	return append(config.Included, hooks...)
}
