//go:build bench && linux

package bench

import (
	"fmt"
	"strings"
)

// A check's command needs no shell, so that every runner may start it in its fastest way.
type check struct{ name, run string }

// noOps do nothing, but fail once a file named broken exists.
func noOps(count int) []check {
	checks := make([]check, count)
	for i := range checks {
		checks[i] = check{fmt.Sprint("c", i+1), "test ! -e broken"}
	}
	return checks
}

// configure gives the checks to every runner, to run in parallel.
func (p *project) configure(checks []check) {
	var toml, jobs, hooks strings.Builder
	var scripts, tasks []string
	for _, c := range checks {
		fmt.Fprintf(&toml, "[check.%s]\nrun = %q\n\n", c.name, c.run)
		fmt.Fprintf(&jobs, "    - {name: %s, run: %q}\n", c.name, c.run)
		fmt.Fprintf(&hooks, "      - {id: %s, name: %[1]s, entry: %q, language: system, pass_filenames: false, always_run: true, priority: 0}\n", c.name, c.run)
		scripts, tasks = append(scripts, fmt.Sprintf("%q: %q", c.name, c.run)), append(tasks, fmt.Sprintf("%q: {}", c.name))
	}
	p.write("checks.toml", toml.String()+"[guard]\nprotect = [\"config/release.json\", \"migrations/**\", \".env\", \"*.secret\"]\n")
	p.write("lefthook.yml", fmt.Sprintf("verify:\n  parallel: true\n  jobs:\n%spre-commit:\n  parallel: true\n  jobs:\n%[1]s", &jobs))
	p.write(".pre-commit-config.yaml", "repos:\n  - repo: local\n    hooks:\n"+hooks.String())
	p.write("package.json", `{"name": "app", "packageManager": "npm@10.0.0", "scripts": {`+strings.Join(scripts, ", ")+"}}\n")
	p.write("package-lock.json", `{"name": "app", "lockfileVersion": 3, "packages": {"": {"name": "app"}}}`+"\n")
	p.write("turbo.json", `{"envMode": "loose", "tasks": {`+strings.Join(tasks, ", ")+"}}\n")
}

// A runner is turngate or a peer.
type runner struct {
	name   string
	all    string // the command line that checks every file
	commit string // the one for git's pre-commit hook
	ran    string // what it prints for a check, named by %s, that ran and passed
}

func runners(checks []check) (turngate, lefthook, prek, turbo runner) {
	tasks := "turbo run"
	for _, c := range checks {
		tasks += " " + c.name
	}
	tasks += " --continue --output-logs=errors-only --no-update-notifier"
	return runner{"turngate", "turngate run", "turngate run --staged", `%s +passed +\d`},
		runner{"lefthook", "lefthook run verify --all-files --no-auto-install --no-tty", "lefthook run pre-commit --no-auto-install --no-tty", `(✔️|✓).* %s\b`},
		runner{"prek", "prek run --all-files --no-progress", "prek run --no-progress", `%s\.+.*Passed`},
		runner{"turbo", tasks, tasks, `(?s)Running.* %s\b.*Cached: +0 cached`}
}

// runsAll is a runner's command, which must really run every check.
func (p *project) runsAll(r runner, checks []check, flags ...string) *contender {
	c := p.command(strings.Join(append([]string{r.all}, flags...), " "))
	for _, check := range checks {
		c.prints = append(c.prints, fmt.Sprintf(r.ran, check.name))
	}
	return timed(strings.Join(append([]string{r.name}, flags...), " "), c)
}

// turboCacheHit must come after a run that filled the cache.
func (p *project) turboCacheHit() *contender {
	_, _, _, turbo := runners(noOps(4))
	p.run(p.command(turbo.all))
	return p.failsIfBroken(timed("turbo's cache hit", p.command(turbo.all, `4 cached, 4 total`)))
}
