package clients

import "turngate/hookio"

var copilot = Profile{
	Client: hookio.Copilot,
	Title:  "Copilot",
	Host:   &claude,

	VariablePrefix:  "COPILOT_",
	HooksEveryWrite: false, // what it makes of a matcher is not known well enough
}
