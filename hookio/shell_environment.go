package hookio

import "os"

// LeaveAgentShell takes out of this process's environment what a client forces on the agent's commands
// but not on its hooks, so that the agent's own run and the Stop after it check the same thing.
// A value of the user's that the client overwrote is lost, and the two then differ as they should.
func LeaveAgentShell() {
	for _, a := range adapters {
		a.leaveShell()
	}
}

// unsetForced unsets each of the variables that has the value which the client forces.
func unsetForced(value string, names ...string) {
	for _, name := range names {
		if os.Getenv(name) == value {
			_ = os.Unsetenv(name)
		}
	}
}
