package doctor

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"turngate/cmd/internal/clients"
	"turngate/cmd/internal/install"
)

// examineSandbox says whether the client's sandbox is on, and denies what checks.toml protects.
func (c clientExam) examineSandbox() {
	const fix = "turngate install --sandbox"
	enabled, file := clients.Setting(c.settings, clients.SandboxEnabled)
	receipt := install.SandboxReceipt(c.Root, c.client)
	if !enabled.Bool() && receipt != nil {
		c.report(Warning, fix, "the sandbox that install turned on is off again, so a script can write protected files")
		return
	}
	c.reportSandbox(enabled.Bool(), quote(fix))
	if !enabled.Bool() {
		return
	}
	if obstacle := install.SandboxObstacle(); obstacle != "" {
		c.report(Warning, obstacle, "the sandbox that %s asks for cannot start", c.show(file))
	}
	wanted, denied := install.DenyWrite(c.Root.Top, c.config.Guard), c.deniedWrites()
	missing := slices.DeleteFunc(slices.Clone(wanted), func(entry string) bool { return c.isUnder(denied, entry) })
	var stale []string
	if receipt != nil {
		stale = slices.DeleteFunc(slices.Clone(receipt.Added), func(entry string) bool {
			return slices.Contains(wanted, entry) || !slices.Contains(denied, entry)
		})
	}
	const drifted = "the sandbox and checks.toml have drifted apart: "
	if len(missing) > 0 {
		c.report(Warning, fix, drifted+"denyWrite lacks %s", install.FirstFew(missing))
	}
	if len(stale) > 0 {
		c.report(Warning, fix, drifted+"denyWrite still has %s", install.FirstFew(stale))
	}
	if len(missing)+len(stale) == 0 && len(wanted) > 0 {
		c.report(OK, "", "the sandbox denies writes to every protected file")
	}
}

// deniedWrites joins the lists of every file, as the client does. A relative path in the user's own file does not
// start at the project.
func (c clientExam) deniedWrites() []string {
	var denied []string
	for _, s := range c.settings {
		for _, entry := range s.JSON.Get(clients.SandboxDenyWrite).Array() {
			if s.Scope != clients.User || strings.HasPrefix(entry.Str, "~/") || filepath.IsAbs(entry.Str) {
				denied = append(denied, entry.Str)
			}
		}
	}
	return denied
}

// isUnder says whether one of the sandbox's entries names a path, or a folder above it.
func (c clientExam) isUnder(entries []string, name string) bool {
	absolute := func(entry string) string {
		entry = strings.TrimSuffix(entry, "/**")
		if !strings.HasPrefix(entry, "~/") && !filepath.IsAbs(entry) {
			entry = filepath.ToSlash(c.Root.Top) + "/" + entry
		}
		return path.Clean(entry) + "/"
	}
	return slices.ContainsFunc(entries, func(entry string) bool {
		return entry != "" && strings.HasPrefix(absolute(name), absolute(entry))
	})
}

func (c clientExam) reportSandbox(on bool, setting string) {
	if on {
		c.report(Note, "", "the sandbox is on")
	} else {
		c.report(Note, "",
			"the sandbox is off, so a script can write where the guard cannot see; %s turns it on", setting)
	}
}
