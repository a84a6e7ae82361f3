package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// Every tool call pays for each linked package's initialisation. Allocations stand for that cost, as they do not
// vary from run to run. One package-level regexp makes 50 or more.
func TestStartUpAllocations(t *testing.T) {
	const defaultLimit = 30
	limits := map[string]int{
		"mvdan.cc/sh/v3/fileutil": 110, // two regexps, in a package that the shell parser imports
	}
	allocations := initAllocations(t)
	if len(allocations) == 0 {
		t.Fatal("the runtime traced no initialisation")
	}
	for name, count := range allocations {
		limit := max(defaultLimit, limits[name])
		if count > limit {
			t.Errorf("%s makes %d allocations at start-up, over its limit of %d", name, count, limit)
		}
	}
}

// initAllocations builds and starts turngate, and counts each package's allocations before main.
// The test binary will not do, since it links the test libraries too.
func initAllocations(t *testing.T) map[string]int {
	binary := filepath.Join(t.TempDir(), "turngate.exe")
	if output, err := exec.Command("go", "build", "-buildvcs=false", "-o", binary, ".").CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	start := exec.Command(binary, "version")
	start.Env = append(os.Environ(), "GODEBUG=inittrace=1")
	trace, err := start.CombinedOutput()
	if err != nil {
		t.Fatalf("%v: %s", err, trace)
	}
	allocations := map[string]int{}
	for line := range strings.Lines(string(trace)) {
		var name string
		var at, clock float64
		var size, count int
		_, err := fmt.Sscanf(line, "init %s @%f ms, %f ms clock, %d bytes, %d allocs", &name, &at, &clock, &size, &count)
		if err == nil {
			allocations[name] = count
		}
	}
	return allocations
}
