package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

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

// hookFlags say which of a client's entries started the hook.
type hookFlags struct {
	client                    string
	background, relay, plugin bool
}

func hookCommand(args []string) (exitCode, error) {
	if slices.Equal(args, []string{hook.EnvironmentFlag}) {
		_, err := fmt.Print(strings.Join(os.Environ(), "\x00") + "\x00")
		return exitOK, err
	}
	var f hookFlags
	if len(args) > 0 {
		flags := flag.NewFlagSet("hook", flag.ContinueOnError)
		flags.StringVar(&f.client, "client", "", "")
		flags.BoolVar(&f.background, "background", false, "")
		flags.BoolVar(&f.relay, "relay", false, "")
		flags.BoolVar(&f.plugin, "plugin", false, "")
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
	return f.answer(payload)
}

func (f hookFlags) answer(payload string) (exitCode, error) {
	event, err := hookio.Parse(payload, hookio.Client(f.client))
	if err != nil {
		return exitFailed, err
	}
	respond := hook.Answer
	if f.background {
		respond = hook.AnswerInBackground
	} else if !clients.Of(event.Client).Answers(f.origin(event.Client), event) {
		return exitOK, nil
	}
	if f.plugin {
		respond = hook.ForPlugin(respond)
	}
	reply := respond(event)
	if f.background && reply.Decision == hookio.Refuse {
		// The one way that a client offers to wake the agent is exit code 2, with words on stderr.
		fmt.Fprintln(os.Stderr, reply.Reason)
		return exitWake, nil
	}
	if answer := event.Encode(reply); len(answer) > 0 {
		_, err = os.Stdout.Write(answer)
	}
	return exitOK, err
}

func (f hookFlags) origin(sender hookio.Client) clients.Origin {
	switch {
	case f.relay:
		return clients.FromRelay
	case hookio.Client(f.client) == sender:
		return clients.FromOwn
	}
	return clients.FromHost
}

// bareCommand is turngate with no arguments. Some clients drop a hook's, so an event on stdin is enough.
func bareCommand() (exitCode, error) {
	if !stdinIsTerminal() {
		payload, err := readPayload(os.Stdin)
		if err != nil {
			return exitFailed, err
		}
		if len(payload) > 0 {
			return hookFlags{plugin: os.Getenv(clients.PluginVariable) != ""}.answer(payload)
		}
	}
	fmt.Print(usage())
	return exitOK, nil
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
