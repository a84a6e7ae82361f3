package main

import (
	"context"
	"flag"
	"fmt"
	"os"
	"os/signal"

	"turngate/cmd/internal/clients"
	"turngate/cmd/internal/doctor"
)

func doctorHelp() string {
	return `Usage: turngate doctor [--client LIST]

Says whether the hooks will fire and work, and how to mend what won't. It sends events through
the registered commands in a scratch project; it runs none of your checks and changes nothing.

  --client LIST   some of ` + clientChoices() + `, each of which must then be installed

Exits 0 if there is no fault, and 1 if there is.
`
}

func doctorCommand(args []string) (exitCode, error) {
	var f installFlags
	flags := flag.NewFlagSet("doctor", flag.ContinueOnError)
	flags.Func("client", "", f.addClients)
	if err := parseOnlyFlags(flags, doctorHelp(), args); err != nil {
		return exitUnchecked, err
	}
	chosen, err := f.request()
	if err != nil {
		return exitUnchecked, err
	}
	request := doctor.Request{Root: chosen.Root, Clients: chosen.Clients, Git: chosen.Git, Required: f.clients != nil}
	if !request.Required {
		request.Clients = clients.Installable()
	}
	request.Files, err = projectFiles(request.Root)
	if err != nil {
		return exitUnchecked, err
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	findings := doctor.Examine(ctx, request)
	if ctx.Err() != nil {
		return exitUnchecked, ctx.Err()
	}
	faults := 0
	for _, finding := range findings {
		text := finding.Text
		if finding.Fix != "" {
			text += "\nfix: " + finding.Fix
		}
		printEntry(fmt.Sprintf("%-5s  %-6s", finding.Level, finding.Subject), text)
		if finding.Level == doctor.Fault {
			faults++
		}
	}
	if faults > 0 {
		fmt.Printf("faults: %d\n", faults)
		return exitFailed, nil
	}
	fmt.Println("no faults")
	return exitOK, nil
}
