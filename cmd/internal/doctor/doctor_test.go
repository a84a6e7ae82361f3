package doctor

import (
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"turngate/cmd/internal/clients"
)

// The expected digest is the one that Codex 0.169.0 recorded for this hook.
func TestApprovalHashAgreesWithCodex(t *testing.T) {
	hook := clients.Hook{
		Event: "Stop", Timeout: 10 * time.Minute,
		JSON: gjson.Parse(`{"statusMessage": "turngate: running the checks"}`),
		Command: `command -v turngate >/dev/null && turngate hook --client codex && exit; ` +
			`command -v turngate >/dev/null && ` +
			`echo '{"systemMessage":"turngate did not run, so nothing was checked; run turngate doctor"}' || echo '{}'`,
	}
	if got := approvalHash(hook); got != "sha256:2d19b22331b9761c64478c18886fc75922f05d6bdb4754230a259c11a1b94640" {
		t.Errorf("got %s", got)
	}
}
