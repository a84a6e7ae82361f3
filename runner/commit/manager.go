package commit

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"turngate/checks"
	"turngate/runner"
	"turngate/runner/cache"
	"turngate/runner/git"
	"turngate/runner/report"
)

// asksBeyondIndex says whether pre-commit or prek was asked for other files than the staged ones.
//
// They tell a hook that takes no file names nothing of --all-files or --files. But git names the index
// to every commit's hook, and outside a commit every file is checked, unless the manager's own command line
// is seen to ask for none.
func asksBeyondIndex(ctx context.Context, env []string) bool {
	if cache.Getenv(env, "PRE_COMMIT") != "1" || cache.Getenv(env, "GIT_INDEX_FILE") != "" {
		return false
	}
	// Where there is no ps, there is no line.
	line, _ := exec.CommandContext(ctx, "ps", "-ww", "-o", "args=", "-p", strconv.Itoa(os.Getppid())).Output()
	return !asksForStagedFiles(strings.Fields(string(line)))
}

// asksForStagedFiles says whether a command line is a manager's, with no option that could choose files.
func asksForStagedFiles(args []string) bool {
	start := slices.IndexFunc(args, func(arg string) bool {
		name := filepath.Base(arg)
		return name == "pre-commit" || name == "pre_commit" || name == "prek"
	})
	// A script is preceded by its interpreter, and a module by "python -m".
	if start < 0 || start > 2 || slices.Contains(args[:start], "-c") {
		return false
	}
	rest := args[start+1:]
	if len(rest) > 0 && rest[0] != "run" {
		return false
	}
	for _, arg := range rest {
		switch option, _, _ := strings.Cut(arg, "="); option {
		case "-v", "--verbose", "--color", "-c", "--config", "--show-diff-on-failure", "--fail-fast":
		default:
			if strings.HasPrefix(option, "-") {
				return false
			}
		}
	}
	return true
}

// runForManager checks the working tree, as the manager's other hooks do: every file, or those of a range of commits.
func runForManager(ctx context.Context, request runner.Request, options Options) (outcome Outcome, err error) {
	request.Config, err = checks.Load(request.Checkout.ConfigPath())
	if errors.Is(err, fs.ErrNotExist) {
		return Outcome{Notes: []string{noConfig}}, nil
	}
	if err != nil {
		return Outcome{}, err
	}
	selected, err := request.Config.Select(options.Names, checks.OnCommit)
	if err != nil {
		return Outcome{}, err
	}
	request.Jobs = runner.Whole(selected)
	from, to := cache.Getenv(options.Env, "PRE_COMMIT_FROM_REF"), cache.Getenv(options.Env, "PRE_COMMIT_TO_REF")
	if from != "" && to != "" {
		out, err := git.Run(ctx, request.Checkout.Top,
			"diff", "--name-only", "--no-renames", "-z", "--end-of-options", from+"..."+to, "--")
		// Commits with no common ancestor have every file checked.
		if err == nil {
			request.Jobs = runner.Narrowed(selected, git.Fields(out))
		}
	}
	if options.Fix {
		outcome.Notes = report.FixNotes(runner.Fix(ctx, request))
	}
	outcome.Results = runner.Run(ctx, request)
	return outcome, nil
}
