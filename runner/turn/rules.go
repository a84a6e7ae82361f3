package turn

import (
	"context"
	"slices"

	"turngate/checks"
	"turngate/checks/checkout"
	"turngate/runner/git"
)

// NoteAsked records the absolute paths that one of the project's rules has the user asked about.
// A change to those is no news at Stop.
func (s Session) NoteAsked(ctx context.Context, paths []string) {
	if len(paths) == 0 || !s.has(s.thread) {
		return
	}
	// If this fails, Stop names the files once too often.
	_ = s.update(ctx, func(record *Record) {
		for _, in := range record.Checkouts {
			for _, path := range paths {
				if rel, inside := checkout.Within(in.Top, path); inside && !slices.Contains(in.Audit.Asked, rel) {
					in.Audit.Asked = append(in.Audit.Asked, rel)
				}
			}
		}
	})
}

// againstRules keeps the changed files that a rule objects to, as the rules stood when the audit began.
func (in *inspection) againstRules(ctx context.Context, changed []string) []string {
	if len(changed) == 0 || in.record.Config == nil {
		return changed
	}
	config, _ := checks.Parse(in.config.Path, *in.record.Config) // it keeps [guard] whatever its mistakes
	var committed map[string]bool
	objects := func(rule checks.Rule, file string) bool {
		switch {
		case rule.Only == checks.OnlyByHand || !rule.Paths.MatchDir(file):
			return false
		case rule.Asks && in.wasAsked(file):
			return false
		case rule.Only == checks.AnyChange:
			return true
		}
		if committed == nil {
			committed = in.committedAtStart(ctx)
		}
		return committed[file]
	}
	return slices.DeleteFunc(changed, func(file string) bool {
		return !slices.ContainsFunc(config.Guard.Rules, func(rule checks.Rule) bool { return objects(rule, file) })
	})
}

// readOnlyChanges lists the files that the turn changed in a main checkout that is read-only.
func (in *inspection) readOnlyChanges(ctx context.Context) []string {
	if !in.config.Guard.ReadOnlyMain || in.checkout.Linked() {
		return nil
	}
	return slices.Clone(in.ownChanges(ctx))
}

// wasAsked says whether the user was asked about a file, or about a folder that holds it.
func (in *inspection) wasAsked(file string) bool {
	return slices.ContainsFunc(in.record.Audit.Asked, func(asked string) bool {
		_, inside := checkout.Within(asked, file)
		return inside
	})
}

// committedAtStart is the set of files in the commit on which the audit began. A file that the turn itself
// made and committed is not in it.
func (in *inspection) committedAtStart(ctx context.Context) map[string]bool {
	start := in.record.Audit.commit(in.checkout)
	out, _ := git.Run(ctx, in.checkout.Top, "ls-tree", "-r", "-z", "--name-only", start) // fails before the first commit
	committed := map[string]bool{}
	for _, file := range git.Fields(out) {
		committed[file] = true
	}
	return committed
}
