package tree

import (
	"time"

	"golang.org/x/sys/unix"
)

// Now reads the clock by which files are stamped, which lags the real one. No later write gets an earlier time.
func Now() time.Time {
	var now unix.Timespec
	_ = unix.ClockGettime(unix.CLOCK_REALTIME_COARSE, &now) // without it, everything is later
	return time.Unix(now.Unix())
}
