package report

import (
	"maps"
	"path/filepath"
	"time"

	"turngate/checks/checkout"
	"turngate/runner"
	"turngate/runner/state"
)

// Last is what turngate log shows.
type Last struct {
	Time   time.Time
	Report Report
	// Latest has each check's latest execution, which an earlier run may hold.
	Latest map[string]Execution
}

// An Execution is where a check's output went.
type Execution struct {
	Status runner.Status
	Log    string
}

func lastPath(c checkout.Checkout) string { return filepath.Join(c.StateDir(), "last") }

// LoadLast is false if no run is on record.
func LoadLast(c checkout.Checkout) (Last, bool) { return state.Load[Last](lastPath(c)) }

// SaveAsLast keeps the report for turngate log, if there is room.
func (r Report) SaveAsLast(c checkout.Checkout) {
	previous, _ := LoadLast(c)
	last := Last{Time: time.Now(), Report: r, Latest: map[string]Execution{}}
	maps.Copy(last.Latest, previous.Latest)
	for _, e := range r.Checks {
		stands := e.Status == runner.Skipped || e.Cached && last.Latest[e.Name].Status == runner.Passed
		if !stands {
			last.Latest[e.Name] = Execution{Status: e.Status, Log: e.Log}
		}
	}
	_ = state.Save(lastPath(c), last)
}
