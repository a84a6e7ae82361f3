package main

import (
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/fatih/color"
	"github.com/mattn/go-isatty"

	"turngate/runner/excerpt"
	"turngate/runner/report"
)

func stdinIsTerminal() bool {
	return isatty.IsTerminal(os.Stdin.Fd()) || isatty.IsCygwinTerminal(os.Stdin.Fd())
}

func newTerminal(verbose bool) report.Terminal {
	styled := !color.NoColor && os.Getenv("CI") == ""
	return report.Terminal{Out: asPlainText(color.Output), Err: asPlainText(os.Stderr), Styled: styled, Verbose: verbose}
}

// printEntry prints text after a label, with its further lines under the first.
func printEntry(label, text string) {
	label = fmt.Sprintf("%-6s  ", label)
	fmt.Println(label + strings.ReplaceAll(excerpt.Clean(text), "\n", "\n"+strings.Repeat(" ", len(label))))
}

func underGitHubActions() bool { return os.Getenv("GITHUB_ACTIONS") == "true" }

// asPlainText returns a writer whose text no CI system takes for a command. Each write must begin a line.
func asPlainText(w io.Writer) io.Writer {
	if underGitHubActions() {
		return workflowLog{out: w}
	}
	return w
}

// A workflowLog is a stream that GitHub's runner reads.
type workflowLog struct{ out io.Writer }

func (l workflowLog) Write(p []byte) (int, error) {
	_, err := io.WriteString(l.out, report.WithoutWorkflowCommands(string(p)))
	return len(p), err
}
