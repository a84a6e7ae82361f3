package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/mattn/go-isatty"

	"turngate/cmd/internal/clients"
	"turngate/cmd/internal/hook"
	"turngate/hookio"
)

func hookHelp() string {
	return `Usage: turngate hook [--client NAME] [--background] [--relay] [--plugin]

Reads one hook event as JSON on stdin and answers on stdout. "turngate install" registers it.

  --client NAME   ` + hookio.ClientChoices() + ` (default: told from the event)
  --background    be the second hook of a Stop, which finishes slow checks and exits 2 to wake the agent
  --relay         answer only in a project that has personal entries for the client
  --plugin        be the plugin's hook, which is the guard alone until "turngate install" has run

Example:
  echo '{"hook_event_name":"Stop","cwd":"'"$PWD"'"}' | turngate hook
`
}

// maxPayload bounds an event. Clients send at most what a model can write in one answer, which is far less.
const maxPayload = 64 << 20

func hookCommand(args []string) (exitCode, error) {
	if slices.Equal(args, []string{hook.EnvironmentFlag}) {
		_, err := fmt.Print(strings.Join(os.Environ(), "\x00") + "\x00")
		return exitOK, err
	}
	var client string
	var inBackground, relayed, isPlugin bool
	if len(args) > 0 {
		flags := flag.NewFlagSet("hook", flag.ContinueOnError)
		flags.StringVar(&client, "client", "", "")
		flags.BoolVar(&inBackground, "background", false, "")
		flags.BoolVar(&relayed, "relay", false, "")
		flags.BoolVar(&isPlugin, "plugin", false, "")
		operands, err := parseFlags(flags, hookHelp(), args)
		if err != nil {
			return exitUnchecked, err
		}
		if len(operands) > 0 {
			return exitUnchecked, fmt.Errorf("hook takes its event on stdin, not %q", operands[0])
		}
	}
	payload, err := readPayload(os.Stdin)
	if err != nil {
		return exitFailed, err
	}
	if inBackground {
		return answerInBackground(payload, hookio.Client(client), isPlugin)
	}
	return answerPayload(payload, hookio.Client(client), relayed, isPlugin)
}

// answerInBackground wakes the agent in the one way that a client offers: with exit code 2, and words on stderr.
func answerInBackground(payload string, client hookio.Client, isPlugin bool) (exitCode, error) {
	event, err := hookio.Parse(payload, client)
	if err != nil {
		return exitFailed, err
	}
	respond := hook.AnswerInBackground
	if isPlugin {
		respond = hook.ForPlugin(respond)
	}
	reply := respond(event)
	if reply.Decision == hookio.Refuse {
		fmt.Fprintln(os.Stderr, reply.Reason)
		return exitWake, nil
	}
	if reply.Notice != "" {
		_, err = os.Stdout.Write(event.Encode(reply))
	}
	return exitOK, err
}

// bareCommand is turngate with no arguments. Some clients drop a hook's, so an event on stdin is enough.
func bareCommand() (exitCode, error) {
	if !isatty.IsTerminal(os.Stdin.Fd()) && !isatty.IsCygwinTerminal(os.Stdin.Fd()) {
		payload, err := readPayload(os.Stdin)
		if err != nil {
			return exitFailed, err
		}
		if len(payload) > 0 {
			return answerPayload(payload, "", false, os.Getenv(clients.PluginVariable) != "")
		}
	}
	fmt.Print(usage())
	return exitOK, nil
}

func answerPayload(payload string, client hookio.Client, relayed, isPlugin bool) (exitCode, error) {
	event, err := hookio.Parse(payload, client)
	if err != nil {
		return exitFailed, err
	}
	origin := clients.FromHost
	if relayed {
		origin = clients.FromRelay
	} else if client == event.Client {
		origin = clients.FromOwn
	}
	if !clients.Of(event.Client).Answers(origin, event) {
		return exitOK, nil
	}
	respond := hook.Answer
	if isPlugin {
		respond = hook.ForPlugin(respond)
	}
	if answer := event.Encode(respond(event)); len(answer) > 0 {
		_, err = os.Stdout.Write(answer)
	}
	return exitOK, err
}

// readPayload reads the event. It takes one large step past a small one: doubling up to a megabyte would touch
// three times as much fresh memory, and start the collector.
func readPayload(stdin io.Reader) (string, error) {
	const small, large = 4 << 10, 3 << 19
	var payload strings.Builder
	for chunk := make([]byte, small); payload.Len() <= maxPayload; {
		n, err := stdin.Read(chunk)
		if n == small && len(chunk) == small {
			payload.Grow(large)
			payload.Write(chunk)
			chunk, n = make([]byte, 64<<10), 0
		}
		payload.Write(chunk[:n])
		if errors.Is(err, io.EOF) {
			return payload.String(), nil
		}
		if err != nil {
			return "", fmt.Errorf("reading the event: %w", err)
		}
	}
	return "", errors.New("the event is larger than 64 MiB; send less in one call")
}
