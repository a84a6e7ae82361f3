package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"turngate/checks/checkout"
	"turngate/runner"
	"turngate/runner/report"
	"turngate/runner/tree"
)

// writeForPrograms gives a report to --json and --junit, if they were asked for.
func (o runOptions) writeForPrograms(summary report.Report) error {
	var jsonErr, junitErr error
	if o.json {
		jsonErr = summary.WriteJSON(os.Stdout)
	}
	if o.junit != "" {
		junitErr = saveJUnit(o.junit, summary)
	}
	return errors.Join(jsonErr, junitErr)
}

func saveJUnit(path string, summary report.Report) error {
	var text bytes.Buffer
	if err := summary.WriteJUnit(&text); err != nil {
		return err
	}
	_ = os.MkdirAll(filepath.Dir(path), 0o755) // the write says what is wrong
	if err := os.WriteFile(path, text.Bytes(), 0o644); err != nil {
		return fmt.Errorf("--junit: %w; name a file that can be written", err)
	}
	return nil
}

// annotate tells GitHub Actions what did not pass. Its runner reads stderr too, which leaves stdout to --json.
func (o runOptions) annotate(root checkout.Checkout, results []runner.Result) error {
	if !underGitHubActions() {
		return nil
	}
	project := report.Project{Top: root.Top}
	if slices.ContainsFunc(results, func(result runner.Result) bool { return result.Status == runner.Failed }) {
		project.Files, _ = tree.List(context.Background(), root) // without them, an annotation names no file
	}
	out := os.Stdout
	if o.json {
		out = os.Stderr
	}
	return report.WriteAnnotations(out, results, project)
}
