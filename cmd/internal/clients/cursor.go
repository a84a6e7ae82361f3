package clients

import "turngate/hookio"

var cursor = Profile{
	Client: hookio.Cursor,
	Title:  "Cursor",
	Host:   &claude,

	VariablePrefix:  "CURSOR_",
	HooksEveryWrite: false, // what it makes of a matcher is not known well enough
}
