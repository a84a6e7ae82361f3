package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"turngate/checks/checkout"
	"turngate/checks/fspath"
	"turngate/guard"
	"turngate/guard/grant"
	"turngate/guard/paths"
	"turngate/runner/state"
	"turngate/runner/turn"
)

const allowHelp = `Open a folder, or another worktree, to the agents that work in this checkout, for twelve hours.
Protected files, the gate and plan mode stay as they are, and Stop verifies the work there.
An agent that runs this is stopped until you approve.

Usage:
  turngate allow DIR...            open these
  turngate allow                   list what is open
  turngate allow --clear [DIR...]  close these, or all

Examples:
  turngate allow ../docs-site
  turngate allow --clear
`

func allowCommand(args []string) (exitCode, error) {
	flags := flag.NewFlagSet("allow", flag.ContinueOnError)
	closing := flags.Bool("clear", false, "")
	names, err := parseFlags(flags, allowHelp, args)
	if err != nil {
		return exitUnchecked, err
	}
	root, err := currentCheckout()
	if err != nil {
		return exitUnchecked, err
	}
	dirs, err := resolveFolders(names)
	switch {
	case err != nil:
	case *closing:
		err = closeFolders(root, dirs)
	case len(dirs) > 0:
		err = openFolders(root, dirs)
	default:
		listGrants(root)
	}
	return doneUnless(err)
}

// resolveFolders makes names absolute and follows their symlinks, as the guard does. They need not exist.
func resolveFolders(names []string) ([]string, error) {
	here, _ := os.Getwd() // currentCheckout has just read it
	disk := paths.Disk{Style: paths.Style{Windows: runtime.GOOS == "windows"}}
	var dirs []string
	for _, name := range names {
		if strings.TrimSpace(name) == "" {
			return nil, errors.New("a folder's name is empty; write it like ../docs-site")
		}
		if home, err := os.UserHomeDir(); err == nil && strings.HasPrefix(name+"/", "~/") {
			name = home + name[1:]
		}
		dirs = append(dirs, filepath.FromSlash(disk.Real(disk.Abs(disk.Slash(here), name))))
	}
	return dirs, nil
}

func listGrants(root checkout.Checkout) {
	grants := grant.Read(root, time.Now())
	if len(grants) == 0 {
		fmt.Println("nothing is open to the sessions in", guard.Quote(root.Top))
	}
	for _, g := range grants {
		printGrant(g)
	}
}

func printGrant(g grant.Grant) {
	printEntry("open", guard.Quote(g.Path)+" until "+g.Until.Format("Mon 15:04"))
}

func openFolders(root checkout.Checkout, dirs []string) error {
	var opened []grant.Grant
	for _, dir := range dirs {
		if checkout.Find(dir) == root {
			printEntry("note", guard.Quote(dir)+" is part of this checkout; "+
				"to open it to another one, run this in the checkout where the agent works")
			continue
		}
		opened = append(opened, grant.Grant{Path: dir, Until: time.Now().Add(grant.Lifetime)})
	}
	err := updateGrants(root, func(grants []grant.Grant) []grant.Grant {
		for _, g := range opened {
			grants = append(slices.DeleteFunc(grants, func(old grant.Grant) bool { return old.Path == g.Path }), g)
		}
		return grants
	})
	if err != nil {
		return err
	}
	for _, g := range opened {
		printGrant(g)
		if note := remarkOnGrant(root, g.Path); note != "" {
			printEntry("note", note)
		}
	}
	return nil
}

// remarkOnGrant says what about an opened folder may surprise the user, or returns "".
func remarkOnGrant(root checkout.Checkout, dir string) string {
	there := checkout.Find(dir)
	switch {
	case !fspath.Lexists(dir):
		return "it does not exist yet"
	case fspath.Lexists(there.ConfigPath()) && !(turn.Session{Root: root}).MayRunChecksOf(there):
		return `Stop runs its checks once you have run "turngate install" there`
	}
	return ""
}

// closeFolders closes the given folders, or all if none is given.
func closeFolders(root checkout.Checkout, dirs []string) error {
	var closed []string
	err := updateGrants(root, func(grants []grant.Grant) []grant.Grant {
		return slices.DeleteFunc(grants, func(g grant.Grant) bool {
			closes := len(dirs) == 0 || slices.Contains(dirs, g.Path)
			if closes {
				closed = append(closed, g.Path)
			}
			return closes
		})
	})
	if err != nil {
		return err
	}
	if len(closed) == 0 {
		fmt.Println("nothing to close")
	}
	for _, dir := range closed {
		printEntry("closed", guard.Quote(dir))
	}
	return nil
}

// updateGrants changes the list under a lock, as an agent may ask for two folders in parallel calls.
func updateGrants(root checkout.Checkout, change func([]grant.Grant) []grant.Grant) error {
	ctx, cancel := context.WithTimeout(context.Background(), 10*time.Second)
	defer cancel()
	file := grant.File(root)
	unlock, err := state.Lock(ctx, file+".lock", nil)
	if err != nil {
		return fmt.Errorf("cannot save what is open: %w", err)
	}
	defer unlock()
	if grants := change(grant.Read(root, time.Now())); len(grants) > 0 {
		return state.WriteFile(file, []byte(grant.Format(grants)), 0o600)
	}
	if err := os.Remove(file); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}
