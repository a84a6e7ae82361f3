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

// LockShared takes a lock that any number of processes may hold at once.
func LockShared(ctx context.Context, path string) (unlock func(), err error) {
	lock := flock.New(path)
	_, err = inFolder(path, func() (bool, error) { return lock.TryRLockContext(ctx, time.Millisecond) })
	if err != nil {
		return nil, err
	}
	return func() { _ = lock.Unlock() }, nil
}

// IsLocked says whether anybody, this process included, holds the lock.
func IsLocked(path string) bool {
	lock := flock.New(path)
	free, err := lock.TryLock()
	if free {
		_ = lock.Unlock()
	}
	return err == nil && !free
}

// TryLock is Lock without the wait. A file that cannot be locked at all counts as taken, and so holds nobody up.
func TryLock(path string) (unlock func(), taken bool) {
	lock := flock.New(path)
	locked, err := inFolder(path, lock.TryLock)
	return func() { _ = lock.Unlock() }, locked || err != nil
}
