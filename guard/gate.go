package guard

import (
	"path"
	"slices"
	"strings"

	"turngate/checks/checkout"
	"turngate/guard/paths"
	"turngate/guard/shell"
)

// A gate is a file or folder that decides whether, or how, the agent's work is checked.
type gate struct {
	path string
	kind gateKind
}

// A gateKind says what a gate is, in the words of a reason.
type gateKind string

const (
	gateConfig   gateKind = "the project's checks and guard rules"
	gateSettings gateKind = "a client's hook settings"
	gateHooks    gateKind = "git's hooks or the settings that enable them"
	gateTurngate gateKind = "turngate's own binary or state"
)

// gateAt returns the gate that an effect changes, or nil.
func (j *judge) gateAt(e shell.Effect, at location) *gate {
	if j.isConfig(e.Path) {
		return &gate{path: e.Path, kind: gateConfig}
	}
	if j.changesNpmPackage(e, at) {
		return &gate{path: e.Path, kind: gateTurngate}
	}
	// Listing the gates reads a dozen files, which an ordinary edit must not wait for.
	if e.Op == shell.AddWorktree || e.Origin == "" && !j.mayBeSettings(e.Path, at) {
		return nil
	}
	gates := j.listGates()
	if at.zone == ownWorktree {
		config := gate{path: paths.Join(at.top, checkout.ConfigName), kind: gateConfig}
		gates = slices.Concat(gates, j.projectGates(at.top), []gate{config})
	}
	if name := path.Base(e.Path); name == "pre-commit" || name == "pre-push" {
		gates = slices.Concat(gates, j.gatesOf(gateHooks, j.movedHooks(true)...))
	}
	if submodule := j.submoduleGates(e.Path); submodule != nil {
		gates = slices.Concat(gates, submodule)
	}
	for i, g := range gates {
		// A gate that holds the root does not count: the user started the session there.
		inGate := j.style.Holds(g.path, e.Path) && !j.style.Holds(g.path, j.top)
		// Logs are only a record, and "find . -name '*.log' -delete" meets them.
		removesLog := g.kind == gateTurngate && e.Op == shell.Remove && path.Ext(e.Path) == ".log"
		if inGate && !removesLog {
			return &gates[i]
		}
	}
	return nil
}

// mayBeSettings says whether a path could be a gate or a client's instructions. It reads no file, and rules
// out most of a project, a temp folder or an opened one.
func (j *judge) mayBeSettings(name string, at location) bool {
	if at.zone != outside {
		return looksLikeSettings(at.rel) || strings.HasPrefix(path.Base(at.top), ".")
	}
	rel, isOpen := j.style.Rel(j.temporaryDir(name), name)
	if !isOpen && j.isGranted(name, at) {
		rel, isOpen = j.style.Between(j.top, name), true
	}
	return !isOpen || looksLikeSettings(rel) || j.style.Holds(j.style.Slash(j.Root.CommonDir), name)
}

// looksLikeSettings says whether a relative path has a hidden name in it, or the name of a gate.
func looksLikeSettings(rel string) bool {
	for name := range strings.SplitSeq(strings.ToLower(rel), "/") {
		switch name {
		case checkout.ConfigName, "pre-commit", "settings.json", "settings.local.json", "hooks.json", "config.toml",
			"opencode.json", "opencode.jsonc", "pre-push", "turngate", "turngate.exe":
			return true
		}
		if strings.HasPrefix(name, ".") && name != ".." {
			return true
		}
	}
	return false
}

// isConfig says whether a path is the root's checks.toml, the one in force, or the file that this links to.
func (j *judge) isConfig(name string) bool {
	if !strings.EqualFold(path.Ext(name), ".toml") {
		return false
	}
	own := paths.Join(j.top, checkout.ConfigName)
	inForce := j.config.get(func() string { return j.style.Slash(j.Root.ConfigPath()) })
	return j.style.Same(name, own) || j.style.Same(name, inForce) || j.style.Same(name, j.real(inForce))
}

// listGates lists the gates of the root and of the user.
func (j *judge) listGates() []gate {
	return j.gates.get(func() []gate {
		places := j.clientPlaces()
		gates := j.gatesOf(gateConfig, paths.Join(j.top, checkout.ConfigName), j.Root.ConfigPath())
		gates = append(gates, j.gatesOf(gateSettings, places.Settings...)...)
		gates = append(gates, j.gatesOf(gateTurngate, places.Turngate...)...)
		// A client that moves into a worktree keeps the main checkout's settings loaded.
		projects := []string{j.real(places.Project), j.top, j.style.Slash(j.Root.Main().Top)}
		for _, project := range slices.Compact(projects) {
			gates = append(gates, j.projectGates(project)...)
		}
		return append(gates, j.gitGates()...)
	})
}

// gitGates lists the gates that git reads, and turngate's state in the git directory.
func (j *judge) gitGates() []gate {
	if !j.Root.InGit() {
		return nil
	}
	common, own := j.style.Slash(j.Root.CommonDir), j.style.Slash(j.Root.GitDir)
	gates := j.gatesOf(gateTurngate, j.Root.StateDir(), j.Root.SharedStateDir())
	gates = append(gates, j.gatesOf(gateHooks, common+"/hooks", common+"/config", own+"/config.worktree")...)
	gates = append(gates, j.gatesOf(gateHooks, j.movedHooks(false)...)...)
	if j.Root.Linked() {
		gates = append(gates, gate{path: j.top + "/.git", kind: gateHooks})
	}
	return gates
}

// submoduleGates lists the gates around a path in the git directory of a submodule that has turngate installed.
// That directory lies in the root's, and so outside the submodule's own checkout.
func (j *judge) submoduleGates(name string) []gate {
	modules := j.style.Slash(j.Root.GitDir) + "/modules"
	if !j.Root.InGit() || !j.style.Holds(modules, name) {
		return nil
	}
	for dir := name; !j.style.Same(dir, modules); dir = j.style.Parent(dir) {
		submodule := checkout.Checkout{GitDir: j.native(dir), CommonDir: j.native(dir)}
		if submodule.Installed() {
			hooks := j.gatesOf(gateHooks, dir+"/hooks", dir+"/config")
			return append(hooks, j.gatesOf(gateTurngate, submodule.StateDir())...)
		}
	}
	return nil
}

// projectGates lists every client's hook settings in a project's folder.
func (j *judge) projectGates(project string) []gate {
	if project == "" {
		return nil
	}
	var gates []gate
	for _, rel := range j.clientPlaces().ProjectSettings {
		gates = append(gates, j.gatesOf(gateSettings, paths.Join(project, rel))...)
	}
	return gates
}

// gatesOf makes gates of absolute paths. A symlink is one both itself and where it points.
func (j *judge) gatesOf(kind gateKind, names ...string) []gate {
	var gates []gate
	for _, name := range names {
		name = j.style.Slash(name)
		if !j.style.IsAbs(name) {
			continue
		}
		itself, node := j.realDisk().Resolve(name, false)
		gates = append(gates, gate{path: itself, kind: kind})
		if node.Kind == paths.Link {
			gates = append(gates, gate{path: j.real(name), kind: kind})
		}
	}
	return gates
}
