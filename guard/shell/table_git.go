package shell

// Lists of options that are long, or that several rows share.
const (
	gitMessageValues = "-m -F -C -c -t --message --file --reuse-message --reedit-message --template --author " +
		"--date --fixup --squash --trailer --cleanup"
	gitListOptions = "-l --list --contains --no-contains --merged --no-merged --points-at"
)

// gitCommands are git's subcommands. One that is not here is looked up among the aliases.
var gitCommands = []program{
	{names: "diff log show whatchanged diff-tree diff-index diff-files range-diff", outputs: "--output"},
	{
		names: "status blame annotate ls-tree ls-remote cat-file rev-list shortlog merge-base merge-tree " +
			"for-each-ref show-ref show-branch show-index cherry count-objects fsck verify-commit verify-tag " +
			"verify-pack check-ignore check-attr check-mailmap check-ref-format var version help patch-id " +
			"stripspace request-pull fast-export get-tar-commit-id describe name-rev column",
	},
	{names: "rev-parse", does: hasOwnRule, values: "--git-path"},
	{names: "ls-files", does: hasOwnRule, values: "-x -X --exclude --exclude-from"},
	{names: "grep", does: hasOwnRule, values: grepValues, unless: "-O --open-files-in-pager", orRuns: true},
	{names: "hash-object", does: changesGit, when: "-w"},
	{names: "add stage", does: changesGit, unless: "-n --dry-run"},
	{
		names:    "commit",
		does:     hasOwnRule,
		unless:   "--dry-run --short --porcelain",
		values:   gitMessageValues,
		optional: "-S -u",
	},
	{names: "push", does: hasOwnRule, unless: "-n --dry-run", values: "-o --push-option"},
	{names: "fetch", does: hasOwnRule, unless: "--dry-run", values: "--depth --deepen --filter -j --jobs"},
	{
		names:    "merge rebase cherry-pick revert pull",
		does:     hasOwnRule,
		values:   "-m -F -s -X -x --exec --onto --strategy --strategy-option",
		optional: "-S",
		unless:   "--show-current-patch",
	},
	{
		names:  "checkout switch",
		does:   hasOwnRule,
		values: "-b -B -c -C --create --force-create --orphan --conflict --pathspec-from-file",
	},
	{names: "restore", does: hasOwnRule, values: "-s --source --pathspec-from-file"},
	{names: "reset", does: hasOwnRule},
	{names: "rm mv", does: hasOwnRule, values: "--pathspec-from-file", unless: "-n --dry-run"},
	{names: "clean", does: hasOwnRule, unless: "-n --dry-run", values: "-e --exclude"},
	{
		names:  "apply am",
		does:   hasOwnRule,
		values: "-p -C --directory --exclude --include --whitespace",
		unless: "--check --show-current-patch",
	},
	{names: "stash", does: hasOwnRule, values: "-m --message --pathspec-from-file", subs: []program{
		{names: "list show create"},
		{names: "push", does: hasOwnRule},
		{names: "- save pop apply drop clear branch store", does: changesGit},
	}},
	{
		names:  "branch",
		does:   changesRefs,
		values: "-u --set-upstream-to --sort --format --points-at",
		unless: gitListOptions + " --show-current",
	},
	{
		names:    "tag",
		does:     changesRefs,
		values:   "-m -F -u --sort --format --points-at",
		optional: "-n",
		unless:   gitListOptions + " -n -v --verify",
	},
	{names: "update-ref", does: changesGit, values: "-m"},
	{names: "replace", does: changesRefs, unless: "-l --list"},
	{names: "symbolic-ref", does: changesRefs, skip: 1, values: "-m"},
	{
		names:  "config",
		does:   hasOwnRule,
		values: "-f --file --blob --type --default --comment --value",
		unless: "-l --list --get --get-all --get-regexp --get-urlmatch --get-color --get-colorbool",
	},
	{names: "remote", does: changesGit, subs: []program{
		{names: "- show get-url update"},
		{names: "prune", does: changesGit, unless: "-n --dry-run"},
	}},
	{names: "notes", does: changesGit, values: "--ref", subs: []program{{names: "- list show get-ref"}}},
	{names: "reflog", subs: []program{{names: "expire delete drop", does: changesGit, unless: "-n --dry-run"}}},
	{names: "worktree", does: changesGit, unless: "-n --dry-run", subs: []program{
		{names: "add list remove move", does: hasOwnRule, values: "-b -B --reason"},
	}},
	{names: "submodule", does: changesGit, subs: []program{
		{names: "- status summary"},
		{names: "foreach", does: hasOwnRule, ordered: true},
		{names: "add", does: hasOwnRule, values: "-b --branch --name --depth --reference"},
	}},
	{names: "bisect", does: changesGit, subs: []program{
		{names: "log visualize view terms"},
		{names: "run", does: hasOwnRule},
	}},
	{names: "sparse-checkout rerere lfs", does: changesGit, subs: []program{
		{names: "list status diff remaining ls-files env version check-rules"},
	}},
	{names: "bundle", does: changesGit, subs: []program{
		{names: "verify list-heads"},
		{names: "create", does: writesFirst},
	}},
	{names: "archive", outputs: "-o --output"},
	{names: "format-patch", does: writesHere, unless: "--stdout", chdir: "-o --output-directory"},
	{names: "merge-file", does: writesFirst, values: "-L", unless: "-p --stdout"},
	{names: "interpret-trailers", does: writes, when: "--in-place", values: "--trailer"},
	{names: "checkout-index", does: hasOwnRule, values: "--prefix"},
	{
		names: "clone",
		does:  hasOwnRule,
		values: "-b -o -c -j -u --branch --origin --config --jobs --depth --reference --template --filter " +
			"--shallow-since --upload-pack",
		outDirs: "--separate-git-dir",
	},
	{
		names:   "init",
		does:    hasOwnRule,
		values:  "-b --initial-branch --template --object-format",
		outDirs: "--separate-git-dir",
	},
	{
		names: "gc prune repack pack-refs maintenance update-index read-tree write-tree commit-tree " +
			"mktree mktag mergetool filter-branch filter-repo fast-import subtree",
		does:   changesGit,
		unless: "--dry-run",
	},
}
