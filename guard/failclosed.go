package guard

import (
	"fmt"

	"turngate/checks"
)

// FailClosed loads the rules and judges a call. If the rules cannot be loaded, or anything panics,
// writes are denied with the cause, and reads still pass where they can be told from writes.
func FailClosed(call Call, policy Policy, load func() (checks.Guard, error)) Verdict {
	verdict, err := recovered(func() Verdict {
		policy.Rules, policy.Broken = load()
		if policy.Broken != nil {
			policy.Rules = checks.Guard{}
		}
		return Judge(call, policy)
	})
	if err == nil {
		return verdict
	}
	// The cause may lie in the rules or in the client's files, so the second try goes without them.
	bare := Policy{Root: policy.Root, Broken: err, Windows: policy.Windows, Getenv: policy.Getenv}
	verdict, secondErr := recovered(func() Verdict { return Judge(call, bare) })
	if secondErr == nil {
		return verdict
	}
	const advice = "try a simpler call, and tell the user"
	return Verdict{
		Ruling:      deny(RuleBroken),
		Reason:      "the guard cannot tell what this changes: " + err.Error() + "; " + advice,
		MayWrite:    true,
		RunsProgram: true,
	}
}

// recovered calls rule, and turns a panic into an error.
func recovered(rule func() Verdict) (verdict Verdict, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("internal error: %v", cause)
		}
	}()
	return rule(), nil
}
