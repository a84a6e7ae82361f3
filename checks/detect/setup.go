package detect

import (
	"slices"
	"strings"

	"turngate/checks/ecosystem"
)

// An installer installs what a lock file names, and leaves that file as it is.
type installer struct {
	toolchain ecosystem.Toolchain
	manager   string // for Node, where package.json may choose among several lock files
	lockFile  string
	berry     bool // only for Yarn 2 and later
	command   string
	// inProject makes it use .venv, in which the checks look for their tools if the main checkout has one.
	inProject string
}

// installers has no rows for the toolchains, such as Go and Cargo, that fetch what they need as they run.
// The first row that fits a folder speaks for its toolchain.
var installers = []installer{
	{toolchain: ecosystem.Node, manager: "npm", lockFile: "package-lock.json", command: "npm ci"},
	{toolchain: ecosystem.Node, manager: "npm", lockFile: "npm-shrinkwrap.json", command: "npm ci"},
	{toolchain: ecosystem.Node, manager: "pnpm", lockFile: "pnpm-lock.yaml", command: "pnpm install --frozen-lockfile"},
	{toolchain: ecosystem.Node, manager: "yarn", lockFile: "yarn.lock", command: "yarn install --immutable",
		berry: true},
	{toolchain: ecosystem.Node, manager: "yarn", lockFile: "yarn.lock", command: "yarn install --frozen-lockfile"},
	{toolchain: ecosystem.Node, manager: "bun", lockFile: "bun.lock", command: "bun install --frozen-lockfile"},
	{toolchain: ecosystem.Node, manager: "bun", lockFile: "bun.lockb", command: "bun install --frozen-lockfile"},
	{toolchain: ecosystem.Python, lockFile: "uv.lock", command: "uv sync --frozen"},
	{toolchain: ecosystem.Python, lockFile: "poetry.lock", command: "poetry install",
		inProject: "POETRY_VIRTUALENVS_IN_PROJECT=1"},
	{toolchain: ecosystem.Python, lockFile: "pdm.lock", command: "pdm sync"},
	{toolchain: ecosystem.Python, lockFile: "Pipfile.lock", command: "pipenv sync --dev",
		inProject: "PIPENV_VENV_IN_PROJECT=1"},
	{toolchain: ecosystem.Ruby, lockFile: "Gemfile.lock", command: "BUNDLE_FROZEN=true bundle install"},
	{toolchain: ecosystem.PHP, lockFile: "composer.lock", command: "composer install --no-interaction"},
	{toolchain: ecosystem.Elixir, lockFile: "mix.lock", command: "mix deps.get --check-locked"},
}

// findSetup proposes the command that installs a new worktree's dependencies.
func (p *project) findSetup() {
	var lockFiles, steps []string
	for _, row := range installers {
		lockFiles = append(lockFiles, row.lockFile)
	}
	dirs := p.foldersWith(lockFiles)
	for i, dir := range dirs {
		// A project within another, such as a benchmark, is installed only if a check needs it.
		isInner := slices.ContainsFunc(dirs[:i], func(outer string) bool { return outer == "" || isWithin(dir, outer) })
		if (isInner || i >= maxFolders) && !p.checksUse(dir) {
			continue
		}
		for _, step := range (folder{project: p, dir: dir}).installCommands() {
			if dir != "" {
				step = "(cd " + shellWord(asOperand(dir)) + " && " + step + ")"
			}
			steps = append(steps, step)
		}
	}
	p.Setup = strings.Join(steps, " && ")
}

// checksUse says whether a check runs in a folder, or has a command that names it.
func (p *project) checksUse(dir string) bool {
	return slices.ContainsFunc(p.Checks, func(c Check) bool {
		if isWithin(c.dir, dir) {
			return true
		}
		f := folder{project: p, dir: c.dir}
		namesIt := func(word string) bool { return isWithin(f.path(word), dir) }
		return slices.ContainsFunc(c.trace.all, func(c command) bool { return slices.ContainsFunc(c, namesIt) })
	})
}

func (f folder) installCommands() []string {
	var done []ecosystem.Toolchain
	var steps []string
	for _, row := range installers {
		if slices.Contains(done, row.toolchain) || !f.fits(row) {
			continue
		}
		step := row.command
		if row.inProject != "" && f.has(".venv") {
			step = row.inProject + " " + step
		}
		done, steps = append(done, row.toolchain), append(steps, step)
	}
	return steps
}

func (f folder) fits(row installer) bool {
	// An ignored lock file would not be in a new worktree.
	if !f.lists(row.lockFile) {
		return false
	}
	if row.toolchain != ecosystem.Node {
		return true
	}
	n := newNode(f)
	return n.manager == row.manager && n.root.dir == f.dir && (!row.berry || n.usesBerry())
}

// usesBerry tells Yarn 2 and later from Yarn 1.
func (n node) usesBerry() bool {
	if version, declared := strings.CutPrefix(n.manifest.Get("packageManager").Str, "yarn@"); declared {
		return !strings.HasPrefix(version, "1.")
	}
	return n.has(".yarnrc.yml") || strings.Contains(n.read("yarn.lock"), "__metadata:")
}

// asOperand keeps a folder's name from being read as an option.
func asOperand(dir string) string {
	if strings.HasPrefix(dir, "-") {
		return "./" + dir
	}
	return dir
}
