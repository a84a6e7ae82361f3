package detect

import "slices"

// A hazard is why a script cannot serve as a check, worded to follow its name.
type hazard string

const (
	harmless hazard = ""
	discards hazard = "discards work or data"
	rewrites hazard = "rewrites files"
	watches  hazard = "keeps running"
	cleans   hazard = "deletes what other checks may be using"
	recurses hazard = "calls turngate"
)

// hazard is the first among the commands. One that discards comes before all, as such a script is no fix either.
func (cs commands) hazard() hazard {
	if slices.ContainsFunc(cs, command.discards) {
		return discards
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
	}
	return harmless
}

func (c command) onlyNamesTools() bool {
	return c.runs("pip install", "npm install", "npm i", "go install", "command -v", "which")
}

func (c command) watches() bool {
	byFlag := c.has("--watch", "--watchAll", "--ui", "--looponfail")
	byShortFlag := c.has("-w") && c.runs("tsc", "vue-tsc", "vitest", "mocha", "ava")
	return byFlag || byShortFlag || c.runs("nodemon", "ptw", "pytest-watch", "watchexec", "entr", "cargo watch",
		"vitest watch", "vitest dev", "cypress open")
}

var rewriteFlags = []string{
	"--fix", "--write", "--apply", "--apply-unsafe", "--in-place", "--autocorrect", "--fix-only",
	"--updateSnapshot", "--update-snapshots", "--snapshot-update",
}

func (c command) rewrites() bool {
	switch {
	case c.has(rewriteFlags...),
		c.has("-w") && c.runs("gofmt", "goimports", "gofumpt", "prettier", "shfmt"),
		c.has("-i") && c.runs("sed", "clang-format", "yapf", "autopep8"),
		c.has("-u", "--update") && c.runs("jest", "vitest"),
		c.runs("go fmt", "go generate", "go get", "go mod vendor", "go fix", "cargo fix", "dprint fmt"),
		c.runs("pre-commit run", "prek run", "lint-staged", "spotless:apply", "spotlessApply"):
		return true
	}
	formats := c.runs("go mod tidy", "golangci-lint fmt", "cargo fmt", "rustfmt", "black", "isort", "ruff format",
		"deno fmt", "terraform fmt")
	return formats && !c.has("--check", "--check-only", "--diff", "-diff", "-check", "-c", "--version")
}

// discardingPhrases are the commands that throw away uncommitted work, a database's rows or a volume.
var discardingPhrases = []string{
	"hg revert", "hg purge", "hg update -C", "svn revert", "jj restore", "jj abandon",
	"migrate reset", "migrate dev", "migrate drop", "migrate down", "migrate revert", "migrate redo",
	"db reset", "db drop", "database reset", "database drop", "migration redo", "migration revert",
	"*db:drop*", "*db:reset*", "*db:purge*", "db:wipe", "db:truncate_all", "db:schema:load", "db:seed:replant",
	"db:migrate:reset", "db:migrate:undo*", "db:rollback", "schema:drop", "doctrine:*:drop",
	"migrate:fresh", "migrate:refresh", "migrate:reset", "migrate:rollback", "ecto.drop", "ecto.reset",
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
