package detect

import (
	"slices"
	"strings"

	"turngate/checks/ecosystem"
)

func detectRust(f folder) {
	isWorkspace := func(f folder) bool { return strings.Contains(f.read("Cargo.toml"), "[workspace") }
	if !isWorkspace(f) && slices.ContainsFunc(f.above(), isWorkspace) {
		return
	}
	var inputs []string
	for _, manifest := range f.list("Cargo.toml") {
		member := folder{project: f.project, dir: f.path(strings.TrimSuffix(manifest, "Cargo.toml"))}
		inputs = append(inputs, member.outside(pathValues(member.read("Cargo.toml")))...)
	}
	flags, all := "", ""
	if isWorkspace(f) {
		flags, all = " --workspace", " --all"
	}
	// Without --locked cargo rewrites a lock file that is out of date.
	if slices.Contains(f.list("Cargo.lock"), "Cargo.lock") {
		flags += " --locked"
	} else if !f.ignores("Cargo.lock") {
		f.note(`cargo will write %s; run "cargo generate-lockfile" first, and commit or ignore it`,
			f.path("Cargo.lock"))
	}
	f.needsIgnoring("target")
	// Clippy and rustfmt come with the toolchain, as go vet and gofmt do.
	// They get no glob: include_str!, #[path] and build.rs may name any file.
	test := Check{
		role: roleTest, Run: "cargo test" + flags + " --no-fail-fast",
		inputs: inputs, slow: true, doneBy: []string{"cargo test", "cargo nextest"},
	}
	lint := Check{
		role: roleLint, Run: "cargo clippy" + flags + " --all-targets -- -D warnings",
		inputs: inputs, slow: true, readOnly: true, doneBy: []string{"cargo clippy"},
		comment: `Drop "-- -D warnings" to let warnings pass.`,
	}
	format := Check{
		role: roleFormat, Run: "cargo fmt" + all + " --check", Fix: "cargo fmt" + all,
		readOnly: true, doneBy: []string{"cargo fmt"},
	}
	f.propose(ecosystem.Rust, "Rust", "Cargo.toml", test, lint, format)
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
