package detect

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// A ciStep is one script of a CI job.
type ciStep struct {
	file, job   string
	dir         string
	script      string
	env         []variable
	hasServices bool
	// namesNoServer says that all of the job's steps are known, and none mentions a database.
	namesNoServer bool
	// allowsOldFindings says that CI fails only on the lines that a change touches.
	allowsOldFindings bool
}

func (s ciStep) isInJobOf(other ciStep) bool { return s.file == other.file && s.job == other.job }

// otherCI lists the files of the CI systems that init does not read.
var otherCI = []string{
	".travis.yml", "azure-pipelines.yml", "Jenkinsfile", ".buildkite", ".bazelci", "bitbucket-pipelines.yml",
	".drone.yml", ".woodpecker.yml", ".cirrus.yml", "appveyor.yml",
}

// ciSteps lists the steps that judge a proposed change, from GitHub Actions, GitLab and CircleCI.
func (f folder) ciSteps() []ciStep {
	var steps []ciStep
	for _, dir := range []string{".github/workflows", ".forgejo/workflows", ".gitea/workflows"} {
		for _, name := range f.sub(dir).list("*.yml", "*.yaml") {
			steps = append(steps, f.workflowSteps(path.Join(dir, name))...)
		}
	}
	f.document(".gitlab-ci.yml").ForEach(func(name, job gjson.Result) bool {
		if !job.Get("allow_failure").Bool() && job.Get("when").Str != "manual" {
			steps = append(steps, ciStep{
				file: ".gitlab-ci.yml", job: name.Str, script: lines(job.Get("script")),
				env: variablesIn(job.Get("variables")), hasServices: job.Get("services").Exists(),
			})
		}
		return true
	})
	circleValue := regexp.MustCompile(`<< *(parameters|pipeline)\.[^>]*>>`)
	f.document(".circleci/config.yml").Get("jobs").ForEach(func(name, job gjson.Result) bool {
		for _, run := range job.Get("steps.#.run").Array() {
			steps = append(steps, ciStep{
				file: ".circleci/config.yml", job: name.Str,
				script: circleValue.ReplaceAllLiteralString(run.Str+run.Get("command").Str, expression),
				dir:    run.Get("working_directory").Str, hasServices: len(job.Get("docker").Array()) > 1,
			})
		}
		return true
	})
	return slices.DeleteFunc(steps, func(step ciStep) bool { return isSideWork(step.job) })
}

func (f folder) workflowSteps(file string) []ciStep {
	workflow := f.document(file)
	events := workflow.Get("on")
	onlyTags := events.Get("push.tags").Exists() && !events.Get("push.branches").Exists()
	onChange := containsAny(events.Raw, `"pull_request"`, `"merge_group"`, `"workflow_call"`) ||
		strings.Contains(events.Raw, `"push"`) && !onlyTags
	if !onChange || isSideWork(path.Base(file)) {
		return nil
	}
	var steps []ciStep
	workflow.Get("jobs").ForEach(func(name, job gjson.Result) bool {
		if called := job.Get("uses").Str; called != "" && !strings.HasPrefix(called, "./") && !isSideWork(name.Str) {
			f.ci.unknown = append(f.ci.unknown, "the workflow "+programName(called))
		}
		text := strings.ToLower(job.Get("[services,container,steps.#.uses,steps.#.run]").Raw)
		namesNoServer := !containsAny(text, serverImages...) && !containsAny(text, "compose", "./.github")
		for _, step := range f.withLocalActions(job.Get("steps").Array()) {
			// A step's setting overrides its job's, which overrides the workflow's.
			setting := func(key string) string {
				return cmp.Or(step.Get(key).Str, job.Get("defaults.run."+key).Str, workflow.Get("defaults.run."+key).Str)
			}
			mayFail := step.Get("continue-on-error").Bool() || job.Get("continue-on-error").Bool()
			if step.Get("with.repository").Exists() && !step.Get("with.path").Exists() {
				break // what follows the checkout of another repository is not about this one
			}
			if mayFail {
				continue
			}
			dir := cmp.Or(step.Get("with.working-directory").Str, setting("working-directory"))
			next := ciStep{
				file: file, job: name.Str, dir: dir, script: scriptOf(step), hasServices: job.Get("services").Exists(),
				env:           variablesIn(workflow.Get("env"), job.Get("env"), step.Get("env")),
				namesNoServer: namesNoServer, allowsOldFindings: step.Get("with.only-new-issues").Bool(),
			}
			if action := step.Get("uses").Str; next.script == "" && looksLikeCheck(action) && !isSideWork(name.Str) {
				f.ci.unknown = append(f.ci.unknown, "the action "+strings.Split(action, "@")[0])
			}
			steps = append(steps, next.forEachRun(job.Get("strategy.matrix"))...)
		}
		return true
	})
	return steps
}

// looksLikeCheck goes by the name of another's action.
func looksLikeCheck(action string) bool {
	name := strings.ToLower(action)
	return containsAny(name, "lint", "format", "fmt", "spell", "typos", "shellcheck", "stan", "psalm", "cs-fixer") &&
		!containsAny(name, "./", "setup", "install", "matcher")
}

// withLocalActions adds, after each use of one of the project's own actions, that action's steps.
func (f folder) withLocalActions(steps []gjson.Result) []gjson.Result {
	var all []gjson.Result
	for _, step := range steps {
		all = append(append(all, step), step.Get("parallel").Array()...)
		if dir := step.Get("uses").Str; strings.HasPrefix(dir, "./") {
			action := f.firstPresent(path.Join(dir, "action.yml"), path.Join(dir, "action.yaml"))
			all = append(all, f.document(action).Get("runs.steps").Array()...)
		}
	}
	return all
}

// scriptOf is a step's script, or the command that its action is known to run.
func scriptOf(step gjson.Result) string {
	with := func(key, usual string) string { return cmp.Or(step.Get("with."+key).Str, usual) }
	switch action, _, _ := strings.Cut(step.Get("uses").Str, "@"); action {
	case "golangci/golangci-lint-action":
		return "golangci-lint run " + with("args", "")
	case "dominikh/staticcheck-action":
		return "staticcheck ./..."
	case "astral-sh/ruff-action", "chartboost/ruff-action":
		return "ruff " + with("args", "check") + " " + with("src", "")
	case "psf/black":
		return "black " + with("options", "--check") + " " + with("src", ".")
	case "jakebailey/pyright-action":
		return "pyright"
	case "dprint/check":
		return "dprint check"
	case "actions-rs/cargo":
		return "cargo " + with("command", "") + " " + with("args", "")
	case "nick-fields/retry":
		return with("command", "")
	}
	return cmp.Or(step.Get("run").Str, with("run", ""))
}

// variablesIn lists the variables of env tables. A later table overrides an earlier one.
func variablesIn(tables ...gjson.Result) []variable {
	var all []variable
	for _, table := range tables {
		table.ForEach(func(name, value gjson.Result) bool {
			all = slices.DeleteFunc(all, func(v variable) bool { return v.name == name.Str })
			all = append(all, variable{name: name.Str, value: value.String()})
			return true
		})
	}
	return all
}

// sideWork are the words in the names of the workflows, jobs and tasks that are not a change's everyday checks.
var sideWork = []string{
	"release", "publish", "deploy", "pages", "docs", "doc", "documentation", "website", "nightly", "canary", "bench",
	"benchmark", "benchmarks", "perf", "fuzz", "miri", "msrv", "minimal", "lowest", "downstream", "external", "wasm",
	"cross", "android", "e2e", "integration", "smoke", "examples", "example", "codeql", "autofix", "fix", "update",
	"baseline", "watch", "sanitizer", "asan", "tsan", "valgrind", "mutation",
}

// isSideWork says whether a name has such a word, and none that promises the usual checks too.
func isSideWork(name string) bool {
	words := wordsOf(name)
	isBoth := slices.Contains(words, "and") || slices.Contains(words, "ci") || slices.Contains(words, "unit")
	return !isBoth && slices.ContainsFunc(words, func(word string) bool { return slices.Contains(sideWork, word) })
}
