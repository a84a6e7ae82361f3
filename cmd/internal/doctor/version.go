package doctor

import (
	"errors"
	"os/exec"
	"slices"
	"strings"

	"turngate/cmd/internal/clients"
	"turngate/cmd/internal/install"
)

// examineVersion says what does not hold under the client that is installed. One that is not on PATH may
// still be in an editor, so that is no finding.
func (c clientExam) examineVersion() {
	title := c.client.Title
	version, err := c.version()
	if err != nil {
		if !errors.Is(err, exec.ErrNotFound) {
			c.report(Note, "", "cannot tell which release this is; %s --version: %v", c.client.Name(), err)
		}
		return
	}
	if version.Before(c.client.Oldest) {
		c.report(Warning, "update "+title,
			"%s %v is older than %v, the minimum, so the hooks may not load or hold", title, version, c.client.Oldest)
	}
	for _, limit := range c.client.Limits {
		if version.Before(limit.Until) {
			c.report(Warning, "update it to "+limit.Until.String()+" or later", "%s %v %s", title, version, limit.Text)
		}
	}
}

// examineReach reports the folders from which the client would not load the personal entries.
func (c clientExam) examineReach() {
	isPersonal := func(s clients.Settings) bool { return s.Scope == clients.Personal && s.HasHooks() }
	if !slices.ContainsFunc(c.settings, isPersonal) {
		return
	}
	why := c.client.WhyMainIsNotLoaded(c.Root, c.version)
	if why == "" {
		return
	}
	var unguarded []string
	for _, folder := range install.StartingFolders(c.Root) {
		if !c.client.HasHooksIn(folder, clients.Personal) && !c.client.HasHooksIn(folder, clients.Shared) {
			unguarded = append(unguarded, c.show(folder))
		}
	}
	if len(unguarded) > 0 {
		c.report(Fault, c.reinstall(clients.Personal),
			"%s, %s loads no personal hooks from a subfolder or worktree, and these have none of their own: %s",
			why, c.client.Title, strings.Join(unguarded, ", "))
	}
	c.report(Warning, `run "turngate install" there first; "turngate install --user" keeps the guard everywhere`,
		"%s, %s has no hooks when it starts in a new worktree or another subfolder", why, c.client.Title)
}
