package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"turngate/checks"
	"turngate/cmd/internal/clients"
	"turngate/cmd/internal/install"
	"turngate/hookio"
	"turngate/runner/staged"
)

func installHelp() string {
	return `Usage: turngate install [--client LIST] [--shared | --user] [--sandbox] [--dry-run]

Registers turngate's hooks, for you and this clone. Other settings stay as they are.
Run it again after moving the binary or changing [stop] timeout.

  --client LIST   some of ` + clientChoices() + ` (default: ` + defaultClients() + `, git, and any
                  other client whose folder the project has)
  --shared        write the files that get committed, for the whole team
  --user          register the guard alone, for all your projects
  --sandbox       also turn on Claude Code's own sandbox, so that no script can write a protected file
  --dry-run       say what would change

Examples:
  turngate install
  turngate install --client codex,gemini
  turngate install --shared
`
}

func uninstallHelp() string {
	return `Usage: turngate uninstall [--client LIST] [--shared | --user] [--dry-run]

Removes turngate's hooks from this project and gives back what was there. checks.toml stays.

  --client LIST   some of ` + clientChoices() + ` (default: all)
  --shared        only from the files that get committed, and git
  --user          from your user settings instead
  --dry-run       say what would change
`
}

// clientChoices is everything that --client takes, as it would be written there.
func clientChoices() string { return joinNames(clients.Installable(), ",") + ",git" }

func defaultClients() string {
	defaults := slices.DeleteFunc(clients.Installable(), func(client *clients.Profile) bool { return !client.Default })
	return joinNames(defaults, ", ")
}

func joinNames(profiles []*clients.Profile, separator string) string {
	var names []string
	for _, client := range profiles {
		names = append(names, client.Name())
	}
	return strings.Join(names, separator)
}

// installFlags are the flags of install and uninstall. Doctor shares --client.
type installFlags struct {
	clients              []string // the names in every --client; nil if there is none
	shared, user, dryRun bool
	sandbox              bool
}

func (f *installFlags) addClients(list string) error {
	f.clients = append(f.clients, strings.Split(list, ",")...)
	return nil
}

func parseInstallFlags(command, help string, args []string) (installFlags, error) {
	var f installFlags
	flags := flag.NewFlagSet(command, flag.ContinueOnError)
	flags.Func("client", "", f.addClients)
	flags.BoolVar(&f.shared, "shared", false, "")
	flags.BoolVar(&f.user, "user", false, "")
	flags.BoolVar(&f.dryRun, "dry-run", false, "")
	if command == "install" {
		flags.BoolVar(&f.sandbox, "sandbox", false, "")
	}
	err := parseOnlyFlags(flags, help, args)
	return f, err
}

// request leaves Clients empty, and Git set where it applies, if --client was not given.
func (f installFlags) request() (install.Request, error) {
	root, err := currentCheckout()
	request := install.Request{Root: root, Git: f.clients == nil && !f.user}
	switch {
	case err != nil:
		return request, err
	case f.shared && f.user:
		return request, errors.New("--shared and --user exclude each other; choose one")
	case f.shared:
		request.Scope = clients.Shared
	case f.user:
		request.Scope = clients.User
	}
	for _, name := range f.clients {
		plainName := strings.ToLower(strings.TrimSpace(name))
		client := clients.Of(hookio.Client(plainName))
		switch {
		case plainName == "git" && f.user:
			return request, errors.New("--user registers the guard alone, which git has no use for; leave git out")
		case plainName == "git":
			request.Git = true
		case client == nil:
			known := joinNames(clients.Installable(), ", ")
			return request, fmt.Errorf("unknown client %q; --client takes %s and git", name, known)
		case !client.IsInstallable():
			host := client.Host
			return request, fmt.Errorf("%s loads %s's settings; use --client %s", plainName, host.Title, host.Name())
		case !slices.Contains(request.Clients, client):
			request.Clients = append(request.Clients, client)
		}
	}
	return request, nil
}

func installCommand(args []string) (exitCode, error) {
	f, err := parseInstallFlags("install", installHelp(), args)
	if err == nil {
		err = f.install()
	}
	return doneUnless(err)
}

func (f installFlags) install() error {
	request, err := f.request()
	if err != nil {
		return err
	}
	if f.clients == nil {
		request.Clients = clients.InUse(request.Root, request.Scope)
	}
	hasSandbox := func(client *clients.Profile) bool { return client.HasSandbox }
	if f.sandbox && (f.user || !slices.ContainsFunc(request.Clients, hasSandbox)) {
		return errors.New("--sandbox is for Claude Code in one project; leave out --user, and name claude in --client")
	}
	request.Program, err = install.Self()
	if err != nil {
		return err
	}
	config, err := checks.Load(request.Root.ConfigPath())
	missing := errors.Is(err, fs.ErrNotExist)
	if missing || f.user {
		config = checks.Default()
	} else if err != nil {
		return fmt.Errorf("%w\nthe hooks' timeouts come from this file; mend it and run turngate install", err)
	}
	request.StopTimeout, request.Sandbox, request.Guard = config.Stop.Timeout, f.sandbox, config.Guard
	plan, err := install.Install(context.Background(), request)
	if err != nil {
		return err
	}
	if err := f.carryOut(plan); err != nil {
		return err
	}
	if missing && !f.user {
		fmt.Println(`there is no checks.toml, so only the guard is at work; "turngate init" writes one`)
	}
	return nil
}

func uninstallCommand(args []string) (exitCode, error) {
	f, err := parseInstallFlags("uninstall", uninstallHelp(), args)
	if err == nil {
		err = f.uninstall()
	}
	return doneUnless(err)
}

func (f installFlags) uninstall() error {
	request, err := f.request()
	if err != nil {
		return err
	}
	if f.clients == nil {
		request.Clients = clients.Installable()
	}
	plan, err := install.Uninstall(context.Background(), request)
	if err != nil {
		return err
	}
	var copies []string
	if request.Git {
		copies = staged.Copies(request.Root)
	}
	if len(plan.Steps)+len(copies) == 0 {
		fmt.Println("turngate is not installed here; nothing to remove")
	}
	if err := f.carryOut(plan); err != nil || !request.Git {
		return err
	}
	return f.removeCopies(copies)
}

// removeCopies deletes the copies in which the commits of a repository's worktrees were checked.
func (f installFlags) removeCopies(copies []string) error {
	ctx := context.Background()
	for _, dir := range copies {
		if !f.dryRun {
			if err := staged.Remove(ctx, dir); err != nil {
				return fmt.Errorf("cannot remove the copy of the staged files: %w", err)
			}
		}
		printEntry("git", "removed the copy of the staged files in "+dir)
	}
	if !f.dryRun {
		staged.Trim(ctx)
	}
	return nil
}

func (f installFlags) carryOut(plan *install.Plan) error {
	show := func(step install.Step) { printEntry(step.Subject, step.Text) }
	if !f.dryRun {
		return plan.Apply(show)
	}
	fmt.Println("dry run: nothing is written; this is what would happen")
	for _, step := range plan.Steps {
		show(step)
	}
	return nil
}
