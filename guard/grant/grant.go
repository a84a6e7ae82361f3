// Package grant is the record of what turngate allow has opened to a checkout's sessions.
// Its file is in the checkout's state, which is part of the gate.
package grant

import (
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"turngate/checks/checkout"
)

// Lifetime is how long a grant lasts.
const Lifetime = 12 * time.Hour

// A Grant opens a path, and all that is under it.
type Grant struct {
	Path  string // absolute, with symlinks resolved
	Until time.Time
}

// File is where a checkout's grants are kept.
func File(c checkout.Checkout) string { return filepath.Join(c.StateDir(), "allowed") }

// Read lists the grants that are in force. A file that cannot be read opens nothing.
func Read(c checkout.Checkout, now time.Time) []Grant {
	text, _ := checkout.ReadSmall(File(c), 1<<20)
	return Parse(text, now)
}

// Paths is Read for the paths alone.
func Paths(c checkout.Checkout, now time.Time) []string {
	var paths []string
	for _, grant := range Read(c, now) {
		paths = append(paths, grant.Path)
	}
	return paths
}

// Format writes a line for each grant: its end in Unix time, and its path in quotes.
func Format(grants []Grant) string {
	var text strings.Builder
	for _, grant := range grants {
		text.WriteString(strconv.FormatInt(grant.Until.Unix(), 10) + " " + strconv.Quote(grant.Path) + "\n")
	}
	return text.String()
}

// Parse reads what Format wrote. It leaves out a line that is damaged or has run out, and one that would last
// longer than a grant can, as after the clock was set back.
func Parse(text string, now time.Time) []Grant {
	const clockSlack = time.Minute
	var grants []Grant
	for line := range strings.Lines(text) {
		number, quoted, _ := strings.Cut(strings.TrimSpace(line), " ")
		seconds, _ := strconv.ParseInt(number, 10, 64)
		path, _ := strconv.Unquote(quoted)
		until := time.Unix(seconds, 0)
		if left := until.Sub(now); left > 0 && left <= Lifetime+clockSlack && filepath.IsAbs(path) {
			grants = append(grants, Grant{Path: path, Until: until})
		}
	}
	return grants
}
