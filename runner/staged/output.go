package staged

import (
	"context"
	"io/fs"
	"math"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"turngate/checks/checkout"
	"turngate/checks/ecosystem"
	"turngate/checks/fspath"
	"turngate/runner/tree"
)

// A budget bounds what is copied of the ignored files that are neither dependencies nor settings.
// They do not stay in the copy, so every commit pays for them.
type budget struct {
	files int
	bytes int64
}

// Each commit copies so much of one ignored folder, and so much in all. A check that fails without more gets more.
func budgetPerFolder() budget { return budget{files: 2000, bytes: 64 << 20} }
func budgetPerCommit() budget { return budget{files: 5000, bytes: 128 << 20} }
func budgetOnFailure() budget { return budget{files: 20_000, bytes: 256 << 20} }

// spend takes the size of the items from the budget, if it is enough.
func (b *budget) spend(items []item) bool {
	left := budget{files: b.files - len(items), bytes: b.bytes}
	for _, file := range items {
		left.bytes -= file.stamp.Size
	}
	if left.files < 0 || left.bytes < 0 {
		return false
	}
	*b = left
	return true
}

// listOutput gives an ignored path and what is under it, folders first, named from the top.
// It stops, incomplete, after a number of items.
func listOutput(top, root string, limit int) (items []item, complete bool) {
	complete = true
	_ = filepath.WalkDir(fspath.Under(top, root), func(absolute string, found fs.DirEntry, err error) error {
		if err != nil {
			return nil //nolint:nilerr // what the user cannot read, a check in place could not either
		}
		name, _ := checkout.Within(top, absolute)
		isLitter := name != root && ecosystem.IsLitter(name, found.IsDir())
		switch {
		case found.IsDir() && (isLitter || isWorktreeOf(top, absolute)):
			return filepath.SkipDir
		case isLitter:
			return nil
		case len(items) == limit:
			complete = false
			return filepath.SkipAll
		}
		if info, err := found.Info(); err == nil {
			file := item{name: name, mode: info.Mode()}
			if info.Mode().IsRegular() {
				file.stamp, _ = tree.StampOf(absolute)
			}
			items = append(items, file)
		}
		return nil
	})
	return items, complete
}

// isWorktreeOf says whether a folder is another worktree of the same repository.
func isWorktreeOf(top, dir string) bool {
	other, found := checkout.At(dir)
	return found && other.CommonDir == checkout.Find(top).CommonDir
}

// chooseOutput decides which of the generated files, build output and data the copy gets from the start.
func (c *Copy) chooseOutput(ctx context.Context, roots []string) {
	top := c.index.user.Top
	var listed [][]item
	looseFiles := 0
	for _, root := range roots {
		name, isDir := strings.CutSuffix(root, "/")
		// Data that lies scattered among tracked files shares the budget of one folder.
		isLoose := !isDir && !ecosystem.IsCode(path.Base(name)) && path.Dir(name) != "."
		if isLoose {
			looseFiles++
		}
		var items []item
		complete := false
		switch {
		case ecosystem.IsBuildCache(path.Base(name)): // the copy's own is worth more than the user's
		case isLoose && looseFiles > budgetPerFolder().files:
		default:
			items, complete = listOutput(top, name, budgetPerFolder().files)
		}
		if complete {
			listed = append(listed, items)
		} else {
			c.ignored.deferred = append(c.ignored.deferred, root)
		}
	}

	slices.SortStableFunc(listed, func(a, b []item) int { return len(a) - len(b) })
	total := budgetPerCommit()
	var chosen []item
	for _, items := range listed {
		share := budgetPerFolder()
		for i, file := range items {
			one := items[i : i+1]
			fits := file.mode.IsDir() || share.spend(one) && total.spend(one)
			if fits {
				chosen = append(chosen, file)
			} else {
				c.ignored.deferred = append(c.ignored.deferred, file.name)
			}
		}
	}
	c.ignored.output = c.untainted(ctx, chosen)
	c.findTaintedClients(ctx)
}

// untainted leaves out, and takes note of, the files that may have been built from unstaged work.
func (c *Copy) untainted(ctx context.Context, items []item) []item {
	newest := int64(math.MinInt64)
	for _, file := range items {
		if file.mode.IsRegular() && !ecosystem.MayHoldSecret(file.name) {
			newest = max(newest, lastWritten(file.stamp))
		}
	}
	if newest == math.MinInt64 {
		return items
	}
	unstaged := c.unstagedEdits(ctx, newest)
	var kept []item
	for _, file := range items {
		source, tainted := unstaged.sourceOf(file.name, lastWritten(file.stamp))
		if tainted && file.mode.IsRegular() && !ecosystem.MayHoldSecret(file.name) {
			c.ignored.taint(file.name, source)
		} else {
			kept = append(kept, file)
		}
	}
	return kept
}

// findTaintedClients applies the same rule to the code that Prisma generates among the dependencies.
func (c *Copy) findTaintedClients(ctx context.Context) {
	isSchema := func(name string) bool { return strings.HasSuffix(name, ".prisma") }
	if !slices.ContainsFunc(c.index.unstaged, isSchema) && !slices.ContainsFunc(c.ignored.untracked, isSchema) {
		return
	}
	top := c.index.user.Top
	unstaged := c.unstagedEdits(ctx, math.MaxInt64)
	for _, modules := range c.ignored.installed() {
		for _, pattern := range ecosystem.PrismaClients() {
			clients, _ := fs.Glob(os.DirFS(fspath.Under(top, modules)), pattern) // the patterns are constants
			for _, client := range clients {
				name := path.Join(modules, client)
				stamp, _ := tree.StampOf(fspath.Under(top, name+"/client/schema.prisma"))
				if source, tainted := unstaged.sourceOf(name+"/", lastWritten(stamp)); tainted {
					c.ignored.taint(name+"/", source)
				}
			}
		}
	}
}

// copyOutput copies those of the items that the copy lacks. They get an early time, so that no build tool
// takes them to be newer than the staged sources.
func (c *Copy) copyOutput(ctx context.Context, items []item) error {
	user := c.index.user.Top
	r := &relocation{from: user, to: c.Checkout.Top, copy: c, owner: user}
	made := pathSet{}
	for _, file := range items {
		if err := ctx.Err(); err != nil {
			return err
		}
		dir := path.Dir(file.name)
		if file.mode.IsDir() {
			dir = file.name
		}
		if !made[dir] {
			if err := ensureFolder(c.Checkout.Top, dir); err != nil {
				return err
			}
			made[dir] = true
		}
		var err error
		switch from, to := fspath.Under(user, file.name), fspath.Under(c.Checkout.Top, file.name); {
		case fspath.Lexists(to):
		case file.mode.IsRegular():
			file.stamp.Mtime = longAgo().UnixNano()
			err = copyFile(from, to, file, r.everyMention)
		case file.mode&fs.ModeSymlink != 0:
			err = r.copyLink(from, to)
		default:
			err = os.Symlink(from, to) // a socket or a pipe
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// CopyDeferred brings in the large ignored files and the build folders that failed checks may have missed:
// those that the copy lacks, and that the checks' output or a staged file names. It says whether there were any.
func (c *Copy) CopyDeferred(ctx context.Context, output string) (bool, error) {
	lacking := slices.DeleteFunc(slices.Clone(c.ignored.deferred), c.holds)
	var words []string
	for _, name := range lacking {
		words = append(words, path.Base(name))
	}
	slices.Sort(words)
	mentioned := c.mentioned(ctx, slices.Compact(words))
	remaining, brought := budgetOnFailure(), pathSet{}
	for _, name := range lacking {
		if !mentioned[path.Base(name)] && !strings.Contains(output, path.Base(name)) {
			continue
		}
		if err := c.copyOrLink(ctx, strings.TrimSuffix(name, "/"), &remaining); err != nil {
			return false, c.explain(err)
		}
		if c.holds(name) {
			brought[name] = true
		}
	}
	c.ignored.deferred = slices.DeleteFunc(c.ignored.deferred, func(name string) bool { return brought[name] })
	return len(brought) > 0, nil
}

// copyOrLink copies an ignored path if the budget allows, and otherwise links it if it is plain data.
// Through a link, code would load unstaged code, and a build would write into the user's output.
func (c *Copy) copyOrLink(ctx context.Context, name string, remaining *budget) error {
	limit, isBuildCache := math.MaxInt, ecosystem.IsBuildCache(path.Base(name))
	if isBuildCache {
		limit = remaining.files
	}
	all, complete := listOutput(c.index.user.Top, name, limit)
	if !complete {
		return nil
	}
	items := c.untainted(ctx, all)
	if !slices.ContainsFunc(items, func(file item) bool { return !file.mode.IsDir() }) {
		return nil
	}
	fits := remaining.spend(items)
	if fits {
		c.copiedLate = append(c.copiedLate, name)
		return c.copyOutput(ctx, items)
	}
	mayLeadBack := func(file item) bool {
		isProgram := file.mode.IsRegular() && file.mode&0o100 != 0
		return isProgram || file.mode&fs.ModeSymlink != 0 || ecosystem.IsCode(path.Base(file.name))
	}
	if isBuildCache || len(items) < len(all) || slices.ContainsFunc(items, mayLeadBack) {
		return nil
	}
	if err := ensureFolder(c.Checkout.Top, path.Dir(name)); err != nil {
		return err
	}
	c.copiedLate = append(c.copiedLate, name)
	return os.Symlink(fspath.Under(c.index.user.Top, name), fspath.Under(c.Checkout.Top, name))
}

// holds says whether the copy has something at a path.
func (c *Copy) holds(name string) bool { return fspath.Lexists(fspath.Under(c.Checkout.Top, name)) }
