package staged

import (
	"context"
	"errors"
	"os"
	"path/filepath"

	"turngate/checks/fspath"
	"turngate/runner/state"
)

// CopyDependencies brings the user's installed packages and generated files into the copy.
// It can wait until a check really runs.
func (c *Copy) CopyDependencies(ctx context.Context) error {
	c.used = true
	if err := c.copyInstalled(ctx, c.ignored.dependencies, "dependencies"); err != nil {
		return c.explain(err)
	}
	if err := c.copyOutput(ctx, c.ignored.output); err != nil {
		return c.explain(err)
	}
	return nil
}

// copyInputs brings the ignored files that must be there before the copy is scanned.
func (c *Copy) copyInputs(ctx context.Context) error {
	if err := c.copyInstalled(ctx, c.ignored.installedInputs, "inputs"); err != nil {
		return err
	}
	return newMirror(nil).copyAll(ctx, c, c.ignored.inputs)
}

// copyInstalled updates folders that stay between runs, and keeps what it learns in a file of the given name.
func (c *Copy) copyInstalled(ctx context.Context, names []string, matchesName string) error {
	if len(names) == 0 {
		return nil
	}
	file := filepath.Join(c.home, matchesName)
	saved, _ := os.ReadFile(file) // without it, everything is copied again
	m := newMirror(saved)
	m.skipped = map[string]bool{}
	for _, name := range c.ignored.tainted {
		m.skipped[fspath.Under(c.index.user.Top, name)] = true
	}
	err := m.copyAll(ctx, c, names)
	c.secrets = append(c.secrets, m.secrets...)
	_ = os.Remove(file) // ext4 waits for the disk when a file is replaced
	return errors.Join(err, state.WriteFile(file, m.matches, 0o600))
}
