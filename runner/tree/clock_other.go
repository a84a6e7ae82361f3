//go:build !linux

package tree

import "time"

// Now is a time that no later write's stamp is earlier than.
func Now() time.Time { return time.Now().Add(-fineLag) }
