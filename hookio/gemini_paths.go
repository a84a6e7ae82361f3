package hookio

import (
	"encoding/hex"
	"os"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"turngate/checks/fspath"
)

// geminiTargets returns the file that write_file or replace will open: Gemini rewrites the path after the hook.
func (e *Event) geminiTargets(path string) []string {
	path = strings.ReplaceAll(path, "\x00", "")
	if !isPath(path) {
		return nil
	}
	relative := !filepath.IsAbs(path)
	path = withoutMention(e.Root, path)
	targets := []string{joinUnlessAbs(e.Root, path)}
	if e.Tool.Name == "replace" && relative && !fspath.Exists(targets[0]) {
		if found := filesEndingIn(path, append([]string{e.Root}, e.AddedDirs()...)); len(found) > 0 {
			targets = found
		}
	}
	for i, target := range targets {
		targets[i] = filepath.Clean(percentDecoded(target))
	}
	return targets
}

// withoutMention drops the "@" with which a prompt mentions a file, unless something on disk has it in its name.
func withoutMention(root, path string) string {
	rest, mentioned := strings.CutPrefix(path, "@")
	stripped := strings.TrimLeft(rest, `/\`)
	if !mentioned || stripped == "" || fspath.Exists(filepath.Join(root, path)) {
		return path
	}
	if end := strings.IndexAny(rest, `/\`); end > 0 && fspath.Exists(filepath.Join(root, "@"+rest[:end])) {
		return path
	}
	return stripped
}

// percentDecoded leaves the whole path alone if any escape in it is malformed, as decodeURIComponent does.
func percentDecoded(path string) string {
	parts := strings.Split(path, "%")
	decoded := []byte(parts[0])
	for _, part := range parts[1:] {
		b, err := hex.DecodeString(part[:min(2, len(part))])
		if err != nil || len(b) == 0 {
			return path
		}
		decoded = append(append(decoded, b...), part[2:]...)
	}
	if !utf8.Valid(decoded) {
		return path
	}
	return string(decoded)
}

// filesEndingIn repeats the search that replace makes for a relative path that doesn't exist.
// Gemini looks breadth first into 50 folders that are not ignored. Ignore rules are not read here,
// so this looks further and leaves out only the folders that are always ignored.
func filesEndingIn(suffix string, roots []string) (found []string) {
	const foldersPerRoot = 1000
	name, suffix := filepath.Base(suffix), strings.ReplaceAll(suffix, `\`, "/")
	for _, root := range roots {
		queue := []string{root}
		for i := 0; i < len(queue) && i < foldersPerRoot; i++ {
			// Once a file is found, its copies in nested checkouts are ignored ones or make the call fail.
			if i > 0 && len(found) > 0 && fspath.Exists(filepath.Join(queue[i], ".git")) {
				continue
			}
			entries, _ := os.ReadDir(queue[i]) // Gemini skips an unreadable folder too
			for _, entry := range entries {
				switch {
				case entry.IsDir() && entry.Name() != ".git" && entry.Name() != "node_modules":
					queue = append(queue, filepath.Join(queue[i], entry.Name()))
				case entry.Name() == name && entry.Type().IsRegular():
					path := filepath.Join(queue[i], name)
					if strings.HasSuffix(filepath.ToSlash(path), suffix) {
						found = append(found, path)
					}
				}
			}
		}
	}
	return found
}
