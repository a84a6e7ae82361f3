package detect

import (
	"path"
	"slices"
	"strings"

	"turngate/checks/ecosystem"
)

// checkFor words a call so that it works outside CI.
func (f folder) checkFor(call ciCall) Check {
	words := withoutReportFlags(withoutUnknownFlags(call.spellings))
	c := Check{
		role: roleAll, source: "the " + call.step.job + " job of " + call.step.file, found: "CI (" + call.step.file + ")",
	}
	for _, v := range slices.Concat(call.step.env, call.variables) {
		if containsAny(v.value, serverAddresses...) {
			call.step.hasServices = true
		} else if v.isPortable() {
			c.env = append(slices.DeleteFunc(c.env, func(other variable) bool { return other.name == v.name }), v)
		}
	}
	c.Run = f.inEnvironment(words)
	if call.step.allowsOldFindings {
		c.advisory, c.comment = true, `CI lets old findings pass. Drop "advisory" once there are none.`
	}
	duties := call.trace.duties()
	if len(duties) == 0 {
		c.role = roleByName(strings.Join(call.words, " "))
	} else {
		c.tool = duties[0].name()
		r := roleOf(duties)
		c.readOnly = r != roleAll && r != roleTest && len(call.trace.leaves) == len(duties)
	}
	runsTests := c.role == roleTest || slices.ContainsFunc(duties, func(d duty) bool { return d.role == roleTest })
	if call.step.hasServices && runsTests {
		c.service = "CI starts a service for it"
	}
	return c
}

// isPortable is false for a variable that is a secret, a place on CI's machine, or a setting for its log or setup.
func (v variable) isPortable() bool {
	isForCI := containsAny(v.name, "TOKEN", "SECRET", "PASS", "KEY", "COLOR", "VERSION", "GITHUB", "INCREMENTAL") ||
		v.name == "PATH" || slices.Contains(wordsOf(v.name), "ci")
	isPlainName := v.name != "" && strings.Trim(strings.ToUpper(v.name), "ABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789") == ""
	isPlainValue := v.value != "" && !containsAny(v.value, "$", "://", "\x00") && !path.IsAbs(v.value)
	return isPlainName && isPlainValue && !isForCI
}

// platformFlags say, in the next word, for which system or version a tool works.
var platformFlags = []string{"--python", "-py", "--target", "--configuration", "--framework", "--toolchain", "-D"}

// withoutUnknownFlags drops the flags whose values only CI knows, such as a version. The tool has a default for them.
func withoutUnknownFlags(words []string) []string {
	var kept []string
	for i, word := range words {
		followsFlag := i > 0 && slices.Contains(platformFlags, words[i-1])
		switch {
		case !strings.Contains(word, "$"):
			kept = append(kept, word)
		case word[0] == '-' || word[0] == '+':
		case followsFlag:
			kept = kept[:len(kept)-1]
		default:
			kept = append(kept, word)
		}
	}
	return kept
}

// reportFlags write a report for CI, or skip what an earlier step has done. Each may have a value after "=".
var reportFlags = []string{
	"--cov", "--cov-*", "--coverage*", "-cover", "--no-build", "--no-restore", "--color*", "--verbose", "-v",
	"--output-format=github", "--*format=github*", "--reporter=github*", "--cache", "-benchmem",
	"--shepherd", "--scan", "--stacktrace", "--info", "--*=checkstyle", "*=*| *cs2pr*", "*=*| *reviewdog*",
}

// reportValueFlags are the same, and have a value, which may be the next word.
var reportValueFlags = []string{
	"-coverprofile", "--coverprofile", "-covermode", "-coverpkg", "--cov-report", "--cov-config", "--junit*",
	"--coverage-clover", "--log-junit", "--logger", "--collect*", "--results-directory", "--output-format",
	"--error-format", "--out-format", "--outputFile", "--shard", "--partition", "-bench",
}

func withoutReportFlags(words []string) []string {
	var kept []string
	for i := 0; i < len(words); i++ {
		name, _, hasValue := strings.Cut(words[i], "=")
		isNamed := func(pattern string) bool { return matches(pattern, name) || matches(pattern, words[i]) }
		hasOwnValue := hasValue || strings.Contains(name, ":")
		nextIsValue := !hasOwnValue && i+1 < len(words) && !strings.HasPrefix(words[i+1], "-")
		// To dotnet, "-v" has a level; to pytest, "--cov" may have a package.
		mayTakeValue := name == "--cov" || name == "--color" || name == "-v" && words[0] == "dotnet"
		switch {
		case slices.ContainsFunc(reportValueFlags, isNamed), mayTakeValue:
			if nextIsValue {
				i++
			}
		case name == "-X" && strings.Contains(words[0], "mvn"): // its debug log
		case !slices.ContainsFunc(reportFlags, isNamed):
			kept = append(kept, words[i])
		}
	}
	if len(kept) > 0 && kept[len(kept)-1] == "--" {
		kept = kept[:len(kept)-1]
	}
	return kept
}

// inEnvironment words a bare call of a tool, which CI installs for the whole machine, for the project's own copy.
// It adds the flags that keep the project's settings from making the tool rewrite files.
func (f folder) inEnvironment(words command) string {
	known, _ := words.tool()
	ruffFixes := containsAny(f.read("pyproject.toml", "ruff.toml", ".ruff.toml"), "fix = true", "fix=true")
	switch {
	case known.phrase == "ruff check" && ruffFixes && !words.has("--no-fix", "--fix"):
		words = slices.Insert(slices.Clone(words), slices.Index(words, "check")+1, "--no-fix")
	case known.phrase == "golangci-lint run":
		words = append(slices.Clone(words), f.golangciFlags(words)...)
	}
	text := strings.Join(words, " ")
	isBare := len(words) > 0 && (words.programIndex() == 0 && !strings.Contains(words[0], "/") || words[0] == "python")
	switch {
	case isBare && known.toolchain == ecosystem.Python:
		return newPython(f).command(words[0], strings.Join(words[1:], " "))
	case isBare && known.toolchain == ecosystem.Node:
		return newNode(f).tool(text)
	case isBare && known.toolchain == ecosystem.Ruby && strings.Contains(f.read("Gemfile"), words[0]):
		return f.bundled(text)
	}
	return text
}
