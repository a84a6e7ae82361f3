package detect

import (
	"path"
	"slices"
	"strings"
)

func isCargoWorkspace(f folder) bool { return strings.Contains(f.read("Cargo.toml"), "[workspace") }

func isCargoMember(f folder) bool {
	return !isCargoWorkspace(f) && slices.ContainsFunc(f.above(), isCargoWorkspace)
}

func rustDefaults(f folder) []Check {
	if isCargoMember(f) {
		return nil
	}
	flags, all := "", ""
	if isCargoWorkspace(f) {
		flags, all = " --workspace", " --all"
	}
	// Without --locked cargo rewrites a lock file that is out of date.
	if f.lists("Cargo.lock") {
		flags += " --locked"
	}
	// Clippy and rustfmt come with the toolchain, as go vet and gofmt do.
	// They get no glob: include_str!, #[path] and build.rs may name any file.
	return []Check{
		{role: roleTest, Run: "cargo test" + flags + " --no-fail-fast"},
		{
			role: roleLint, Run: "cargo clippy" + flags + " --all-targets -- -D warnings", readOnly: true,
			comment: `Drop "-- -D warnings" to let warnings pass.`,
		},
		{role: roleFormat, Run: "cargo fmt" + all + " --check", Fix: "cargo fmt" + all, readOnly: true},
	}
}

func localCrates(f folder) []string {
	var inputs []string
	for _, manifest := range f.list("Cargo.toml") {
		member := f.sub(path.Dir(manifest))
		inputs = append(inputs, member.outside(pathValues(member.read("Cargo.toml")))...)
	}
	return inputs
}

func adviseRust(f folder) {
	if !f.lists("Cargo.lock") && !f.ignores("Cargo.lock") && !isCargoMember(f) {
		f.note(`cargo will write %s; run "cargo generate-lockfile" first, and commit or ignore it`,
			f.path("Cargo.lock"))
	}
}

// pathValues lists the values of the keys called path in a TOML file.
// That is how Cargo, uv and Poetry name a local package.
func pathValues(manifest string) []string {
	var values []string
	for line := range strings.Lines(manifest) {
		line, _, _ = strings.Cut(line, "#")
		for _, rest := range strings.Split(line, "path")[1:] {
			value, ok := strings.CutPrefix(strings.TrimSpace(rest), "=")
			value = strings.TrimSpace(value)
			isQuoted := strings.HasPrefix(value, `"`) || strings.HasPrefix(value, "'")
			if ok && isQuoted {
				value, _, _ = strings.Cut(value[1:], value[:1])
				values = append(values, value)
			}
		}
	}
	return values
}
