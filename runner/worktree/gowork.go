package worktree

import (
	"crypto/sha256"
	"fmt"
	"path/filepath"
	"strconv"
	"strings"

	"turngate/checks/fspath"
	"turngate/runner/state"
)

// goRoutes replaces a go.work that uses another checkout's modules with one that uses this place's.
func (c command) goRoutes() Corrections {
	if c.loads&golang == 0 {
		return Corrections{}
	}
	file := c.getenv("GOWORK")
	if file == "" || file == "auto" {
		file = nearest(c.own(c.check.Dir), "go.work")
	}
	if !filepath.IsAbs(file) {
		return Corrections{}
	}
	text, changed := c.moveWorkspace(readText(file), filepath.Dir(file))
	if !changed {
		return Corrections{}
	}
	name := fmt.Sprintf("%.8x", sha256.Sum256([]byte(file)))
	own := filepath.Join(c.here.StateDir(), "go-work", name, "go.work")
	if sums := readText(file + ".sum"); sums != "" {
		_ = state.WriteFile(own+".sum", []byte(sums), 0o600) // Go fetches the sums that it lacks
	}
	if err := state.WriteFile(own, []byte(text), 0o600); err != nil {
		return Corrections{Blocked: fmt.Sprintf("%s uses another checkout's modules; write one with `go work init` %s",
			file, c.inFolder(c.here.Top))}
	}
	return Corrections{Env: []string{"GOWORK=" + own}}
}

// moveWorkspace rewrites the go.work of a folder so that it can lie anywhere, and names no other checkout.
func (p Place) moveWorkspace(text, dir string) (moved string, changed bool) {
	var lines []string
	used := map[string]bool{}
	inUse := false
	for line := range strings.Lines(text) {
		line, _, _ = strings.Cut(line, "//")
		line = strings.TrimSpace(line)
		inUse = inUse && line != ")"
		lead, written := splitWorkspaceLine(line, inUse)
		inUse = inUse || strings.Join(strings.Fields(line), "") == "use("
		if written == "" {
			lines = append(lines, line)
			continue
		}
		module := fspath.From(dir, written)
		if found, away := p.leadsAway(p.outsideCopy(module)); away {
			module = p.own(found.Rel)
			changed = changed || !p.isCopy() || found.Top != p.user.Top
		}
		isUse := !strings.Contains(lead, "=>")
		if isUse && (used[module] || !fspath.Exists(filepath.Join(module, "go.mod"))) {
			continue
		}
		used[module] = used[module] || isUse
		lines = append(lines, lead+strconv.Quote(module))
	}
	return strings.Join(lines, "\n") + "\n", changed
}

// outsideCopy gives the real folder for one that merely leads down to the copy. The copy lies at the end of
// its checkout's whole path, and the folders on the way hold links to what the real ones do.
func (p Place) outsideCopy(dir string) string {
	actual, mirrored := fspath.Upwards(p.user.Top), fspath.Upwards(p.here.Top)
	for i := 1; i < min(len(actual), len(mirrored)); i++ {
		if mirrored[i] == dir {
			return actual[i]
		}
	}
	return dir
}

// splitWorkspaceLine separates the folder that a line of a go.work names, if any, from what precedes it.
func splitWorkspaceLine(line string, inUse bool) (lead, folder string) {
	replaced, replacement, replaces := strings.Cut(line, "=>")
	switch fields := strings.Fields(line); {
	case replaces:
		lead, folder = replaced+"=> ", replacement
	case inUse:
		folder = line
	case len(fields) > 1 && fields[0] == "use" && fields[1][0] != '(':
		lead, folder = "use ", strings.TrimPrefix(line, "use")
	}
	folder = strings.TrimSpace(folder)
	if unquoted, err := strconv.Unquote(folder); err == nil {
		folder = unquoted
	}
	if isModulePath := replaces && !strings.HasPrefix(folder, ".") && !filepath.IsAbs(folder); isModulePath {
		return "", ""
	}
	return lead, folder
}
