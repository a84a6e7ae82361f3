package tree

import (
	"cmp"
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"turngate/runner/git"
)

// gitEnvironment covers the variables that say where git's config is, or add to it.
func gitEnvironment() Digest {
	variables := slices.DeleteFunc(os.Environ(), func(variable string) bool {
		name, _, _ := strings.Cut(variable, "=")
		locatesConfig := name == "HOME" || name == "XDG_CONFIG_HOME" || strings.HasPrefix(name, "GIT_CONFIG_")
		return !locatesConfig || git.IsRepositoryVariable(variable)
	})
	slices.Sort(variables)
	return digestOf(variables...)
}

// findSources stamps every file outside the tree on which git's verdicts rest, whether it exists or not.
func (r *repository) findSources(d *disk) error {
	if r.sources != nil {
		return nil
	}
	c := cursor{top: d.top}
	defer c.close()
	// A config file must be stamped before git reads it, so git reads again until it names nothing new.
	for paths := r.usualSources(); ; {
		known := len(r.sources)
		for _, path := range paths {
			source := entry{path: filepath.ToSlash(absolute(r.Top, path))}
			if slices.ContainsFunc(r.sources, func(e entry) bool { return e.path == source.path }) {
				continue
			}
			if err := d.examine(&c, source.path, &source.fact); err != nil {
				return err
			}
			r.sources = append(r.sources, source)
		}
		if len(r.sources) == known {
			return nil
		}
		var err error
		paths, err = r.configuredSources(d.ctx)
		if err != nil {
			return err
		}
	}
}

func (r *repository) usualSources() []string {
	home := os.Getenv("HOME")
	if home == "" {
		home, _ = os.UserHomeDir() // without one, git has no files there either
	}
	config := cmp.Or(os.Getenv("XDG_CONFIG_HOME"), home+"/.config")
	paths := []string{
		r.GitDir + "/index", r.GitDir + "/config.worktree", r.CommonDir + "/config", r.CommonDir + "/info/exclude",
		config + "/git/ignore", config + "/git/config", cmp.Or(os.Getenv("GIT_CONFIG_GLOBAL"), home+"/.gitconfig"),
		cmp.Or(os.Getenv("GIT_CONFIG_SYSTEM"), "/etc/gitconfig"),
	}
	// A git that is not the system's own has its system config under its prefix.
	if program, err := exec.LookPath("git"); err == nil {
		paths = append(paths, filepath.Join(program, "../../etc/gitconfig"))
	}
	return paths
}

// configuredSources lists the config files that git read, and the files that they point to.
func (r *repository) configuredSources(ctx context.Context) ([]string, error) {
	out, err := git.Output(r.command(ctx, "config", "-z", "--list", "--show-origin"))
	if err != nil {
		return nil, err
	}
	var paths []string
	for fields := strings.Split(string(out), "\x00"); len(fields) >= 2; fields = fields[2:] {
		origin, inFile := strings.CutPrefix(fields[0], "file:")
		key, value, _ := strings.Cut(fields[1], "\n")
		if inFile {
			paths = append(paths, origin)
		}
		if strings.HasPrefix(key, "includeif.onbranch:") {
			paths = append(paths, r.GitDir+"/HEAD", r.GitDir+"/reftable/tables.list")
		}
		includes := key == "include.path" || strings.HasPrefix(key, "includeif.") && strings.HasSuffix(key, ".path")
		if value == "" || !includes && key != "core.excludesfile" {
			continue
		}
		value, err = r.expand(ctx, value)
		if err != nil {
			return nil, err
		}
		if includes && inFile && !filepath.IsAbs(value) {
			value = origin[:strings.LastIndexByte(origin, '/')+1] + value
		}
		paths = append(paths, value)
	}
	return paths, nil
}

// expand leaves "~user/" and "%(prefix)/" to git.
func (r *repository) expand(ctx context.Context, path string) (string, error) {
	if home := os.Getenv("HOME"); home != "" && strings.HasPrefix(path, "~/") {
		return home + path[1:], nil
	}
	if path[0] != '~' && path[0] != '%' {
		return path, nil
	}
	out, err := git.Output(r.command(ctx, "config", "-z", "--type=path", "--default="+path, "--get", "turngate.unset"))
	return strings.TrimSuffix(string(out), "\x00"), err
}
