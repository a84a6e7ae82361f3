package paths

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

const (
	maxLinks    = 40 // Linux gives up here too
	maxTextSize = 4 << 20
)

// A Kind is what a path names.
type Kind uint8

// The zero Kind is a path that names nothing.
const (
	Missing Kind = iota
	File
	Dir
	Link
)

// A Disk is the file system as it would be after the changes noted so far. It reads the real one
// on demand, at most once a path, and never changes it.
type Disk struct {
	Style
	volumes Node // its children are the tops of the volumes
}

// A Node is a file, a folder, a symlink or the absence of one.
type Node struct {
	Kind   Kind
	Target string        // of a Link
	Text   func() string // what a noted File would hold; nil if that is not known

	name     string
	real     string // where it is on the real disk; empty for one that is only noted
	children map[string]*Node
	listed   bool // children has all that the real folder holds
}

// Trust notes that a path is a folder with no symlink in it, which saves a system call for each of its names.
func (d *Disk) Trust(dir string) {
	volume := d.volume(dir)
	node := d.top(volume)
	for name := range strings.FieldsFuncSeq(dir[len(volume):], func(r rune) bool { return r == '/' }) {
		if node.children[name] == nil {
			node.addChild(name, &Node{Kind: Dir, real: Join(node.real, name)})
		}
		node = node.children[name]
	}
}

// Resolve returns where an absolute path lands, and what is there. It follows a symlink in the last
// name only if told to, or if a slash comes after it. The path need not exist.
func (d *Disk) Resolve(path string, follow bool) (string, *Node) {
	volume := d.volume(path)
	trail := append(make([]*Node, 0, 16), d.top(volume)) // the nodes from the top down to where the path has led
	rest := path[len(volume):]
	for links := 0; rest != ""; {
		name, after, more := strings.Cut(rest, "/")
		rest = after
		switch name {
		case "", ".":
			continue
		case "..":
			trail = trail[:max(len(trail)-1, 1)]
			continue
		}
		node := d.Child(trail[len(trail)-1], name)
		followsLink := node.Kind == Link && (more || follow)
		if !followsLink || links == maxLinks {
			trail = append(trail, node)
			continue
		}
		links++
		target := d.Slash(node.Target)
		if d.IsAbs(target) {
			volume = d.volume(target)
			trail = append(trail[:0], d.top(volume))
			target = target[len(volume):]
		}
		rest = target
		if more {
			rest += "/" + after
		}
	}
	return spell(volume, trail), trail[len(trail)-1]
}

// spell gives the path along a trail of nodes, of which the first is the top of the volume.
func spell(volume string, trail []*Node) string {
	resolved := append(make([]byte, 0, 256), volume...)
	for _, node := range trail[1:] {
		resolved = append(append(resolved, '/'), node.name...)
	}
	if len(trail) == 1 {
		resolved = append(resolved, '/')
	}
	return string(resolved)
}

// Real is Resolve for a path in the system's own spelling.
func (d *Disk) Real(path string) string {
	if path == "" {
		return ""
	}
	resolved, _ := d.Resolve(d.Slash(path), true)
	return resolved
}

// Child returns what a folder holds under a name.
func (d *Disk) Child(dir *Node, name string) *Node {
	if known := dir.children[name]; known != nil {
		return known
	}
	if dir.Kind != Dir {
		return &Node{name: name}
	}
	node := dir.addChild(name, &Node{})
	if dir.real == "" {
		return node
	}
	if info, err := os.Lstat(Join(dir.real, name)); err == nil {
		node.setReal(Join(dir.real, name), info.Mode())
	}
	if d.Windows && node.Kind != Link && strings.Contains(name, "~") {
		// A short name such as PROGRA~1 is another way to the long one.
		if long, err := filepath.EvalSymlinks(node.real); err == nil && !d.Same(filepath.Base(long), name) {
			node.Kind, node.Target = Link, filepath.Base(long)
		}
	}
	return node
}

// Put notes that a resolved path would hold node, making the folders above it.
func (d *Disk) Put(path string, node *Node) {
	if d.Parent(path) == path {
		return
	}
	volume := d.volume(path)
	dir := d.top(volume)
	names := strings.Split(path[len(volume)+1:], "/")
	for _, name := range names[:len(names)-1] {
		parent := dir
		dir = d.Child(parent, name)
		if dir.Kind == Missing {
			dir = parent.addChild(name, &Node{Kind: Dir})
		}
	}
	dir.addChild(names[len(names)-1], node)
}

// top returns the folder at the top of a volume.
func (d *Disk) top(volume string) *Node {
	if known := d.volumes.children[volume]; known != nil {
		return known
	}
	return d.volumes.addChild(volume, &Node{Kind: Dir, real: volume + "/"})
}

// Name is the node's name in its folder.
func (n *Node) Name() string { return n.name }

// List returns what a folder holds, sorted by name.
func (n *Node) List() []*Node {
	if n.Kind == Dir && n.real != "" && !n.listed {
		n.listed = true
		entries, _ := os.ReadDir(n.real) // what cannot be listed, a command cannot find either
		for _, entry := range entries {
			if n.children[entry.Name()] == nil {
				n.addChild(entry.Name(), &Node{}).setReal(Join(n.real, entry.Name()), entry.Type())
			}
		}
	}
	list := make([]*Node, 0, len(n.children))
	for _, child := range n.children {
		if child.Kind != Missing {
			list = append(list, child)
		}
	}
	slices.SortFunc(list, func(a, b *Node) int { return strings.Compare(a.name, b.name) })
	return list
}

// Copy returns a node that holds the same, and whose later changes are its own.
// It adds the number of nodes made to count.
func (n *Node) Copy(count *int) *Node {
	*count++
	twin := *n
	twin.children = nil
	for name, child := range n.children {
		twin.addChild(name, child.Copy(count))
	}
	return &twin
}

// Info describes the node as it is on the real disk. It is nil for one that is not there.
func (n *Node) Info() fs.FileInfo {
	info, err := os.Lstat(n.real)
	if err != nil {
		return nil
	}
	return info
}

// Read returns a file's content. It gives up on large files, and on pipes and devices, which could hang it.
func (n *Node) Read() (text string, ok bool) {
	if n.Text != nil {
		return n.Text(), true
	}
	info := n.Info()
	if info == nil || !info.Mode().IsRegular() || info.Size() > maxTextSize {
		return "", false
	}
	data, err := os.ReadFile(n.real)
	return string(data), err == nil
}

// addChild puts a node in a folder under a name, and returns it.
func (n *Node) addChild(name string, child *Node) *Node {
	if n.children == nil {
		n.children = map[string]*Node{}
	}
	child.name = name
	n.children[name] = child
	return child
}

// setReal fills a node in from the file at a path on the real disk.
func (n *Node) setReal(path string, mode fs.FileMode) {
	n.real, n.Kind = path, File
	// A Windows junction is irregular.
	if mode&(fs.ModeSymlink|fs.ModeIrregular) != 0 {
		if target, err := os.Readlink(path); err == nil {
			n.Kind, n.Target = Link, target
			return
		}
	}
	if mode.IsDir() {
		n.Kind = Dir
	}
}
