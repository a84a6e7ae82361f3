package hookio

// An adapter is all that this package knows of one client. It lives in the file of that client's name.
type adapter interface {
	traits() *traits
	// recognize says how strongly a payload points to this client.
	recognize(p *payload) sign
	// kindOf knows the event names that this client brought in, and returns Ignored for any other.
	kindOf(event string) Kind
	// read completes an event that has the fields which all clients share.
	read(e *Event, p *payload)
	// answer returns the line to print, or nil to print nothing.
	answer(kind Kind, r Reply) []byte
	places(e *Event) Places
	// addedDirs lists the directories that the user added to the session.
	addedDirs(e *Event) []string
	// userFolder is where the client keeps its user's settings.
	userFolder() string
	// leaveShell unsets what the client forces on the commands that it starts, if this process is one of them.
	leaveShell()
}

// adapters has every client, in the order in which messages name them. The first is the default.
var adapters = [...]adapter{
	claudeAdapter{}, codexAdapter{}, geminiAdapter{}, cursorAdapter{}, copilotAdapter{}, openCodeAdapter{},
}

// traits are the plain facts about a client.
type traits struct {
	client Client
	// runsHooksOf is another client whose settings this one loads unasked, or "".
	runsHooksOf Client
	// canAsk says that it puts a hook's question to the user.
	canAsk bool
	// processVariable holds the client's process id. Without one, the client is the hook's parent.
	processVariable string
	// attendedVariable is "1" in a session that a person is watching. It is empty for a client that does not say.
	attendedVariable string
	// environmentVariable names a script that the agent's shell runs first. It may be empty.
	environmentVariable string
	// sessionVariable gives the session's id to the agent's commands, in a client that adds to their PATH.
	sessionVariable string

	// The files that register hooks, as slash paths. In a folder among them, any JSON file does.
	userSettings    []string // from the userFolder
	projectSettings []string // from a project folder
}

// A sign is how strongly a payload points to a client.
type sign int

const (
	noSign     sign = iota
	weakSign        // a field that other clients send too
	likelySign      // an event's name, or the look of a transcript's path
	sureSign        // a field that no other client sends
)

// Clients lists every client whose events can be read.
func Clients() []Client {
	names := make([]Client, len(adapters))
	for i, a := range adapters {
		names[i] = a.traits().client
	}
	return names
}

// adapterOf returns the default adapter and false for a client that has none.
func adapterOf(client Client) (adapter, bool) {
	for _, a := range adapters {
		if a.traits().client == client {
			return a, true
		}
	}
	return adapters[0], false
}

func (e *Event) adapter() adapter {
	a, _ := adapterOf(e.Client)
	return a
}

// senderOf finds the client that sent a payload. The name on the command line only narrows the choice, since
// some clients run the hooks of another. Of two with an equal sign, the later in the list wins.
// Variables are no evidence: an agent that another agent started inherits that one's.
func senderOf(p *payload, named Client) (adapter, bool) {
	sender, known := adapterOf(named)
	if !known && named != "" {
		return nil, false
	}
	strongest := weakSign
	for _, a := range adapters {
		t := a.traits()
		possible := named == "" || named == t.client || named == t.runsHooksOf
		if !possible {
			continue
		}
		if s := a.recognize(p); s >= strongest {
			sender, strongest = a, s
		}
	}
	return sender, true
}

// kindOf asks every adapter, as clients borrow each other's names and no two use one for different moments.
func kindOf(event string) Kind {
	for _, a := range adapters {
		if kind := a.kindOf(event); kind != Ignored {
			return kind
		}
	}
	return Ignored
}
