package install

import (
	"io/fs"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"runtime"
	"slices"

	"turngate/checks"
	"turngate/checks/checkout"
	"turngate/checks/ecosystem"
	"turngate/checks/fspath"
	"turngate/cmd/internal/clients"
	"turngate/runner/state"
)

// sandboxFor returns the sandbox that a client's settings should have, or nil. One that an earlier install turned
// on stays on, and is brought up to date.
func (r Request) sandboxFor(client *clients.Profile) *clients.Sandbox {
	if !client.HasSandbox || r.Scope == clients.User {
		return nil
	}
	if !r.Sandbox && SandboxReceipt(r.Root, client) == nil {
		return nil
	}
	return &clients.Sandbox{DenyWrite: DenyWrite(r.Root.Top, r.Guard)}
}

// SandboxReceipt returns what install has changed of a client's sandbox in a project, or nil if it has not.
func SandboxReceipt(root checkout.Checkout, client *clients.Profile) *clients.SandboxReceipt {
	for _, settings := range client.Loaded(root) {
		if !settings.HasProjectHooks() {
			continue
		}
		receipt, _ := state.Load[clients.Receipt](Request{Root: root}.receiptFile(settings.Path))
		if receipt.Sandbox != nil {
			return receipt.Sandbox
		}
	}
	return nil
}

func (r Request) noteSandbox(plan *Plan, client *clients.Profile, sandbox *clients.Sandbox) {
	if sandbox == nil {
		return
	}
	if len(sandbox.DenyWrite) == 0 {
		plan.add(client.Name(), nil, "the sandbox is on; checks.toml protects no file yet")
	} else {
		plan.add(client.Name(), nil, "the sandbox is on, and keeps commands from writing %s",
			FirstFew(sandbox.DenyWrite))
	}
	if obstacle := SandboxObstacle(); obstacle != "" {
		plan.add(client.Name(), nil, "next: %s", obstacle)
	}
}

// SandboxObstacle says what the user must do before the sandbox can start on this machine, or returns "".
func SandboxObstacle() string {
	switch runtime.GOOS {
	case "windows":
		return "run the client under WSL, since on Windows itself the sandbox may not start"
	case "linux":
		for _, program := range []string{"bwrap", "socat"} {
			if _, err := exec.LookPath(program); err != nil {
				return "install bubblewrap and socat, without which commands run outside the sandbox"
			}
		}
	}
	return ""
}

// DenyWrite spells out the paths to which the rules deny every change, as the sandbox takes them. On Linux it
// ignores wildcards, so a pattern with one stands for what it matches now.
func DenyWrite(top string, guard checks.Guard) []string {
	var names []string
	for _, rule := range guard.Rules {
		if rule.DeniesAll() {
			names = append(names, protectedPaths(top, rule.Paths)...)
		}
	}
	home, _ := os.UserHomeDir()
	var entries []string
	for _, name := range names {
		if rel, inHome := checkout.Within(home, name); inHome {
			name = "~/" + rel
		} else if !filepath.IsAbs(name) {
			name = "./" + name
		}
		entries = append(entries, name)
	}
	slices.Sort(entries)
	return slices.Compact(entries)
}

// protectedPaths lists the outermost files and folders that patterns match as a whole.
func protectedPaths(top string, patterns checks.Patterns) []string {
	hasExceptions := slices.ContainsFunc(patterns.Lines(), func(line string) bool { return line[0] == '!' })
	isWhole := func(name string, isDir bool) bool {
		const anyName = "\x00"
		if !isDir {
			return patterns.Match(name)
		}
		return patterns.MatchDir(name) || !hasExceptions && name != "" && patterns.Match(name+"/"+anyName)
	}
	var found []string
	for _, root := range patterns.Roots() {
		// What a pattern spells out is denied even before it exists.
		if isWhole(root, true) {
			found = append(found, root)
			continue
		}
		start := fspath.From(top, root)
		// What cannot be read shows no match.
		_ = fs.WalkDir(os.DirFS(start), ".", func(rel string, entry fs.DirEntry, err error) error {
			if err != nil || rel == "." {
				return nil
			}
			name := path.Join(root, rel)
			whole := isWhole(name, entry.IsDir())
			if whole {
				found = append(found, name)
			}
			if entry.IsDir() && (whole || !patterns.MayMatchUnder(name) || isForeign(filepath.Join(start, rel))) {
				return fs.SkipDir
			}
			return nil
		})
	}
	return found
}

// isForeign says whether a folder holds git's own files, installed packages or another worktree.
func isForeign(dir string) bool {
	other, isCheckout := checkout.At(dir)
	return ecosystem.IsHandledWhole(filepath.Base(dir)) || isCheckout && other.Linked()
}
