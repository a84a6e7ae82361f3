package hookio

import (
	"os"
	"strconv"
)

// LeaveAgentShell takes out of this process's environment what Codex and Gemini force on the agent's
// commands but not on their hooks, so that the agent's own run and the Stop after it check the same thing.
// A value of the user's that the client overwrote is lost, and the two then differ as they should.
func LeaveAgentShell() {
	drop := func(forced string, names ...string) {
		for _, name := range names {
			if os.Getenv(name) == forced {
				_ = os.Unsetenv(name)
			}
		}
	}
	if os.Getenv("CODEX_THREAD_ID") != "" {
		drop("C.UTF-8", "LC_ALL", "LC_CTYPE")
	}
	if os.Getenv("GEMINI_CLI") != "1" || os.Getenv("GIT_CONFIG_GLOBAL") != os.DevNull {
		return
	}
	drop(os.DevNull, "GIT_CONFIG_GLOBAL", "GIT_CONFIG_SYSTEM")
	drop("", "DISPLAY", "DBUS_SESSION_BUS_ADDRESS", "GIT_ASKPASS", "SSH_ASKPASS")
	drop("1", "GIT_CONFIG_NOSYSTEM", "GH_PROMPT_DISABLED")
	drop("0", "GIT_TERMINAL_PROMPT")
	drop("never", "GCM_INTERACTIVE")

	// Its own git settings follow the user's, and start by blanking the credential helper.
	count, _ := strconv.Atoi(os.Getenv("GIT_CONFIG_COUNT"))
	for first := min(count, 100) - 1; first >= 0; first-- {
		if n := strconv.Itoa(first); os.Getenv("GIT_CONFIG_KEY_"+n) == "credential.helper" && os.Getenv("GIT_CONFIG_VALUE_"+n) == "" {
			for i := first; i < min(count, 100); i++ {
				_ = os.Unsetenv("GIT_CONFIG_KEY_" + strconv.Itoa(i))
				_ = os.Unsetenv("GIT_CONFIG_VALUE_" + strconv.Itoa(i))
			}
			_ = os.Setenv("GIT_CONFIG_COUNT", n)
			drop("0", "GIT_CONFIG_COUNT")
			return
		}
	}
}
