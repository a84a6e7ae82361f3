package clients

// A format is a way in which a file registers hooks. It works on the file's whole text, which need not be JSON.
type format interface {
	// read fills in what a file that is not blank holds. The error says why the client cannot read it.
	read(text string, into *Settings) error
	// rewrite is Profile.Rewrite.
	rewrite(p *Profile, text *string, want Registration, receipt *Receipt) (*string, error)
}

// A Registration is what a file should hold of turngate's. Its zero value is nothing.
type Registration struct {
	Launcher Launcher
	Events   []Event
	Sandbox  *Sandbox // nil to leave the client's own as the user has it
	// Manifest is the project's package.json, or "". A new JSON file is indented like it, since prettier
	// and biome know only .gitignore and so read that file too.
	Manifest string
	// RelayFor makes the file a relay, and lists the main checkouts that need it.
	RelayFor []string
}

// A Receipt holds what the rewritten text can no longer tell: what was there, but empty. Without one,
// whatever the removal of turngate's entries leaves empty is removed too.
// Receipts outlive releases, so a field keeps its JSON name and its meaning.
type Receipt struct {
	Folder bool    `json:"folder,omitempty"` // the file's folder was there, and empty
	Blank  *string `json:"blank,omitempty"`  // the text of a file that held only blanks
	// Above is how many levels above the file's folder the nearest folder was, if that one was empty.
	Above int `json:"above,omitempty"`
	// Padding has a key for each empty list or object, which is its path, and holds the blanks inside it.
	Padding map[string]string `json:"padding,omitempty"`
	Sandbox *SandboxReceipt   `json:"sandbox,omitempty"`
}

// Empty says that there is nothing to keep.
func (r *Receipt) Empty() bool {
	noFolder := !r.Folder && r.Above == 0
	return noFolder && r.Blank == nil && len(r.Padding) == 0 && r.Sandbox == nil
}

// Rewrite returns a settings file with exactly the wanted entries of turngate's, and all else as it was.
// Nil stands for no file. The receipt is the one from the last rewrite, and is brought up to date.
func (p *Profile) Rewrite(text *string, want Registration, receipt *Receipt) (*string, error) {
	return p.format.rewrite(p, text, want, receipt)
}
