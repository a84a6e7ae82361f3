package doctor

import (
	"strings"
	"testing"
)

func TestHidingFilters(t *testing.T) {
	for script, want := range map[string]string{
		"go test ./... | tee log":                         "tee",
		"make test 2>&1 | grep -v ok | /usr/bin/tail -20": "tail",
		"a |& cat && b | head\nc":                         "cat head",
		"if true; then (a; b) | sed s/x/y/; fi":           "sed",
		`sh -c 'a | tee log'`:                             "tee",
		`set -o pipefail; sh -c "a | tee log"`:            "tee",
		"a | tee log\nset -o pipefail":                    "tee",
		"set -o pipefail; set +o pipefail; a | cat":       "cat",
		"set -euo pipefail\na | tee log":                  "",
		`bash -o pipefail -c 'a | tee log'`:               "",
		`bash -c 'set -o pipefail; a | tee log'`:          "",
		`a | tee log; exit ${PIPESTATUS[0]}`:              "",
		"! git diff | grep BUG":                           "",
		"a | tee log | grep -q ok":                        "",
		"a | sort | diff - want":                          "",
		"a | sort -c":                                     "",
		`test -z "$(gofmt -l . | head)"`:                  "",
		"echo start | tee log; a":                         "",
		"a || cat log":                                    "",
		`grep 'a | tee' file`:                             "",
	} {
		if got := strings.Join(hidingFilters(script), " "); got != want {
			t.Errorf("%q: got %q, want %q", script, got, want)
		}
	}
}
