package hookio

import (
	"os"
	"strings"
	"testing"
)

func TestLeaveAgentShell(t *testing.T) {
	for _, c := range []struct{ kept, dropped string }{
		{kept: "LC_ALL=C.UTF-8 GIT_CONFIG_GLOBAL=" + os.DevNull + " CODEX_THREAD_ID= GEMINI_CLI="},
		{kept: "CODEX_THREAD_ID=t LC_CTYPE=de_DE", dropped: "LC_ALL=C.UTF-8"},
		{
			kept: "GEMINI_CLI=1 DISPLAY=:0 GIT_CONFIG_KEY_0=safe.directory",
			dropped: "GIT_CONFIG_GLOBAL=" + os.DevNull + " GIT_CONFIG_SYSTEM=" + os.DevNull +
				" GIT_CONFIG_COUNT=3 GIT_CONFIG_KEY_1=credential.helper GIT_CONFIG_VALUE_1=" +
				" GIT_CONFIG_KEY_2=core.hooksPath",
		},
		{kept: "GIT_CONFIG_GLOBAL=/mine GEMINI_CLI=1", dropped: "GIT_CONFIG_SYSTEM=" + os.DevNull + " DISPLAY="},
		{
			kept: "COPILOT_CLI=1 COPILOT_AGENT_SESSION_ID=s GIT_ASKPASS=mine GIT_CONFIG_KEY_0=safe.directory",
			dropped: "GCM_INTERACTIVE=Never GIT_OPTIONAL_LOCKS=0 GIT_CONFIG_COUNT=3 GIT_CONFIG_KEY_2=core.fsmonitor" +
				" GIT_CONFIG_KEY_1=safe.bareRepository GIT_CONFIG_VALUE_1=explicit",
		},
	} {
		t.Run(strings.Fields(c.kept)[0], func(t *testing.T) {
			for entry := range strings.FieldsSeq(c.kept + " " + c.dropped) {
				name, value, _ := strings.Cut(entry, "=")
				t.Setenv(name, value)
			}
			LeaveAgentShell()
			for entry := range strings.FieldsSeq(c.kept + " " + c.dropped) {
				name, value, _ := strings.Cut(entry, "=")
				now, set := os.LookupEnv(name)
				kept := set && now == value
				if kept != strings.Contains(c.kept, entry) {
					t.Errorf("%s is now %q", entry, now)
				}
			}
		})
	}
}
