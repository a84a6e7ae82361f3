package detect

import (
	"slices"
	"strings"

	"turngate/checks/ecosystem"
)

// A hazard is why a script cannot serve as a check, worded to follow its name.
type hazard string

const (
	harmless   hazard = ""
	discards   hazard = "discards work or data"
	rewrites   hazard = "rewrites files"
	watches    hazard = "keeps running"
	cleans     hazard = "deletes what other checks may be using"
	recurses   hazard = "calls turngate"
	releases   hazard = "commits or publishes"
	compiles   hazard = "writes the compiler's output"
	onlyPrints hazard = "cannot fail"
	compares   hazard = "checks only what differs from another branch"
)

// hazardOf adds to the commands' own hazards those that depend on the project's files.
func (f folder) hazardOf(t trace) hazard {
	h := t.all.hazard()
	isTestOrBuild := slices.ContainsFunc(t.leaves, func(leaf placedCommand) bool {
		known, found := leaf.words.tool()
		return !found || known.role == roleTest
	})
	emits := slices.ContainsFunc(t.leaves, func(leaf placedCommand) bool {
		return folder{project: f.project, dir: leaf.dir}.emits(leaf.words)
	})
	switch {
	case h != harmless:
		return h
	case t.cleans:
		return cleans
	case emits && !isTestOrBuild && !slices.ContainsFunc(t.all, command.delegates):
		return compiles
	}
	return harmless
}

// hazard is the first among the commands. Discarding and publishing come first: such a script is no fix either.
func (cs commands) hazard() hazard {
	if slices.ContainsFunc(cs, command.discards) {
		return discards
	}
	if slices.ContainsFunc(cs, command.releases) {
		return releases
	}
	for _, c := range cs {
		if h := c.hazard(); h != harmless {
			return h
		}
	}
	return harmless
}

func (c command) hazard() hazard {
	switch {
	case c.runs("turngate run", "turngate hook") || c[0] == "turngate":
		return recurses
	case c.onlyNamesTools():
		return harmless
	case c.watches():
		return watches
	case c.rewrites():
		return rewrites
	case c.is("prettier") && !c.runsScripts() && !c.has("--check", "-c", "--list-different", "-l"):
		return onlyPrints
	case c.runs("nx affected"), c.delegates() && containsAny(strings.Join(c, " "), "--affected", "--since", "...["):
		return compares
	}
	return harmless
}

var releasePhrases = []string{
	"git push", "git commit", "npm publish", "pnpm publish", "yarn publish", "cargo publish", "uv publish",
	"poetry publish", "twine upload", "gem push", "docker push", "nuget push", "hex.publish", "mvn* deploy",
	"gradle* publish*", "changeset publish", "deno publish", "jsr publish", "gh release",
}

func (c command) releases() bool {
	return !c.has("--dry-run") && slices.ContainsFunc(releasePhrases, c.hasInOrder)
}

// formatters rewrite files unless they are given one of the flags.
var formatters = []struct{ phrases, checkFlags []string }{
	{
		phrases: []string{
			"go mod tidy", "golangci-lint fmt", "cargo fmt", "rustfmt", "black", "isort", "ruff format", "deno fmt",
			"terraform fmt", "hatch fmt",
		},
		checkFlags: []string{"--check", "--check-only", "--diff", "-diff", "-check", "-c"},
	},
	{phrases: []string{"oxfmt"}, checkFlags: []string{"--check", "--list-different"}},
	{phrases: []string{"mix format"}, checkFlags: []string{"--check-formatted", "--dry-run"}},
	{phrases: []string{"dotnet format"}, checkFlags: []string{"--verify-no-changes"}},
	{phrases: []string{"dotnet csharpier"}, checkFlags: []string{"--check", "check"}},
	{phrases: []string{"php-cs-fixer fix", "rector"}, checkFlags: []string{"--dry-run"}},
	{phrases: []string{"pint"}, checkFlags: []string{"--test"}},
	{phrases: []string{"swiftformat"}, checkFlags: []string{"--lint", "--dryrun"}},
}

// onlyCheckFormat says whether harmless commands show that they are there to check, and not to format.
func (cs commands) onlyCheckFormat() bool {
	return slices.ContainsFunc(cs, func(c command) bool {
		known, found := c.tool()
		return c.has("--check", "--list-different") || found && known.toolchain != ecosystem.Go
	})
}

func (c command) onlyNamesTools() bool {
	return c.runs("pip install", "npm install", "npm i", "go install", "command -v", "which", "tool install",
		"pipx install", "cargo install", "gem install", "brew install", "apt install", "apt-get install")
}

func (c command) watches() bool {
	byFlag := c.has("--watch", "--watchAll", "--ui", "--looponfail")
	byShortFlag := c.has("-w") && c.runs("tsc", "vue-tsc", "vitest", "mocha", "ava")
	return byFlag || byShortFlag || c.runs("nodemon", "ptw", "pytest-watch", "watchexec", "entr", "cargo watch",
		"vitest watch", "vitest dev", "cypress open", "turbo watch", "dotnet watch", "mix test.watch", "bacon")
}

var rewriteFlags = []string{
	"--fix", "--write", "--apply", "--apply-unsafe", "--in-place", "--autocorrect", "--fix-only",
	"--updateSnapshot", "--update-snapshots", "--snapshot-update",
}

func (c command) rewrites() bool {
	switch {
	case c.has(rewriteFlags...),
		c.has("-w") && c.runs("gofmt", "goimports", "gofumpt", "prettier", "shfmt"),
		c.has("-i") && c.runs("sed", "clang-format", "yapf", "autopep8", "swift-format", "swift format"),
		c.has("-a", "-A", "-x", "--autocorrect-all", "--auto-correct") && c.runs("rubocop"),
		c.runs("phpcbf", "rubocop:autocorrect", "pyupgrade", "composer update", "cargo update"),
		c.has("-u", "--update") && c.runs("jest", "vitest"),
		c.runs("go fmt", "go generate", "go get", "go mod vendor", "go fix", "cargo fix", "dprint fmt"),
		c.runs("pre-commit run", "prek run", "lint-staged", "spotless:apply", "spotlessApply"):
		return true
	}
	// In "npm run black" the word is a script's name, and the script will show what it does.
	if c.has("--version") || c.callsOneScript() && c.has("run") {
		return false
	}
	for _, row := range formatters {
		if c.runs(row.phrases...) && !c.has(row.checkFlags...) {
			return true
		}
	}
	return false
}

// discardingPhrases are the commands that throw away uncommitted work, a database's rows or a volume.
var discardingPhrases = []string{
	"hg revert", "hg purge", "hg update -C", "svn revert", "jj restore", "jj abandon",
	"migrate reset", "migrate dev", "migrate drop", "migrate down", "migrate revert", "migrate redo",
	"db reset", "db drop", "database reset", "database drop", "migration redo", "migration revert",
	"*db:drop*", "*db:reset*", "*db:purge*", "db:wipe", "db:truncate_all", "db:schema:load", "db:seed:replant",
	"db:migrate:reset", "db:migrate:undo*", "db:rollback", "schema:drop", "doctrine:*:drop",
	"ecto.rollback", "migrate:fresh", "migrate:refresh", "migrate:reset", "migrate:rollback", "ecto.drop", "ecto.reset",
	"* --force-reset", "* --accept-data-loss", "alembic downgrade", "flyway clean", "flyway:clean", "flywayClean",
	"liquibase dropAll", "liquibase drop-all", "goose reset", "goose down*", "dbmate drop", "dbmate down",
	"manage.py flush", "manage.py reset_db", "django-admin flush", "dropdb", "mysqladmin drop", "pg_restore --clean",
	"*compose down -v", "*compose down --volumes", "*compose rm -*v*", "*compose up -V", "volume rm", "volume remove",
	"docker prune", "podman prune", "supabase stop --no-backup", "vagrant destroy", "terraform destroy",
	"kubectl delete",
}

// discardingStatements are the same in a database's own language, in lower case.
var discardingStatements = []string{
	"drop database", "drop schema", "drop table", "truncate table", "delete from", "psql truncate",
	"flushall", "flushdb", "*.dropdatabase",
}

func (c command) discards() bool {
	if c.onlyNamesTools() || c.is("grep", "rg", "git grep") {
		return false
	}
	return c.discardsThroughTool() || slices.ContainsFunc(discardingStatements, c.lowerCase().hasInOrder)
}

func (c command) discardsThroughTool() bool {
	return c.discardsThroughGit() || slices.ContainsFunc(discardingPhrases, c.hasInOrder)
}

func (c command) discardsThroughGit() bool {
	rest, isGit := c.after("git")
	for len(rest) > 1 && rest[0] != "" && rest[0][0] == '-' {
		if rest[0] == "-C" || rest[0] == "-c" {
			rest = rest[1:]
		}
		rest = rest[1:]
	}
	if !isGit || len(rest) == 0 {
		return false
	}
	switch rest[0] {
	case "checkout", "restore", "reset", "switch", "rm":
		return true
	case "stash":
		return !rest.has("list", "show")
	case "clean":
		return !rest.has("-n", "--dry-run", "-nd", "-ndx")
	case "checkout-index", "read-tree", "submodule", "worktree":
		return rest.has("-f", "--force", "--reset")
	case "apply":
		return rest.has("-R", "--reverse")
	}
	return false
}
