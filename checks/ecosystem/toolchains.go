package ecosystem

import (
	"os"
	"path/filepath"
	"strings"

	"turngate/checks/fspath"
)

// A UserSetting is a file in which a toolchain keeps one user's settings for all projects.
type UserSetting struct {
	Variable string // names another place for Default, if it is set
	Default  string // relative to the home folder, or with InConfig to the system's folder for settings
	InConfig bool
	Under    string // the rest of the way, if Default is a folder
}

// UserSettings lists the files that commands such as go env -w and npm config set write.
func UserSettings() []UserSetting {
	return []UserSetting{
		{Variable: "GOENV", Default: "go/env", InConfig: true},
		{Variable: "CARGO_HOME", Default: ".cargo", Under: "config.toml"},
		{Variable: "CARGO_HOME", Default: ".cargo", Under: "config"},
		{Variable: "RUSTUP_HOME", Default: ".rustup", Under: "settings.toml"},
		{Variable: "RUSTUP_HOME", Default: ".rustup", Under: "update-hashes"},
		{Variable: "RUSTUP_HOME", Default: ".rustup", Under: "toolchains"},
		{Variable: "NPM_CONFIG_USERCONFIG", Default: ".npmrc"},
		{Default: ".yarnrc"},
		{Default: ".yarnrc.yml"},
		{Default: ".bunfig.toml"},
		{Default: "pnpm/rc", InConfig: true},
		{Default: "pypoetry/config.toml", InConfig: true},
		{Variable: "XDG_CONFIG_HOME", Default: ".config", Under: "pip/pip.conf"},
		{Default: ".mypy.ini"},
		{Default: ".pylintrc"},
		{Default: ".tool-versions"},
		{Default: ".bundle/config"},
		{Default: ".m2/settings.xml"},
		{Variable: "GRADLE_USER_HOME", Default: ".gradle", Under: "gradle.properties"},
		{Variable: "XDG_CONFIG_HOME", Default: ".config", Under: "mise/config.toml"},
		{Variable: "XDG_CONFIG_HOME", Default: ".config", Under: "uv/uv.toml"},
		{Variable: "XDG_CONFIG_HOME", Default: ".config", Under: "ruff/ruff.toml"},
		{Variable: "XDG_CONFIG_HOME", Default: ".config", Under: "ruff/pyproject.toml"},
		{Variable: "XDG_CONFIG_HOME", Default: ".config", Under: "mypy/config"},
		{Variable: "XDG_CONFIG_HOME", Default: ".config", Under: "black"},
		{Variable: "XDG_CONFIG_HOME", Default: ".config", Under: "rustfmt/rustfmt.toml"},
	}
}

// UserInstalls gives patterns for the folders into which tools install for one user. Scripts find them without PATH.
func UserInstalls() []UserSetting {
	return []UserSetting{
		{Variable: "GOBIN", Default: "go/bin"},
		{Variable: "GOPATH", Default: "go", Under: "bin"},
		{Variable: "CARGO_HOME", Default: ".cargo", Under: "bin"},
		{Default: ".local/bin"},
		{Variable: "PYTHONUSERBASE", Default: ".local", Under: "lib/python*/site-packages"},
		{Default: "Library/Python/*/lib/python/site-packages"},
	}
}

// InheritedFromAbove lists what tools look for in every folder above a project, and read if they find it.
func InheritedFromAbove() []string {
	return []string{
		"node_modules", "go.work", ".editorconfig", ".cargo/config.toml", "rust-toolchain.toml", ".tool-versions",
		"mise.toml", ".mise.toml", ".python-version", ".node-version", ".nvmrc", ".ruby-version",
	}
}

// IsPackagedFolder knows the folders on PATH that only the system's package manager fills. They hold thousands of
// programs, and it replaces one by renaming, so PackagedStamps can stand for them all.
func IsPackagedFolder(folder string) bool {
	return folder == "/bin" || folder == "/sbin" || folder == "/usr/bin" || folder == "/usr/sbin"
}

// PackagedStamps lists the folders and files whose own stamps move when the system's packages change.
func PackagedStamps() []string {
	return []string{
		"/bin", "/sbin", "/usr/bin", "/usr/sbin", "/etc/alternatives", "/var/lib/dpkg/status", "/var/lib/rpm/rpmdb.sqlite",
		"/var/lib/pacman/local", "/lib/apk/db/installed", "/var/db/xcode_select_link",
		"/Library/Developer/CommandLineTools/usr/bin",
	}
}

// BehindPathFolder gives patterns, relative to a folder on PATH, for what changes its programs' behaviour while
// they stay the same: a version manager's choice and installs behind its shims, and an interpreter's packages.
// A folder that matches counts by its own stamp, which moves when something is installed in it.
func BehindPathFolder(folder string) []string {
	if filepath.Base(folder) == "shims" {
		return []string{
			"../version", "../versions/*/bin", "../versions/*/lib/python*/site-packages",
			"../installs/*", "../installs/*/*/bin",
		}
	}
	if fspath.Lexists(filepath.Join(folder, "python3")) {
		return []string{"../lib/python*/*-packages", "../local/lib/python*/*-packages"}
	}
	return nil
}

// SitePackages lists the folders in which a Python environment keeps its packages.
func SitePackages(prefix string) []string {
	var sites []string
	candidates := []string{filepath.Join(prefix, "Lib", "site-packages")}
	versions, _ := os.ReadDir(filepath.Join(prefix, "lib"))
	for _, version := range versions {
		if strings.HasPrefix(version.Name(), "py") {
			candidates = append(candidates, filepath.Join(prefix, "lib", version.Name(), "site-packages"))
		}
	}
	for _, site := range candidates {
		if fspath.Exists(site) {
			sites = append(sites, site)
		}
	}
	return sites
}

// IsVirtualEnv says whether a folder is the top of a Python virtual environment.
func IsVirtualEnv(dir string) bool { return fspath.Exists(filepath.Join(dir, "pyvenv.cfg")) }
