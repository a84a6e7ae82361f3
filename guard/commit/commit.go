// Package commit reads the names of the files in a checkout's HEAD, without starting git.
// gitformat-pack(5) and gitrepository-layout(5) describe the files that it reads.
package commit

import (
	"encoding/hex"
	"errors"
	"path/filepath"
	"strings"

	"turngate/checks/checkout"
)

// errUnreadable is for whatever is damaged, missing or in a format that is not known.
var errUnreadable = errors.New("git's files cannot be read")

// An ID names an object. It is the hash's own bytes, and not their spelling.
type ID string

// A Commit is read as far as the questions put to it need. If it cannot be, each of them gets an error.
type Commit struct {
	store store
	tree  ID // empty before the first commit
	err   error
	trees map[ID]string // those read so far
}

// Head returns the commit that a checkout is on.
func Head(c checkout.Checkout) *Commit {
	head := &Commit{store: store{dir: filepath.Join(c.CommonDir, "objects")}, trees: map[ID]string{}}
	id, err := resolveHead(c)
	if err != nil || id == "" {
		head.err = err
		return head
	}
	text, err := head.store.read(id)
	line, _, _ := strings.Cut(string(text), "\n")
	head.tree, head.err = parseID(strings.TrimPrefix(line, "tree "))
	head.err = errors.Join(err, head.err)
	return head
}

// Tree returns the id of the top folder, which is empty before the first commit.
func (c *Commit) Tree() (ID, error) { return c.tree, c.err }

// Has says whether the commit has a file or a folder at a slash path. same compares one of its names with one of
// the commit's.
func (c *Commit) Has(path string, same func(wanted, name string) bool) (bool, error) {
	if c.err != nil || c.tree == "" {
		return false, c.err
	}
	return c.hasUnder(c.tree, path, same)
}

func (c *Commit) hasUnder(tree ID, path string, same func(wanted, name string) bool) (bool, error) {
	if path == "" {
		return true, nil
	}
	entries, err := c.readTree(tree)
	if err != nil {
		return false, err
	}
	wanted, rest, _ := strings.Cut(path, "/")
	// Each entry is a mode, a space, a name, a zero byte and an id.
	for entries != "" {
		label, after, _ := strings.Cut(entries, "\x00")
		if len(after) < len(tree) {
			return false, errUnreadable
		}
		mode, name, _ := strings.Cut(label, " ")
		entries = after[len(tree):]
		isFolder := mode == "40000"
		if !same(wanted, name) || rest != "" && !isFolder {
			continue
		}
		if found, err := c.hasUnder(ID(after[:len(tree)]), rest, same); found || err != nil {
			return found, err
		}
	}
	return false, nil
}

func (c *Commit) readTree(id ID) (string, error) {
	if entries, known := c.trees[id]; known {
		return entries, nil
	}
	data, err := c.store.read(id)
	if err == nil {
		c.trees[id] = string(data)
	}
	return c.trees[id], err
}

// resolveHead follows HEAD to a commit. It returns no id for a branch that has no commit yet.
func resolveHead(c checkout.Checkout) (ID, error) {
	const mostLinks, longestRef = 5, 4096
	text, _ := checkout.ReadSmall(filepath.Join(c.GitDir, "HEAD"), longestRef)
	for range mostLinks {
		ref, isLink := strings.CutPrefix(strings.TrimSpace(text), "ref: ")
		if !isLink {
			return parseID(ref)
		}
		if ref == "refs/heads/.invalid" || !filepath.IsLocal(ref) { // the first says that the refs are in a reftable
			break
		}
		var err error
		text, err = checkout.ReadSmall(filepath.Join(c.CommonDir, ref), longestRef)
		if err != nil {
			return packedRef(c, ref)
		}
	}
	return "", errUnreadable
}

func packedRef(c checkout.Checkout, ref string) (ID, error) {
	refs, _ := checkout.ReadSmall(filepath.Join(c.CommonDir, "packed-refs"), maxObject)
	end := strings.Index(refs, " "+ref+"\n")
	switch {
	case end >= 0:
		return parseID(refs[strings.LastIndexByte(refs[:end], '\n')+1 : end])
	case len(refs) > maxObject:
		return "", errUnreadable
	}
	return "", nil
}

// parseID reads a SHA-1 or a SHA-256.
func parseID(text string) (ID, error) {
	id, err := hex.DecodeString(text)
	if err != nil || len(id) != 20 && len(id) != 32 {
		return "", errUnreadable
	}
	return ID(id), nil
}
