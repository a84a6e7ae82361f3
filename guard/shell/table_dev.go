package shell

// Lists that several rows share.
const (
	prettierValues = "--config --config-precedence --ignore-path --parser --plugin --tab-width --print-width " +
		"--trailing-comma --end-of-line --arrow-parens --prose-wrap --quote-props --log-level --loglevel " +
		"--stdin-filepath --cache-location --cache-strategy"
	eslintValues = "-c --config --ext --rule --rulesdir --plugin --parser --parser-options --env --global " +
		"--ignore-path --ignore-pattern -f --format --max-warnings --fix-type --cache-location --stdin-filename " +
		"--resolve-plugins-relative-to --custom-syntax --formatter -i --ignore"
	// Short options are left to each row, since -e, -p and -s take a value in one tool and none in the next.
	pythonFormatValues = "--line-length --max-line-length --target-version --config --settings-path " +
		"--settings-file --sp --profile --style --include --exclude --extend-exclude --skip --select " +
		"--extend-select --ignore --fixable --unfixable --output-format --stdin-filename --cache-dir --line-ranges " +
		"--range --workers --jobs"
	goValues = "-tags -run -count -timeout -p -ldflags -gcflags -mod -modfile -bench -coverpkg -covermode -f " +
		"-go -require -replace"
	forgeChanges = "create new comment note edit update reopen delete lock unlock"
	nodeGlobals  = "-g --global --location=global --dry-run"
	nodeFiles    = "package.json package-lock.json pnpm-lock.yaml yarn.lock bun.lock"
)

// formatters rewrite source files, many of them only when an option says so. Linters that can fix count too.
var formatters = []program{
	{names: "prettier", does: formats, when: "--write -w", values: prettierValues},
	{names: "oxfmt", does: formats, unless: "--check --list-different", values: "-c --config"},
	{
		names:   "eslint oxlint stylelint standard xo tslint markdownlint-cli2 textlint",
		does:    formats,
		when:    "--fix",
		values:  eslintValues,
		outputs: "-o --output-file",
	},
	{
		names:   "markdownlint",
		does:    formats,
		when:    "-f --fix",
		values:  "-c --config -i --ignore -p --ignore-path -r --rules",
		outputs: "-o --output",
	},
	{names: "biome", does: runs, values: "--config-path", subs: []program{
		{names: "format lint check ci", does: formats, when: "--write --fix --apply --apply-unsafe"},
	}},
	{names: "dprint", does: runs, values: "-c --config", subs: []program{
		{names: "fmt", does: formats},
		{names: "check"},
	}},
	{
		names:  "gofmt gofumpt goimports golines",
		does:   formats,
		words:  true,
		when:   "-w --w --write-output",
		values: "-r -local -srcdir -lang -m",
	},
	{
		names:  "golangci-lint",
		does:   runs,
		values: "-c --config -E --enable -D --disable --timeout --new-from-rev --build-tags",
		subs: []program{
			{names: "run", does: formats, when: "--fix"},
			{names: "fmt", does: formats, unless: "-d --diff --stdin"},
			{names: "linters formatters version help config"},
		},
	},
	{
		names:  "black blue pyupgrade",
		does:   formats,
		unless: "--check --diff -c --code",
		values: pythonFormatValues + " -l -t -W -c --code --force-exclude",
	},
	{
		names:  "isort",
		does:   formats,
		unless: "--check --check-only -c --diff -d --stdout --show-config",
		values: pythonFormatValues + " -l -w -m -p -s -t -j",
	},
	{names: "yapf", does: formats, when: "-i --in-place", values: pythonFormatValues + " -l -e"},
	{
		names:  "autopep8 autoflake docformatter",
		does:   formats,
		when:   "-i --in-place",
		values: pythonFormatValues + " -j -p",
	},
	{names: "ruff", does: formats, when: "--fix --fix-only", values: pythonFormatValues, subs: []program{
		{names: "format", does: formats, unless: "--check --diff --stdin-filename"},
		{
			names:   "check",
			does:    formats,
			when:    "--fix --fix-only --add-noqa",
			unless:  "--diff --no-fix",
			outputs: "-o --output-file",
		},
		{names: "clean", does: writesHere},
	}},
	{
		names:  "rustfmt",
		does:   formats,
		unless: "--check --emit=stdout --print-config",
		values: "--edition --config --config-path --emit --color",
	},
	{
		names:  "shfmt",
		does:   formats,
		words:  true,
		when:   "-w --write",
		values: "-i --indent -ln --language-dialect --filename",
	},
	{
		names:  "clang-format",
		does:   formats,
		words:  true,
		when:   "-i",
		unless: "-n --dry-run",
		values: "-style -assume-filename -lines",
	},
	{
		names:  "clang-tidy",
		does:   formats,
		words:  true,
		when:   "-fix --fix -fix-errors --fix-errors",
		values: "-p -checks",
	},
	{names: "google-java-format cmake-format", does: formats, when: "-i -r --replace --in-place"},
	{names: "ktlint", does: formats, when: "-F --format"},
	{
		names:   "rubocop standardrb",
		does:    formats,
		when:    "-a -A -x --autocorrect --autocorrect-all --auto-correct --fix --fix-layout",
		values:  "-c --config --only --except -f --format -r --require",
		outputs: "-o --out",
	},
	{
		names: "stylua swiftformat mdformat nixfmt alejandra yamlfmt csharpier ktfmt scalafmt pint phpcbf " +
			"buildifier sort-package-json",
		does:   formats,
		words:  true,
		unless: "--check -c --lint -lint -dry --dryrun --dry-run --test -mode=check",
		values: "--config --config-path -conf --wrap",
	},
	{names: "swiftlint", does: formats, when: "--fix --autocorrect", values: "--config"},
	{names: "php-cs-fixer", does: runs, subs: []program{
		{names: "fix", does: formats, unless: "--dry-run", values: "--config --rules"},
		{names: "check"},
	}},
	{
		names:  "codespell typos misspell",
		does:   formats,
		when:   "-w --write-changes",
		values: "-L -S -I --skip --config --exclude",
	},
	{names: "sqlfluff", does: runs, values: "-d --dialect --config -r --rules -e --exclude-rules", subs: []program{
		{names: "fix format", does: formats},
		{names: "lint parse"},
	}},
	{names: "pg_format", does: formats, when: "-i --inplace", outputs: "-o --output"},
	{names: "taplo", does: runs, subs: []program{
		{names: "fmt format", does: formats, unless: "--check", values: "-c --config -o --option"},
		{names: "check lint get"},
	}},
	{names: "buf", does: runs, subs: []program{
		{names: "format", does: formats, when: "-w --write", outputs: "-o --output"},
		{names: "lint breaking ls-files"},
	}},
	{
		names:  "ast-grep sg",
		does:   formats,
		when:   "-U --update-all",
		values: "-p --pattern -r --rewrite --rule -l --lang -c --config --globs",
		subs: []program{
			{names: "run scan", does: formats, when: "-U --update-all"},
		},
	},
	{
		names:   "tsc vue-tsc tsgo",
		does:    runs,
		words:   true,
		unless:  "--noEmit -noEmit --showConfig --listFilesOnly -v",
		values:  "-p --project",
		outDirs: "--outDir --declarationDir",
		outputs: "--outFile",
	},
}

// nodeCommands are the subcommands of npm, pnpm, yarn and bun. An install for the whole machine is left to the
// client's own rules, as is a program that is not known.
var nodeCommands = []program{
	{
		names:  "install i in add uninstall remove rm un r update up upgrade",
		does:   installs,
		files:  nodeFiles,
		unless: nodeGlobals,
		orRuns: true,
	},
	// Without an operand it prints, unless one of yarn's options names the new version.
	{names: "version", does: installs, files: nodeFiles, subs: []program{
		{names: "-", does: installs, files: nodeFiles, when: "--new-version --major --minor --patch --prerelease"},
	}},
	{
		names:  "ci clean-install dedupe prune rebuild link unlink init create import",
		does:   installs,
		unless: nodeGlobals,
		orRuns: true,
	},
	{
		names: "ls list ll la view v info show why explain outdated search root prefix bin whoami ping fund " +
			"query diff help licenses doctor get",
	},
	{names: "audit", does: reads, subs: []program{{names: "fix", does: installs}}},
	{names: "config c cache store dist-tag owner", does: runs, subs: []program{{names: "get list ls dir path"}}},
	{names: "pkg", does: runs, subs: []program{
		{names: "get"},
		{names: "set delete fix", does: silent, files: "package.json"},
	}},
	{
		names:   "pack",
		does:    writesHere,
		unless:  "--dry-run --pack-destination",
		orRuns:  true,
		outDirs: "--pack-destination",
	},
	{names: "exec x dlx", does: wraps, values: "--package", unless: "-c --call", orRuns: true},
	{names: "run run-script", does: runs, subs: []program{{names: "-"}}},
	{names: "workspaces pm", does: runs, subs: []program{{names: "list info ls"}}},
	{names: "-", does: installs, unless: "-v -h"},
}

// pipCommands are the subcommands of pip and of "uv pip".
var pipCommands = []program{
	{
		names:   "install uninstall sync",
		does:    runs,
		unless:  "--dry-run",
		outDirs: "-t --target --prefix --root",
		values:  "-r -c -e -i",
	},
	{names: "download wheel", does: runs, outDirs: "-d --dest -w --wheel-dir", values: "-r -c -e -i"},
	{names: "compile", outputs: "-o --output-file"},
	{names: "list show freeze check index inspect help debug tree"},
	{names: "config cache", does: runs, subs: []program{{names: "list get debug dir info"}}},
	{names: "-"},
}

// packageManagers install dependencies, and the toolchains among them also build.
var packageManagers = []program{
	{
		names:  "npm",
		does:   runs,
		chdir:  "--prefix -C",
		values: "-w --workspace --registry --loglevel --tag --omit --include",
		subs:   nodeCommands,
	},
	{
		names:  "pnpm",
		does:   launches,
		chdir:  "-C --dir --prefix",
		values: "-F --filter --registry --reporter",
		subs:   nodeCommands,
	},
	{names: "yarn bun", does: launches, chdir: "--cwd", subs: nodeCommands},
	{names: "pip", does: runs, subs: pipCommands},
	{
		names:  "uv",
		does:   runs,
		chdir:  "--directory",
		values: "-p --python --project --with --extra --group --package --env-file --from",
		subs: []program{
			{names: "run", does: special, ordered: true},
			{names: "tool", does: runs, subs: []program{{names: "run", does: wraps}, {names: "list dir"}}},
			{names: "pip", does: runs, subs: pipCommands},
			{names: "add remove", does: installs, files: "pyproject.toml uv.lock"},
			{names: "sync", does: installs, unless: "--check --dry-run"},
			{names: "lock", does: installs, unless: "--check --dry-run --locked --frozen --check-exists"},
			{names: "version", does: runs, subs: []program{{names: "-", does: runs, when: "--bump"}}},
			{names: "cache self", does: runs, subs: []program{{names: "dir size version"}}},
			{names: "venv init", does: writesInDir},
			{names: "export", outputs: "-o --output-file"},
			{names: "python", does: runs, subs: []program{{names: "list find dir"}}},
			{names: "tree help -"},
		},
	},
	{names: "poetry pipenv pdm hatch pipx rye", does: runs, chdir: "-C --directory", values: "--spec", subs: []program{
		{names: "run", does: wraps},
		{names: "add remove", does: installs, files: "pyproject.toml poetry.lock pdm.lock"},
		{names: "install update lock sync", does: installs, unless: "--dry-run --check"},
		{names: "show list check graph about"},
		{names: "env", does: runs, subs: []program{{names: "info list show"}}},
		{names: "version", does: runs, subs: []program{{names: "-"}}},
		{names: "config", does: runs, unless: "--list"},
	}},
	{names: "venv virtualenv", does: writesInDir, values: "-p --python --prompt"},
	{names: "conda mamba micromamba", does: runs, subs: []program{
		{names: "list info search"},
		{names: "env", does: runs, subs: queries},
		{names: "run", does: wraps, values: "-n --name -p --prefix -r --root-prefix", chdir: "--cwd"},
	}},
	{names: "bundle", does: installs, unless: "-v", subs: []program{
		{names: "exec", does: wraps},
		{names: "add remove", does: installs, files: "Gemfile Gemfile.lock"},
		{names: "list show info outdated check platform"},
	}},
	{names: "composer", does: runs, chdir: "-d --working-dir", subs: []program{
		{names: "require remove", does: installs, files: "composer.json composer.lock"},
		{names: "install update dump-autoload", does: installs, unless: "--dry-run"},
		{names: "show outdated validate why depends licenses"},
	}},
	{names: "gem brew apt apt-get dnf yum apk", does: runs, subs: []program{
		{names: "list ls info show search outdated deps leaves which contents env policy config uses desc doctor"},
		{names: "services tap", does: runs, subs: listings},
		{names: "-"},
	}},
	{names: "dpkg", does: runs, unless: "-l -L -s -S --list --listfiles --status --search --print-architecture"},
	{names: "go", does: runs, words: true, chdir: "-C", values: goValues, subs: []program{
		{names: "version list doc vet help -"},
		{names: "env", does: runs, when: "-w -u"},
		{names: "fmt fix", does: formats, unless: "-n -diff"},
		{
			names:   "build test",
			does:    runs,
			outputs: "-o -coverprofile -cpuprofile -memprofile -trace",
			outDirs: "-outputdir",
		},
		{names: "get", does: installs, files: "go.mod go.sum"},
		{names: "mod", does: runs, subs: []program{
			{names: "graph why verify download"},
			{names: "tidy", does: silent, files: "go.mod go.sum", unless: "-diff"},
			{names: "edit init", does: silent, files: "go.mod", unless: "-json -print"},
			{names: "vendor", does: installs},
		}},
		{names: "work", does: silent, files: "go.work", unless: "-json -print"},
		{names: "tool", does: launches, subs: []program{{names: "cover", outputs: "-o"}, {names: "- nm objdump dist"}}},
	}},
	{
		names:   "cargo",
		does:    runs,
		chdir:   "-C --manifest-path",
		values:  "-p --package --features --target --config -Z --color",
		outDirs: "--target-dir",
		subs: []program{
			{names: "tree metadata search info version help locate-project pkgid verify-project read-manifest -"},
			// Its --check may follow "--", and is then an operand.
			{names: "fmt", does: writesHere, unless: "--check", subs: []program{{names: "--check"}}},
			{names: "clippy", does: writesHere, when: "--fix", orRuns: true},
			{names: "fix clean", does: writesHere},
			{names: "add remove rm", does: installs, files: "Cargo.toml Cargo.lock", unless: "--dry-run"},
			{names: "update vendor generate-lockfile", does: installs, unless: "--dry-run"},
			{names: "new init", does: writesInDir, values: "--name --edition --vcs"},
		},
	},
}

// devTools are build tools, compilers and the clients of services. Most run something that cannot be read, so
// their rows name the outputs, and the subcommands that only read.
var devTools = []program{
	{
		names:    "make",
		does:     runs,
		chdir:    "-C --directory",
		values:   "-f --file -I -o -W",
		optional: "-j -l -O",
		unless:   "-n --dry-run --just-print -q --question -v",
	},
	{names: "ninja", does: runs, chdir: "-C", unless: "-n"},
	{
		names:  "just",
		does:   runs,
		chdir:  "-d --working-directory",
		unless: "-l --list --summary -s --show -n --dry-run --dump --evaluate",
	},
	{names: "task", does: runs, chdir: "-d --dir", unless: "-l --list -a --list-all --summary -n --dry"},
	{names: "cmake", does: runs, outDirs: "-B", chdir: "--build", values: "-S -D -G"},
	{names: "ip ifconfig route", does: runs, subs: []program{
		{names: "-"},
		{names: "a addr address link route r", does: runs, subs: []program{{names: "- show list get"}}},
	}},
	{names: "kill", does: runs, unless: "-0 -l"},
	{names: "mvn", does: runs, words: true, chdir: "-f --file", unless: "-v"},
	{names: "gradle", does: runs, chdir: "-p --project-dir", unless: "-v"},
	{
		names:    "cc c++ gcc g++ clang clang++ ld rustc swiftc",
		does:     runs,
		outputs:  "-o",
		outDirs:  "--out-dir",
		values:   "-I -L -l -D -U -x",
		optional: "-f -W -m -O -s -g -p -n",
	},
	{names: "javac", does: runs, words: true, outDirs: "-d"},
	{
		names:   "esbuild vite tsup rollup webpack swc babel",
		does:    runs,
		outputs: "--outfile --out-file",
		outDirs: "--outdir --outDir --out-dir --output-path",
	},
	{
		names:   "protoc",
		does:    runs,
		outDirs: "--go_out --python_out --java_out --cpp_out --js_out",
		outputs: "--descriptor_set_out",
	},
	{names: "jupyter", does: runs, subs: []program{
		{
			names:   "nbconvert",
			does:    writes,
			when:    "--inplace --clear-output",
			orRuns:  true,
			values:  "--to --output",
			outDirs: "--output-dir",
		},
	}},
	{names: "pytest py.test", does: runs, outputs: "--junitxml --junit-xml"},
	{
		names:   "flake8 pylint mypy bandit radon cloc",
		outputs: "-o -O --out --output --output-file --report-file --junit-xml",
		unless:  "--install-types",
		orRuns:  true,
	},
	{names: "json.tool", does: writesSecond, values: "--indent"},
	{names: "pydoc site platform sysconfig tokenize ast dis"},
	{names: "php", does: runs, unless: "-l -v -m -i"},
	{names: "deno", does: runs, subs: []program{
		{names: "fmt", does: formats, unless: "--check", values: "-c --config --ext"},
		{names: "lint", does: formats, when: "--fix", values: "-c --config"},
		{names: "check info doc"},
		{names: "eval", does: special},
	}},
	{names: "dart flutter", does: runs, subs: []program{
		{
			names:  "format",
			does:   formats,
			unless: "-o=none --output=none -o=show --output=show",
			values: "-o --output -l",
		},
		{names: "analyze"},
	}},
	{names: "zig mix gleam dotnet", does: runs, subs: []program{
		{names: "fmt format", does: formats, unless: "--check --check-formatted --verify-no-changes --dry-run"},
		{names: "version env list -"},
	}},
	{names: "terraform tofu", does: runs, words: true, chdir: "-chdir", subs: []program{
		{names: "fmt", does: formats, unless: "-check"},
		{names: "validate show output version providers graph"},
		{names: "state workspace", does: runs, subs: []program{{names: "list show"}}},
	}},
	{names: "pre-commit prek lefthook", does: runs, subs: []program{
		{names: "uninstall", does: special},
		{names: "validate-config version dump"},
	}},
	{names: "gh glab", does: runs, values: "-R --repo", subs: []program{
		{names: "search status version help -"},
		{
			names:  "api",
			does:   special,
			values: "-X --method -f -F --field --raw-field --input -H --header -q --jq -t --template",
		},
		{names: "pr mr", does: runs, subs: []program{
			{names: "view list ls diff checks status"},
			{names: forgeChanges + " review ready approve update-branch", does: sends},
			// Deleting the branch also switches the checkout to another.
			{names: "merge close", does: sends, unless: "-d --delete-branch", orRuns: true},
			{names: "checkout co", does: special},
		}},
		{names: "repo", does: runs, subs: []program{{names: "view list ls"}, {names: "clone", does: special}}},
		{names: "run release", does: runs, subs: []program{
			{names: "view list ls watch"},
			{names: forgeChanges + " rerun cancel upload", does: sends},
			{
				names:   "download",
				does:    writesHere,
				chdir:   "-D --dir",
				values:  "-n -p --name --pattern",
				unless:  "-O --output",
				orRuns:  true,
				outputs: "-O --output",
			},
		}},
		{
			names: "issue workflow gist label project cache secret variable ruleset auth config alias extension " +
				"org ci",
			does: runs,
			subs: []program{
				{names: "view list ls status get item-list field-list"},
				{names: forgeChanges + " close run enable disable pin unpin transfer item-add item-edit", does: sends},
			},
		},
	}},
	{
		names:  "docker podman docker-compose",
		does:   runs,
		values: "-f --file -p --project-name --context -H --profile --env-file",
		subs: []program{
			{names: "ps images inspect logs version info top port history search stats diff config"},
			{names: "compose container image volume network context system buildx", does: runs, subs: []program{
				{names: "ps ls list inspect logs config images version top df info show history stats port"},
			}},
			{names: "save export", outputs: "-o --output"},
			{names: "cp", does: special},
		},
	},
	{names: "kubectl oc helm", does: runs, values: "-n --namespace --context --kubeconfig", subs: []program{
		{
			names: "get describe logs explain version top api-resources api-versions cluster-info diff events " +
				"list ls status history show lint search env",
		},
		{names: "template", outDirs: "--output-dir"},
		{names: "config", does: runs, subs: []program{{names: "view current-context get-contexts get-clusters"}}},
		{names: "repo plugin dependency dep rollout", does: runs, subs: queries},
		{names: "auth", does: runs, subs: []program{{names: "can-i whoami"}}},
	}},
	{names: "systemctl launchctl", does: runs, subs: []program{
		{names: "status show cat list list-units list-unit-files list-timers is-active is-enabled is-failed print"},
	}},
	{names: "journalctl", does: runs, when: "--rotate --flush --vacuum-size --vacuum-time"},
	{names: "crontab", does: runs, unless: "-l"},
	{names: "sysctl", does: runs, when: "-w -p"},
	{names: "ctags", does: runs, outputs: "-f -o", unless: "-x"},
}
