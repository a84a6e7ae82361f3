package hookio

import (
	"os"
	"strconv"
)

// LeaveAgentShell takes out of this process's environment what a client forces on the agent's commands
// but not on its hooks, so that the agent's own run and the Stop after it check the same thing.
// A value of the user's that the client overwrote is lost, and the two then differ as they should.
func LeaveAgentShell() {
	for _, a := range adapters {
		a.leaveShell()
	}
}

// LeaveClient does the same in a hook, for a client that forces some of it on those too.
func (e Event) LeaveClient() { e.adapter().leaveShell() }

// ShellSession is the session whose agent started this process, or "". Only a client that adds to the PATH of
// the agent's shell is asked.
func ShellSession() string {
	for _, a := range adapters {
		if id := os.Getenv(a.traits().sessionVariable); id != "" {
			return id
		}
	}
	return ""
}

// AddsToShellPath says that the agent's shell may have system folders on its PATH that this hook lacks.
func (e Event) AddsToShellPath() bool { return e.adapter().traits().sessionVariable != "" }

// unsetForced unsets each of the variables that has the value which the client forces.
func unsetForced(value string, names ...string) {
	for _, name := range names {
		if os.Getenv(name) == value {
			_ = os.Unsetenv(name)
		}
	}
}

// unsetGitSettingsFrom drops a client's own among the GIT_CONFIG_KEY_n variables.
// They follow the user's, and start with the given setting.
func unsetGitSettingsFrom(firstKey, firstValue string) {
	const mostSettings = 100
	key := func(i int) string { return "GIT_CONFIG_KEY_" + strconv.Itoa(i) }
	value := func(i int) string { return "GIT_CONFIG_VALUE_" + strconv.Itoa(i) }
	count, _ := strconv.Atoi(os.Getenv("GIT_CONFIG_COUNT"))
	count = min(count, mostSettings)
	for first := count - 1; first >= 0; first-- {
		if os.Getenv(key(first)) != firstKey || os.Getenv(value(first)) != firstValue {
			continue
		}
		for i := first; i < count; i++ {
			_ = os.Unsetenv(key(i))
			_ = os.Unsetenv(value(i))
		}
		_ = os.Setenv("GIT_CONFIG_COUNT", strconv.Itoa(first))
		unsetForced("0", "GIT_CONFIG_COUNT")
		return
	}
}
