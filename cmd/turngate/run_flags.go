package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"slices"
	"strconv"
	"strings"
)

type runOptions struct {
	names                                              []string
	changed, staged, push, fix, noCache, json, verbose bool
	pushedRefs                                         string // what git gave a pre-push hook on stdin
	since, junit                                       string
	jobs                                               int
}

func (o *runOptions) parse(args []string) (err error) {
	flags := flag.NewFlagSet("run", flag.ContinueOnError)
	flags.BoolVar(&o.changed, "changed", false, "")
	flags.BoolVar(&o.staged, "staged", false, "")
	flags.BoolVar(&o.push, "push", false, "")
	flags.BoolVar(&o.fix, "fix", false, "")
	flags.BoolVar(&o.noCache, "no-cache", false, "")
	flags.BoolVar(&o.json, "json", false, "")
	flags.BoolVar(&o.verbose, "verbose", false, "")
	flags.BoolVar(&o.verbose, "v", false, "")
	flags.Func("since", "", nonEmpty(&o.since, "name a branch or a commit, like origin/main"))
	flags.Func("junit", "", nonEmpty(&o.junit, "name a file, like report.xml"))
	flags.Func("jobs", "", func(text string) error {
		o.jobs, _ = strconv.Atoi(text)
		if o.jobs < 1 {
			return errors.New("give a number from 1 up")
		}
		return nil
	})
	o.names, err = parseFlags(flags, runHelp, args)
	if err != nil {
		return err
	}
	if err := o.validate(); err != nil {
		return err
	}
	if o.push && !stdinIsTerminal() {
		refs, err := io.ReadAll(os.Stdin)
		o.pushedRefs = string(refs)
		return err
	}
	return nil
}

// nonEmpty reads a flag's value. An empty one is most likely a variable that CI did not set.
func nonEmpty(value *string, advice string) func(string) error {
	return func(text string) error {
		if text == "" {
			return errors.New(advice)
		}
		*value = text
		return nil
	}
}

func (o *runOptions) validate() error {
	var choices []string
	modes := map[string]bool{"--changed": o.changed, "--since": o.since != "", "--staged": o.staged, "--push": o.push}
	for name, given := range modes {
		if given {
			choices = append(choices, name)
		}
	}
	slices.Sort(choices)
	if len(choices) > 1 {
		return fmt.Errorf("%s choose different files; give one of them", strings.Join(choices, " and "))
	}
	if o.push && o.fix {
		return errors.New("--fix cannot change the commits that are pushed; use it with --since, and commit the result")
	}
	return nil
}
