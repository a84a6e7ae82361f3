package weakening

import (
	"bytes"
	"context"
	"crypto/sha256"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"turngate/checks"
	"turngate/checks/checkout"
	"turngate/runner/git"
	"turngate/runner/state"
	"turngate/runner/tree"
)

// largestFile is far above what people write by hand.
const largestFile = 1 << 20

// A comparison reads the files of two snapshots: the earlier from outlines and git, the later from the disk.
type comparison struct {
	checkout  checkout.Checkout
	then, now *tree.Snapshot
	read      map[string]change
}

func newComparison(c checkout.Checkout, then, now *tree.Snapshot) comparison {
	return comparison{checkout: c, then: then, now: now, read: map[string]change{}}
}

// changes outlines both sides of some files. It starts git at most once.
func (c comparison) changes(ctx context.Context, files []string) []change {
	unread := filter(files, func(file string) bool { return c.read[file].path == "" })
	earlier := c.earlier(ctx, filter(unread, hasOutline))
	for _, file := range unread {
		sum, exists := c.now.Sum(file)
		before, known := earlier[file]
		next := change{path: file, before: before, deleted: !exists}
		if known && exists {
			var content string
			content, known = readFile(c.checkout, file, sum)
			next.after = outlineOf(file, content)
		}
		if !known && hasOutline(file) {
			next = change{path: file, unknown: true}
		}
		c.read[file] = next
	}
	changes := make([]change, len(files))
	for i, file := range files {
		changes[i] = c.read[file]
	}
	return changes
}

// earlier leaves out the files whose earlier content is lost.
func (c comparison) earlier(ctx context.Context, files []string) map[string]outline {
	outlines := map[string]outline{}
	var committed []string
	for _, file := range files {
		sum, existed := c.then.Sum(file)
		if !existed {
			outlines[file] = outline{}
			continue
		}
		stored, ok := state.Load[outline](outlinePath(c.checkout, file, sum))
		if ok {
			outlines[file] = stored
		} else if !strings.Contains(file, "\n") {
			committed = append(committed, file)
		}
	}
	for file, content := range c.fromGit(ctx, committed) {
		// Git may have given the file other line ends than it stores.
		sum, _ := c.then.Sum(file)
		withCRLF := bytes.ReplaceAll(content, []byte("\n"), []byte("\r\n"))
		if sha256.Sum256(content) == sum || sha256.Sum256(withCRLF) == sum {
			outlines[file] = outlineOf(file, string(content))
		}
	}
	return outlines
}

// fromGit reads files as they are in the commit of the earlier snapshot's moment.
func (c comparison) fromGit(ctx context.Context, files []string) map[string][]byte {
	if len(files) == 0 {
		return nil
	}
	then, _ := state.Load[moment](momentPath(c.checkout, c.then.ID().String()))
	if then.Commit == "" {
		return nil
	}
	cmd := git.Command(ctx, c.checkout.Top, "cat-file", "--batch=%(objectsize)")
	cmd.Env = append(cmd.Env, "GIT_NO_LAZY_FETCH=1") // a partial clone must not wait for the network
	cmd.Stdin = strings.NewReader(then.Commit + ":" + strings.Join(files, "\n"+then.Commit+":") + "\n")
	out, _ := git.Output(cmd)
	contents := map[string][]byte{}
	for _, file := range files {
		var header []byte
		header, out, _ = bytes.Cut(out, []byte("\n"))
		size, err := strconv.Atoi(string(header))
		if err != nil || size >= len(out) {
			continue // missing
		}
		if size <= largestFile {
			contents[file] = out[:size]
		}
		out = out[size+1:]
	}
	return contents
}

// readFile is false unless a file is small, and still has the content that a snapshot saw.
func readFile(c checkout.Checkout, file string, sum tree.Digest) (string, bool) {
	name := filepath.Join(c.Top, file)
	info, err := os.Lstat(name)
	if err != nil || !info.Mode().IsRegular() || info.Size() > largestFile {
		return "", false
	}
	content, err := os.ReadFile(name)
	return string(content), err == nil && sha256.Sum256(content) == sum
}

// reach follows checks through the scripts of the later snapshot.
func (c comparison) reach(list ...checks.Check) reach {
	parsed := map[string]map[string]recipe{}
	r := reach{recipes: func(file string) map[string]recipe {
		sum, exists := c.now.Sum(file)
		if exists && parsed[file] == nil {
			content, ok := readFile(c.checkout, file, sum)
			if ok {
				parsed[file] = recipesOf(file, normalize(content))
			}
		}
		return parsed[file]
	}}
	for _, check := range list {
		r.follow(commandsOf(string(check.Run)), check.Dir)
	}
	return r
}
