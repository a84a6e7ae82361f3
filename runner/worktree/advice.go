package worktree

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"strings"

	"turngate/checks"
	"turngate/checks/checkout"
)

// An Outlook is what will stand in the way of a checkout's checks. Its zero value has nothing to say.
type Outlook struct {
	Setup     checks.Command // runs before the next check; empty if none is due
	Obstacles []string       // what keeps checks from passing, each with what to install
	Corrected []string       // routes that are corrected for checks, and not for other commands
}

// Foresee examines a checkout before any check runs. It starts no process and writes nothing,
// so it misses the routes that only a search of the sources shows.
func Foresee(c checkout.Checkout, config checks.Config) Outlook {
	var outlook Outlook
	p := PlaceOf(c, c)
	if len(p.others) == 0 && !c.Linked() {
		return outlook
	}
	if setup := SetupOf(c, config); setup.Due() {
		if refusal := setup.Refusal(); refusal != "" {
			return Outlook{Obstacles: []string{refusal}}
		}
		outlook.Setup = config.Worktree.Setup
	}
	for _, check := range config.Checks {
		env := slices.Concat(os.Environ(), check.Env)
		read := p.read(check, slices.Concat(env, p.moveFromOtherCheckouts(env)))
		installs := read.installs()
		if obstacle := read.obstacle(installs); obstacle != "" {
			outlook.Obstacles = appendNew(outlook.Obstacles, obstacle)
			continue
		}
		for _, install := range installs {
			outlook.Corrected = appendNew(outlook.Corrected, fmt.Sprintf(
				"Python imports this project from another checkout, %s; the checks are corrected for that, "+
					"but other commands need PYTHONPATH=%s", install.Root.Top, p.own(install.Root.Rel)))
		}
	}
	return outlook
}

func (c command) obstacle(installs []Install) string {
	packages := c.foreignPackages()
	if i := slices.IndexFunc(packages, c.standsIn); i >= 0 {
		return c.describePackage(packages[i])
	}
	fixed := slices.IndexFunc(installs, func(install Install) bool { return install.Fixed })
	if fixed >= 0 && c.loads&python != 0 {
		return c.describeFixed(installs[fixed])
	}
	if !c.user.Linked() {
		return ""
	}
	return cmp.Or(c.foreignManifest(), c.missing())
}

// Advice is the Outlook in words for an agent whose session starts, or "" if there is nothing to say.
func Advice(c checkout.Checkout, config checks.Config) string {
	outlook := Foresee(c, config)
	var sentences []string
	for _, obstacle := range outlook.Obstacles {
		sentences = append(sentences, "Before the checks can pass: "+obstacle+".")
	}
	if outlook.Setup != "" {
		lead := "This worktree is not set up yet."
		if len(outlook.Obstacles) > 0 {
			problem, _, _ := strings.Cut(outlook.Obstacles[0], "; ")
			lead = "This worktree is not set up yet: " + problem + "."
		}
		return fmt.Sprintf("%s Its setup, `%s`, will run before the first check; `turngate run` does that now.",
			lead, outlook.Setup)
	}
	for _, route := range outlook.Corrected {
		sentences = append(sentences, route+".")
	}
	return strings.Join(sentences, " ")
}
