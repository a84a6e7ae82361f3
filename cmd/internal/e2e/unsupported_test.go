//go:build e2e && !linux

package e2e

import "testing"

func TestNeedsLinux(t *testing.T) {
	t.Skip("the clients are kept offline by a network namespace, which only Linux has")
}
