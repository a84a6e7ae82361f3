package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"os"

	"turngate/checks/checkout"
)

// A helpRequest is how a command ends under --help. Main prints its text, and completion reads its flags.
type helpRequest struct {
	text  string
	flags *flag.FlagSet
}

func (*helpRequest) Error() string { return flag.ErrHelp.Error() }

func (*helpRequest) Unwrap() error { return flag.ErrHelp }

// parseFlags returns the operands, which may stand before flags too. For --help the error is a helpRequest.
func parseFlags(flags *flag.FlagSet, help string, args []string) ([]string, error) {
	flags.SetOutput(io.Discard)
	var operands []string
	for {
		if err := flags.Parse(args); errors.Is(err, flag.ErrHelp) {
			return nil, &helpRequest{text: help, flags: flags}
		} else if err != nil {
			return nil, fmt.Errorf(`%w; see "turngate %s --help"`, err, flags.Name())
		}
		rest := flags.Args()
		if parsed := len(args) - len(rest); len(rest) == 0 || parsed > 0 && args[parsed-1] == "--" {
			return append(operands, rest...), nil
		}
		operands, args = append(operands, rest[0]), rest[1:]
	}
}

// currentCheckout finds the checkout that a terminal command works on.
func currentCheckout() (checkout.Checkout, error) {
	dir, err := os.Getwd()
	if err != nil {
		return checkout.Checkout{}, fmt.Errorf("the working directory is gone (%w); cd into the project", err)
	}
	return checkout.Find(dir), nil
}

// parseOnlyFlags is parseFlags for a command that takes no operands.
func parseOnlyFlags(flags *flag.FlagSet, help string, args []string) error {
	operands, err := parseFlags(flags, help, args)
	if err == nil && len(operands) > 0 {
		return fmt.Errorf(`unexpected argument %q; see "turngate %s --help"`, operands[0], flags.Name())
	}
	return err
}
