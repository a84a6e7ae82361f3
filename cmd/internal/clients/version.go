package clients

import (
	"fmt"
	"slices"
	"strings"
)

// A Version is the major, minor and patch number of a client's release.
type Version [3]int

// FindVersion returns the first version in what a client prints for --version.
func FindVersion(text string) (Version, bool) {
	for word := range strings.FieldsSeq(text) {
		var v Version
		_, err := fmt.Sscanf(strings.TrimPrefix(word, "v"), "%d.%d.%d", &v[0], &v[1], &v[2])
		if err == nil {
			return v, true
		}
	}
	return Version{}, false
}

// Before says that v is the earlier release.
func (v Version) Before(other Version) bool { return slices.Compare(v[:], other[:]) < 0 }

func (v Version) String() string { return fmt.Sprintf("%d.%d.%d", v[0], v[1], v[2]) }

// A Limit is something that does not hold under a client's earlier releases.
type Limit struct {
	Until Version // the first release that is known to be free of it
	Text  string  // completes "this release ..."
}
