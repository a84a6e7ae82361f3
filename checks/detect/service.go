package detect

import (
	"path"
	"slices"
	"strings"

	"turngate/checks/ecosystem"
)

// A service is something outside the project's files on which a check's result depends, worded to follow "it uses".
type service string

const (
	noService service = ""
	container service = "a container"
	database  service = "a database"
	server    service = "a server that it starts"
	// migrations is a database that may as well be a file.
	migrations service = "a migration tool"
)

var containerPrograms = []string{"docker", "docker-compose", "podman", "podman-compose", "nerdctl"}

var databasePrograms = []string{
	"psql", "pg_isready", "pg_ctl", "pg_restore", "pg_prove", "createdb", "mysql", "mysqladmin", "mariadb",
	"redis-cli", "valkey-cli", "mongo", "mongosh", "sqlcmd", "cqlsh", "clickhouse-client", "supabase",
}

var migrationPrograms = []string{
	"prisma migrate", "prisma db", "drizzle-kit push", "drizzle-kit migrate", "node-pg-migrate", "alembic", "flyway",
	"liquibase", "goose", "dbmate", "migrate", "atlas migrate", "sqlx migrate", "sqlx database", "diesel",
	"manage.py migrate", "flask db",
}

var migrationTasks = []string{
	"rails db:*", "rake db:*", "sequelize* db:*", "knex migrate:*", "typeorm* migration:run", "mix ecto.*",
	"artisan migrate*",
}

// serverAddresses start the address of a database that is not a file.
var serverAddresses = []string{"postgres://", "postgresql://", "mysql://", "mongodb://", "redis://", "sqlserver://"}

// serverImages are in the names of the images of such databases.
var serverImages = []string{
	"postgres", "postgis", "pgvector", "timescale", "mysql", "mariadb", "mongo", "redis", "valkey", "mssql",
	"cockroach", "clickhouse", "cassandra", "elasticsearch", "opensearch",
}

// serverDrivers are in the names of the packages that talk to them.
var serverDrivers = []string{
	"postgres", "psycopg", "asyncpg", "pg8000", `"pg"`, "'pg'", "pg-promise", "lib/pq", "jackc/pgx", "mysql", "mariadb",
	"mongo", "redis", "valkey", "mssql", "clickhouse", "cassandra", "elasticsearch", "opensearch", "@prisma/client",
	"postgrex", "myxql", "npgsql",
}

func (c command) service() service {
	switch {
	case c.onlyNamesTools():
		return noService
	case c.is(containerPrograms...):
		return container
	case c.is(databasePrograms...), containsAny(strings.Join(c, " "), serverAddresses...):
		return database
	case c.is("start-server-and-test", "start-test", "wait-on", "wait-for-it.sh", "kill", "pkill"):
		return server
	case c.is(migrationPrograms...), slices.ContainsFunc(migrationTasks, c.hasInOrder):
		return migrations
	}
	return noService
}

const (
	usesBrowser = "it drives a browser"
	hasDriver   = "the project runs a database server, and depends on a driver"
)

var browserRunners = []string{
	"playwright test", "cypress run", "wdio", "testcafe", "nightwatch", "karma start", "ng test", "ng e2e", "wtr",
	"web-test-runner", "test-storybook", "protractor", "artisan dusk", "rails test:system", "wasm-pack test",
}

// serviceOf says why a check depends on something that no file shows, or nothing.
func (f folder) serviceOf(check Check) string {
	for _, c := range check.trace.all {
		switch used := c.service(); {
		case used == container, used == database, used == server && check.runsTests():
			return "it uses " + string(used)
		case used == migrations && !f.onlySQLite(c, check.toolchain):
			return "it uses " + string(database)
		}
	}
	for _, leaf := range check.trace.leaves {
		if (folder{project: f.project, dir: leaf.dir}).drivesBrowser(leaf.words) {
			return usesBrowser
		}
	}
	for _, d := range check.duties {
		if d.role != roleTest {
			continue
		}
		reason := folder{project: f.project, dir: d.dir}.serviceInTests(d.toolchain)
		if reason != "" && (reason != hasDriver || !f.ci.runsWithoutService(d)) {
			return reason
		}
	}
	if check.role == roleAll && len(check.duties) == 0 {
		return f.serviceInTests(anyToolchain)
	}
	return ""
}

func (f folder) drivesBrowser(c command) bool {
	known, _ := c.tool()
	isNodeTest := known.toolchain == ecosystem.Node && known.role == roleTest
	if isNodeTest && command(wordsOf(strings.Join(c, " "))).has("e2e") && !c.has("--exclude", "--testPathIgnorePatterns") {
		return containsAny(f.read("package.json"), "playwright", "puppeteer", "webdriver")
	}
	if c.is("vitest") && !c.has("--project") {
		config := withoutComments(f.read(f.firstPresent("vitest.config.ts", "vitest.config.mts", "vitest.config.js",
			"vitest.config.mjs", "vite.config.ts", "vite.config.mts", "vite.config.js", "vite.config.mjs")))
		return c.has("--browser") || strings.Contains(config, "browser:") && strings.Contains(config, "enabled: true")
	}
	return c.unwrapped().is(browserRunners...) || c.is("pytest") && c.has("--browser", "--driver", "--headed")
}

// onlySQLite says whether a migration tool works on a file, which the cache sees.
func (f folder) onlySQLite(c command, toolchain ecosystem.Toolchain) bool {
	settings := f.readOwn("*.prisma", "alembic.ini", "knexfile.*", "drizzle.config.*", "database.yml", "settings.py")
	if strings.Contains(strings.Join(c, " ")+settings, "sqlite") {
		return !containsAny(settings, serverImages...)
	}
	dependencies := f.dependencies(toolchain)
	return strings.Contains(dependencies, "sqlite") && !containsAny(dependencies, serverDrivers...)
}

// serviceInTests says what in the project shows that its tests use a service, or nothing.
func (f folder) serviceInTests(toolchain ecosystem.Toolchain) string {
	dependencies := f.dependencies(toolchain)
	switch {
	case containsAny(dependencies, "testcontainers", "dockertest", "pytest-docker"):
		return "the tests start containers"
	case f.djangoUsesServer(toolchain):
		return "Django's settings name a database server"
	case f.railsUsesServer(toolchain):
		return "config/database.yml names a database server"
	case containsAny(dependencies, serverDrivers...) && f.declaresServer():
		return hasDriver
	}
	return ""
}

// dependencies is the text, in lower case, of the manifests in and under the folder that a toolchain's tests go by.
func (f folder) dependencies(toolchain ecosystem.Toolchain) string {
	return f.readOwn(ecosystem.DependencyLists(toolchain)...)
}

// readOwn joins, in lower case, the matching files under the folder. It leaves out samples, comments and the
// modules that only other Go modules need.
func (f folder) readOwn(patterns ...string) string {
	isOthers := func(name string) bool { return isPassedOver(name) && name != "test" && name != "tests" }
	var text strings.Builder
	for _, file := range f.list(patterns...) {
		if dir, _ := path.Split(file); slices.ContainsFunc(strings.Split(dir, "/"), isOthers) {
			continue
		}
		text.WriteString(withoutComments(f.read(file)))
	}
	return text.String()
}

// withoutComments is withoutCommentLines in lower case.
func withoutComments(text string) string { return withoutCommentLines(strings.ToLower(text)) }

func withoutCommentLines(text string) string {
	var kept strings.Builder
	for line := range strings.Lines(text) {
		trimmed := strings.TrimSpace(line)
		isComment := strings.HasPrefix(trimmed, "#") || strings.HasPrefix(trimmed, "//")
		if !isComment && !strings.HasSuffix(trimmed, "// indirect") {
			kept.WriteString(line)
		}
	}
	return kept.String()
}

func (f folder) djangoUsesServer(toolchain ecosystem.Toolchain) bool {
	hasManageScript := toolchain == ecosystem.Python && f.has("manage.py")
	if !hasManageScript && !strings.Contains(f.dependencies(toolchain), "django") {
		return false
	}
	var settings, forTests string
	for _, file := range f.list("*.py") {
		switch {
		case !strings.Contains(file, "settings"):
		case strings.Contains(file, "test"):
			forTests += withoutComments(f.read(file))
		default:
			settings += withoutComments(f.read(file))
		}
	}
	if strings.Contains(forTests, "databases") {
		settings = forTests
	}
	byEngine := containsAny(settings, "backends.postg", "backends.mysql", "backends.oracle")
	byAddress := containsAny(settings, "database_url", "env.db") &&
		(containsAny(settings, serverAddresses...) || containsAny(f.dependencies(toolchain), "psycopg", "mysql"))
	return byEngine || byAddress
}

func (f folder) railsUsesServer(toolchain ecosystem.Toolchain) bool {
	if toolchain != ecosystem.Ruby && toolchain != anyToolchain {
		return false
	}
	config := withoutComments(f.read("config/database.yml"))
	_, forTests, _ := strings.Cut("\n"+config, "\ntest:")
	forTests, _, _ = strings.Cut(forTests, "\nproduction:")
	if strings.Contains(forTests, "sqlite") {
		return false
	}
	return containsAny(config, "postg", "mysql", "trilogy", "sqlserver")
}

// declaresServer says whether a compose file or a CI job of the project starts a database.
func (f folder) declaresServer() bool {
	top := folder{project: f.project}
	for _, file := range top.list("*.yml", "*.yaml") {
		isCompose := strings.Contains(path.Base(file), "compose")
		isCI := strings.HasPrefix(file, ".github/workflows/") || file == ".gitlab-ci.yml"
		isSample := containsAny("/"+file, "/example", "/sample", "/testdata/", "/vendor/", "/fixtures/", "/docs/")
		if !isCompose && !isCI || isSample {
			continue
		}
		for line := range strings.Lines(withoutComments(top.read(file))) {
			if _, image, _ := strings.Cut(line, "image:"); containsAny(image, serverImages...) {
				return true
			}
		}
	}
	return false
}
