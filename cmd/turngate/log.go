package main

import (
	"bufio"
	"errors"
	"flag"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"time"

	"turngate/checks"
	"turngate/runner/excerpt"
	"turngate/runner/report"
)

const logHelp = `Usage: turngate log [NAME]

Shows the results of the last run in this checkout, whether a Stop, a commit or you started it.
With a name, prints the whole output of that check's latest execution.

Examples:
  turngate log
  turngate log test | less
`

func logCommand(args []string) (exitCode, error) {
	names, err := parseFlags(flag.NewFlagSet("log", flag.ContinueOnError), logHelp, args)
	if err != nil {
		return exitUnchecked, err
	}
	if len(names) > 1 {
		return exitUnchecked, errors.New("log shows one check at a time; give one name")
	}
	root, err := currentCheckout()
	if err != nil {
		return exitUnchecked, err
	}
	last, ok := report.LoadLast(root)
	if !ok {
		return exitUnchecked, errors.New(`no run is on record here; start one with "turngate run"`)
	}
	if len(names) == 0 {
		fmt.Println("last run:", last.Time.Local().Format(time.DateTime))
		return doneUnless(newTerminal(false).Print(last.Report))
	}
	execution, ok := last.Latest[names[0]]
	if !ok {
		known := slices.Sorted(maps.Keys(last.Latest))
		return exitUnchecked, fmt.Errorf("among those on record, %s", checks.NoSuchCheck(names[0], known))
	}
	if execution.Log == "" {
		fmt.Fprintf(asPlainText(os.Stderr), "turngate: no output of %s is on record\n", names[0])
		return exitOK, nil
	}
	if err := printLog(execution.Log); err != nil {
		return exitUnchecked, fmt.Errorf(`%w; "turngate run --no-cache %s" writes a new log`, err, names[0])
	}
	return exitOK, nil
}

// printLog takes out escape sequences, which would otherwise drive the terminal.
func printLog(path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	lines, out := bufio.NewReader(file), bufio.NewWriter(os.Stdout)
	plain := asPlainText(out)
	for err == nil {
		var line string
		line, err = lines.ReadString('\n')
		fmt.Fprint(plain, excerpt.Clean(line))
	}
	if !errors.Is(err, io.EOF) {
		return err
	}
	return out.Flush()
}
