package clients

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"turngate/checks/checkout"
	"turngate/hookio"
)

// The files of a Claude Code plugin, as slash paths from its top.
const (
	PluginManifest  = ".claude-plugin/plugin.json"
	PluginHooksFile = "hooks/hooks.json"
)

// PluginVariable holds the top of the plugin whose hook is running.
const PluginVariable = "CLAUDE_PLUGIN_ROOT"

// PluginStopTimeout is the longest [stop] timeout that the plugin's entries allow for. They serve every project.
const PluginStopTimeout = time.Hour

const pluginFlag = "--plugin"

// PluginHooks is the text of the plugin's hooks file: the entries that install writes, for the plugin's binary.
func PluginHooks(binary string, windows bool) (string, error) {
	program := "${" + PluginVariable + "}/" + binary
	groups := *claude.format.(*hookGroups)
	groups.command = func(Launcher, hookio.Client, hookio.Kind) (string, []string) {
		return program, []string{"hook", pluginFlag}
	}
	groups.backgroundCommand = func(Launcher) (string, []string) {
		if windows {
			return program, []string{"hook", backgroundFlag, pluginFlag}
		}
		// A client that dropped the args would verify twice.
		return fmt.Sprintf(`exec "%s" hook %s %s`, program, backgroundFlag, pluginFlag), nil
	}
	text, err := groups.rewrite(&claude, nil, Registration{Events: claude.Events(PluginStopTimeout)}, &Receipt{})
	if err != nil {
		return "", err
	}
	return *text, nil
}

// A Plugin is turngate's, as Claude Code has installed it.
type Plugin struct {
	ID     string // NAME@MARKETPLACE
	Folder string
}

// EnabledPlugin finds the plugin that the client loads in a checkout.
func (p *Profile) EnabledPlugin(root checkout.Checkout) (Plugin, bool) {
	if p != &claude {
		return Plugin{}, false
	}
	all := p.Loaded(root)
	for _, s := range all {
		for _, id := range s.JSON.Get("enabledPlugins.@keys").Array() {
			enabled, _ := Setting(all, "enabledPlugins."+gjson.Escape(id.Str))
			if !strings.HasPrefix(id.Str, Marker+"-") || !enabled.Bool() {
				continue
			}
			plugin := Plugin{ID: id.Str, Folder: PluginFolder(id.Str)}
			if settings, _ := plugin.Settings(); settings.HasHooks() {
				return plugin, true
			}
		}
	}
	return Plugin{}, false
}

// PluginFolder is where the installed version of a plugin is, or "".
func PluginFolder(id string) string {
	installed := TextOf(filepath.Join(hookio.UserFolder(hookio.Claude), "plugins", "installed_plugins.json"))
	return gjson.Get(installed, "plugins."+gjson.Escape(id)+".0.installPath").Str
}

// Settings reads the plugin's entries, with its folder in place of the variable.
func (plugin Plugin) Settings() (Settings, bool) {
	if !filepath.IsAbs(plugin.Folder) {
		return Settings{}, false
	}
	s, ok := claude.ReadSettings(FromPlugin, filepath.Join(plugin.Folder, PluginHooksFile))
	for i, h := range s.Hooks {
		s.Hooks[i].Command = strings.ReplaceAll(h.Command, "${"+PluginVariable+"}", filepath.ToSlash(plugin.Folder))
	}
	return s, ok
}

// withRunningPlugin adds the plugin's entries to a session's settings, if this process is one of them.
func (p *Profile) withRunningPlugin(all []Settings) []Settings {
	running := Plugin{Folder: os.Getenv(PluginVariable)}
	if s, ok := running.Settings(); ok && p == &claude {
		return append([]Settings{s}, all...)
	}
	return all
}

// SettingsAnswer says whether the session's settings start turngate for a kind of event, which the plugin then
// leaves to them.
func SettingsAnswer(root checkout.Checkout, kind hookio.Kind) bool {
	answers := func(h Hook) bool {
		isForKind := func(e Event) bool { return e.Name == h.Event && e.Kind == kind }
		switch {
		case !slices.ContainsFunc(claude.events, isForKind), h.IsBackground(), h.programIsGone():
			return false
		case kind == hookio.BeforeTool && !h.SeesEveryTool():
			return false
		default:
			return !strings.Contains(h.Command, lookUp) || h.findsProgram(root)
		}
	}
	return slices.ContainsFunc(claude.loadedInSession(root), func(s Settings) bool {
		return s.Scope != FromPlugin && slices.ContainsFunc(s.Hooks, answers)
	})
}

// findsProgram looks where a shared entry does. One that finds nothing lets every call pass.
func (h Hook) findsProgram(root checkout.Checkout) bool {
	home, _ := os.UserHomeDir()
	programs := []string{root.GitSetting(ProgramKey), Marker, filepath.Join(home, "go", "bin", Marker)}
	if strings.Contains(h.Command, NpmLauncher) {
		programs = append(programs, filepath.Join(root.Top, npmLauncherPath))
		programs = append(programs, filepath.Join(root.Main().Top, npmLauncherPath))
	}
	return slices.ContainsFunc(programs, func(program string) bool {
		_, err := exec.LookPath(program)
		return err == nil
	})
}
