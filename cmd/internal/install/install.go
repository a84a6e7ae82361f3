// Package install plans and applies the changes that register turngate with clients and git, and that remove it.
package install

import (
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"turngate/checks"
	"turngate/checks/checkout"
	"turngate/cmd/internal/clients"
	"turngate/cmd/internal/packaged"
)

// A Request says what to install or uninstall.
type Request struct {
	Root    checkout.Checkout
	Scope   clients.Scope
	Clients []*clients.Profile
	Git     bool

	// Uninstall needs none of these.
	Program     string // the binary's full path
	StopTimeout time.Duration
	Sandbox     bool // turn on the client's own
	Guard       checks.Guard

	original string // what Program was, before a copy took the place of a package's binary
}

// A Step is one line of the account that the user gets, with the change that it stands for, if any.
type Step struct {
	Subject string // a client, or git
	Text    string
	apply   func() error
}

// A Plan is worked out in full before anything is written, so a file that has to be refused stops it all.
type Plan struct {
	Steps  []Step
	finish func() error
}

// Apply makes the changes, and calls done after each step.
func (p *Plan) Apply(done func(Step)) error {
	for _, step := range p.Steps {
		if step.apply != nil {
			if err := step.apply(); err != nil {
				return fmt.Errorf("%s: %w", step.Subject, err)
			}
		}
		done(step)
	}
	if p.finish == nil {
		return nil
	}
	return p.finish()
}

// add appends a step. One that only tells the user something has no apply.
func (p *Plan) add(subject string, apply func() error, format string, args ...any) {
	p.Steps = append(p.Steps, Step{Subject: subject, Text: fmt.Sprintf(format, args...), apply: apply})
}

// Install plans an installation.
func Install(ctx context.Context, r Request) (*Plan, error) {
	plan := &Plan{}
	r.original = r.Program
	r.Program = r.keepProgram(plan)
	for _, client := range r.Clients {
		if err := r.installClient(ctx, plan, client); err != nil {
			return nil, err
		}
	}
	if r.Git {
		if err := r.installGit(ctx, plan); err != nil {
			return nil, err
		}
	}
	if r.Scope != clients.User {
		plan.finish = func() error { return errors.Join(savePath(r.Root), recordProgram(ctx, r.Root, r.Program)) }
	}
	return plan, nil
}

// Uninstall plans the removal of what Install wrote. Under the Personal scope it takes the shared entries too,
// since the hooks would go on firing.
func Uninstall(ctx context.Context, r Request) (*Plan, error) {
	plan := &Plan{}
	r.optOutOfPlugin(plan)
	var errs []error
	for _, client := range r.Clients {
		errs = append(errs, r.uninstallClient(ctx, plan, client))
	}
	if r.Git {
		errs = append(errs, r.uninstallGit(ctx, plan))
	}
	plan.finish = r.removeUserCopy
	if r.Scope != clients.User {
		plan.finish = func() error {
			forgetCopies(r.Root)
			if !r.leavesHooks(ctx) {
				_ = packaged.RemoveCopy(r.copyDir())  // Windows keeps one that is running
				_ = os.Remove(r.Root.InstallRecord()) // absent if nothing was installed
				_ = os.Remove(checks.GuardCache(r.Root))
				_ = os.Remove(r.Root.SharedStateDir())
			}
			return errors.Join(recordProgram(ctx, r.Root, ""), r.removeUserCopy())
		}
	}
	return plan, errors.Join(errs...)
}

func (r Request) show(path string) string { return Display(r.Root.Top, path) }
