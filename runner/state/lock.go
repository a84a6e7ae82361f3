package state

import (
	"context"
	"time"

	"github.com/gofrs/flock"
)

// Lock takes the lock that a file stands for, waiting until ctx ends. The system releases it when its
// holder dies, however that happens. waiting, unless nil, is called once if somebody else has it.
func Lock(ctx context.Context, path string, waiting func()) (unlock func(), err error) {
	lock := flock.New(path)
	locked, err := inFolder(path, lock.TryLock)
	if err == nil && !locked {
		if waiting != nil {
			waiting()
		}
		_, err = lock.TryLockContext(ctx, 5*time.Millisecond)
	}
	if err != nil {
		return nil, err
	}
	return func() { _ = lock.Unlock() }, nil
}
