package staged

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"turngate/checks"
	"turngate/runner/git"
)

// A setting is one entry of git's config.
type setting struct{ key, value string }

// split gives the parts of a key such as remote.origin.url. The subsection may be empty, or hold dots.
func (s setting) split() (section, subsection, name string) {
	dot := strings.LastIndexByte(s.key, '.')
	section, subsection, _ = strings.Cut(s.key[:max(dot, 0)], ".")
	return section, subsection, s.key[dot+1:]
}

// readSettings takes those of the user's settings that git needs in the copy. It finds the global ones itself.
func (r *repository) readSettings(ctx context.Context) error {
	out, err := git.Run(ctx, r.source.Top, "config", "--list", "--show-scope", "-z")
	for fields := git.Fields(out); len(fields) >= 2; fields = fields[2:] {
		key, value, hasValue := strings.Cut(fields[1], "\n")
		if !hasValue {
			value = "true"
		}
		s := setting{key: key, value: value}
		isLocal := fields[0] == "local" || fields[0] == "worktree"
		if s.converts() || s.describes() || isLocal && !s.leadsBack() {
			r.settings = append(r.settings, s)
		}
	}
	return err
}

// converts says whether a setting changes the bytes that a checkout writes.
func (s setting) converts() bool {
	switch s.key {
	case "core.autocrlf", "core.eol", "core.symlinks", "core.attributesfile":
		return true
	}
	return strings.HasPrefix(s.key, "filter.")
}

// describes says whether git needs a setting to give the same answers in the copy as in the checkout.
// It is taken from any file, as an includeIf may bring it for the checkout's path alone.
func (s setting) describes() bool {
	switch s.key {
	case "core.filemode", "core.ignorecase", "core.precomposeunicode", "core.excludesfile", "core.whitespace",
		"core.longpaths", "core.quotepath", "core.abbrev", "user.name", "user.email":
		return true
	}
	return false
}

// leadsBack says whether a setting is about the repository's storage, or could have git reach the user's files,
// as core.worktree and core.hooksPath would. The others include tools' own, such as a secret scanner's patterns.
func (s setting) leadsBack() bool {
	switch section, _, name := s.split(); section {
	case "core", "extensions", "include", "includeif", "index", "splitindex", "feature", "gc", "maintenance", "hook",
		"fsmonitor", "worktree", "sparse":
		return true
	case "submodule":
		return name != "url" && name != "active"
	}
	return false
}

// asUser gives a setting whose command runs in the user's repository, where its keys and its own settings are.
// So no key is copied. A filter reads and writes only its standard streams.
func (r *repository) asUser(s setting) setting {
	section, _, name := s.split()
	isFilter := section == "filter" && (name == "clean" || name == "smudge" || name == "process")
	isTextConversion := section == "diff" && name == "textconv"
	if s.value == "" || !isFilter && !isTextConversion {
		return s
	}
	prefix := "unset GIT_INDEX_FILE; export GIT_DIR=" + checks.ShellWord(filepath.ToSlash(r.source.GitDir))
	if isFilter {
		// A text conversion stays where it is, as it is given a file of the copy.
		prefix += " GIT_WORK_TREE=" + checks.ShellWord(filepath.ToSlash(r.source.Top)) + `; cd "$GIT_WORK_TREE" || exit`
	}
	if name == "clean" || name == "smudge" {
		prefix = strings.ReplaceAll(prefix, "%", "%%") // git expands %f in these
	}
	return setting{key: s.key, value: prefix + "; " + s.value}
}

// filterPathspecs select the files that a filter may decrypt. Git LFS only fetches, and its files are large.
func (r *repository) filterPathspecs() []string {
	var pathspecs []string
	for _, s := range r.settings {
		if section, driver, _ := s.split(); section == "filter" && driver != "lfs" {
			if strings.Trim(strings.ToLower(driver), "abcdefghijklmnopqrstuvwxyz0123456789-_") != "" {
				return []string{":(exclude,attr:!filter)"} // a pathspec cannot name it, so any filter counts
			}
			pathspecs = append(pathspecs, ":(attr:filter="+driver+")")
		}
	}
	return slices.Compact(pathspecs)
}

func (r *repository) configText() string {
	var text strings.Builder
	text.WriteString("[core]\nrepositoryformatversion = 1\nbare = false\n")
	text.WriteString("fsmonitor =\nsplitIndex = false\nignoreStat = false\nhooksPath = " + os.DevNull + "\n")
	text.WriteString("[gc]\nauto = 0\n[maintenance]\nauto = false\n")
	if r.usesSHA256() {
		text.WriteString("[extensions]\nobjectformat = sha256\n")
	}
	for _, s := range r.settings {
		section, subsection, name := s.split()
		if subsection != "" {
			section += " " + quoteForGit(subsection)
		}
		fmt.Fprintf(&text, "[%s]\n%s = %s\n", section, name, quoteForGit(r.asUser(s).value))
	}
	return text.String()
}
