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
type gate struct{ path, what string }

const (
	gateConfig   = "the project's checks and guard rules"
	gateSettings = "a client's hook settings"
	gateHooks    = "git's hooks or the settings that enable them"
	gateTurngate = "turngate's own binary or state"
)

// gateAt returns the gate that an effect changes, or nil.
func (j *judge) gateAt(e shell.Effect, at location) *gate {
	if j.isConfig(e.Path) {
		return &gate{e.Path, gateConfig}
	}
	// Listing the gates reads a dozen files, which an ordinary edit must not wait for.
	if e.Op == shell.AddWorktree || e.Origin == "" && !j.mayBeSetUp(e.Path, at) {
		return nil
	}
	gates := j.listGates()
	if at.zone == ownWorktree {
		gates = slices.Concat(gates, j.projectGates(at.top), []gate{{paths.Join(at.top, checkout.ConfigName), gateConfig}})
	}
	if submodule := j.submoduleGates(e.Path); submodule != nil {
		gates = slices.Concat(gates, submodule)
	}
	for i, g := range gates {
		// Logs are only a record, and "find . -name '*.log' -delete" meets them.
		isLog := g.what == gateTurngate && e.Op == shell.Remove && path.Ext(e.Path) == ".log"
		if j.style.Holds(g.path, e.Path) && !j.style.Holds(g.path, j.top) && !isLog {
			return &gates[i]
		}
	}
	return nil
}

// mayBeSetUp rules out, by its name alone, that most of a project or a temp folder is a gate or a client's instructions.
func (j *judge) mayBeSetUp(name string, at location) bool {
	if at.zone != outside {
		return looksLikeSetUp(at.rel) || strings.HasPrefix(path.Base(at.top), ".")
	}
	rel, inside := j.style.Rel(j.temporaryDir(name), name)
	return !inside || looksLikeSetUp(rel) || j.style.Holds(j.style.Slash(j.Root.CommonDir), name)
}

func looksLikeSetUp(rel string) bool {
	for name := range strings.SplitSeq(strings.ToLower(rel), "/") {
		switch name {
		case checkout.ConfigName, "pre-commit", "settings.json", "settings.local.json", "hooks.json", "config.toml", "turngate", "turngate.exe":
			return true
		}
		if strings.HasPrefix(name, ".") && name != ".." {
			return true
		}
	}
	return false
}

// isConfig says whether a path is the checks.toml in force, or the file that it links to.
func (j *judge) isConfig(name string) bool {
	if !strings.EqualFold(path.Ext(name), ".toml") {
		return false
	}
	inForce := j.config.get(func() string { return j.style.Slash(j.Root.ConfigPath()) })
	return j.style.Same(name, paths.Join(j.top, checkout.ConfigName)) || j.style.Same(name, inForce) || j.style.Same(name, j.real(inForce))
}

func (j *judge) listGates() []gate {
	return j.gates.get(func() []gate {
		places := j.clientPlaces()
		gates := j.gatesOf(gateConfig, paths.Join(j.top, checkout.ConfigName), j.Root.ConfigPath())
		gates = append(gates, j.gatesOf(gateSettings, places.Settings...)...)
		gates = append(gates, j.gatesOf(gateTurngate, places.Turngate...)...)
		// A client that moves into a worktree keeps the main checkout's settings loaded.
		for _, project := range slices.Compact([]string{j.real(places.Project), j.top, j.style.Slash(j.Root.Main().Top)}) {
			gates = append(gates, j.projectGates(project)...)
		}
		if !j.Root.InGit() {
			return gates
		}
		common, own := j.style.Slash(j.Root.CommonDir), j.style.Slash(j.Root.GitDir)
		gates = append(gates, j.gatesOf(gateTurngate, j.Root.StateDir(), j.Root.SharedStateDir())...)
		gates = append(gates, j.gatesOf(gateHooks, common+"/hooks", common+"/config", own+"/config.worktree")...)
		gates = append(gates, j.gatesOf(gateHooks, j.movedHooks(common)...)...)
		if j.Root.Linked() {
			gates = append(gates, gate{j.top + "/.git", gateHooks})
		}
		return gates
	})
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

func (j *judge) projectGates(project string) (gates []gate) {
	if project == "" {
		return nil
	}
	for _, rel := range j.clientPlaces().ProjectSettings {
		gates = append(gates, j.gatesOf(gateSettings, paths.Join(project, rel))...)
	}
	return gates
}

// gatesOf lists a symlink both as itself and as what it points to.
func (j *judge) gatesOf(what string, names ...string) (gates []gate) {
	for _, name := range names {
		if name = j.style.Slash(name); !j.style.IsAbs(name) {
			continue
		}
		itself, node := j.realDisk().Resolve(name, false)
		if gates = append(gates, gate{itself, what}); node.Kind == paths.Link {
			gates = append(gates, gate{j.real(name), what})
		}
	}
	return gates
}

// movedHooks finds the pre-commit hook where core.hooksPath, as husky sets it, puts it.
func (j *judge) movedHooks(commonDir string) (hooks []string) {
	_, node := j.realDisk().Resolve(commonDir+"/config", true)
	config, _ := node.Read()
	for line := range strings.Lines(config) {
		key, value, _ := strings.Cut(line, "=")
		if !strings.EqualFold(strings.TrimSpace(key), "hooksPath") {
			continue
		}
		dir := strings.Trim(strings.TrimSpace(value), `"`)
		if rest, ok := strings.CutPrefix(dir, "~/"); ok {
			dir = paths.Join(j.Getenv("HOME"), rest)
		}
		dir = j.style.Abs(j.top, dir)
		hooks = append(hooks, dir+"/pre-commit", strings.TrimSuffix(dir, "/_")+"/pre-commit")
	}
	return hooks
}
