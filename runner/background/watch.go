// Package background runs checks while nobody waits for them: ahead of a Stop, while the model writes its answer,
// and after one, when they outlast its wait. Either is an ordinary run in a hook process that the client does not
// wait for. It fills the cache, other runs join it, and it ends as soon as it is no longer wanted.
package background

import (
	"context"
	"time"
)

// poll is how soon a background run notices that it is no longer wanted.
const poll = 50 * time.Millisecond

// While returns a context for a background run, which ends when wanted turns false.
func While(ctx context.Context, wanted func() bool) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancel(ctx)
	go func() {
		defer cancel()
		for ctx.Err() == nil && wanted() {
			time.Sleep(poll)
		}
	}()
	return ctx, cancel
}
