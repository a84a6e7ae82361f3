package guard

import (
	"fmt"

	"turngate/checks"
)

// FailClosed loads the rules and judges a call. If the rules cannot be loaded, or anything panics,
// writes are denied with the cause, and reads still pass where they can be told from writes.
func FailClosed(call Call, policy Policy, load func() (checks.Guard, error)) Verdict {
	verdict, err := recovered(func() Verdict {
		if policy.Rules, policy.Broken = load(); policy.Broken != nil {
			policy.Rules = checks.Guard{}
		}
		return Judge(call, policy)
	})
	if err == nil {
		return verdict
	}
	// The cause may lie in the rules or in the client's files, so the second try goes without them.
	bare := Policy{Root: policy.Root, Broken: err, Windows: policy.Windows, Getenv: policy.Getenv}
	if verdict, again := recovered(func() Verdict { return Judge(call, bare) }); again == nil {
		return verdict
	}
	return Verdict{
		Ruling:   Ruling{Deny, RuleBroken},
		Reason:   "the guard cannot tell what this changes: " + err.Error() + "; try a simpler call, and tell the user",
		MayWrite: true, RunsProgram: true,
	}
}

func recovered(rule func() Verdict) (verdict Verdict, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("internal error: %v", cause)
		}
	}()
	return rule(), nil
}
