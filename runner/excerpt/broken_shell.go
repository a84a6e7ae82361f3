package excerpt

import (
	"path"
	"slices"
	"strings"
)

const longestName = 100

// shellComplaint returns the fix and what is missing, if a shell, make or env says that it could not start a command.
// couldNotRun tells that an exit code says so too.
func shellComplaint(body string, couldNotRun bool, sources *sourceReader) (fix string, names []string) {
	parts := strings.Split(body, ": ")
	if len(parts) < 3 || strings.Contains(parts[0], " ") {
		return "", nil
	}
	speaker := parts[0]
	if !isRunner(speaker) && !isNumber(strings.TrimPrefix(parts[1], "line ")) {
		return "", nil
	}
	name, complaint := parts[len(parts)-2], strings.ToLower(parts[len(parts)-1])
	switch name {
	case "command not found", "no such file or directory", "permission denied": // zsh puts the name last
		name, complaint = parts[len(parts)-1], name
	case "cannot execute", "cannot execute binary file", "bad interpreter":
		if len(parts) > 3 {
			name = parts[len(parts)-3]
		}
	}
	name = strings.Trim(strings.TrimPrefix(name, "failed to run command "), "'‘’\"")
	if strings.Contains(body, ": bad interpreter") {
		return fixInterpreter, []string{parts[max(len(parts)-4, 0)], name}
	}
	if script, ok := strings.CutPrefix(name, "cannot open "); ok && strings.HasSuffix(script, ".sh") {
		return fixScript, []string{script}
	}
	// A slip in a script is the agent's to fix.
	if complaint != "permission denied" && !isRunner(speaker) && mayBeFunction(name, sources.lines(speaker, "")) {
		return "", nil
	}
	return fixForCommand(name, complaint, couldNotRun), []string{name}
}

// fixForCommand returns the fix for a command that could not be started, or nothing if the script is at fault.
func fixForCommand(name, complaint string, couldNotRun bool) string {
	isPath := strings.Contains(name, "/")
	isAbsent := complaint == "not found" || complaint == "command not found" ||
		complaint == "no such file or directory" && couldNotRun
	switch {
	case complaint == "required file not found":
		return fixInterpreter
	case complaint == "exec format error":
		return "install a build of the program for this machine"
	case complaint == "permission denied" && couldNotRun:
		return "make " + clip(name, longestName) + " executable (chmod +x)"
	case !isAbsent:
		return ""
	case isPath && path.Ext(name) != "" && !isAmong(path.Ext(name), ".sh .bash .py .js .mjs .rb .pl .php"):
		return "" // data, not a program
	case isPath && containsAny(name, "node_modules/", "vendor/", "venv/"):
		return fixDependencies
	case isPath:
		return fixScript
	case strings.ContainsAny(name, " =$"):
		return "" // a slip in the script, such as a space in an assignment
	}
	return "install " + clip(name, longestName) + " (or the project's dependencies), or put it on the PATH"
}

// isRunner tells a program that starts commands from a script, which a shell names in its place.
func isRunner(speaker string) bool {
	name, _, _ := strings.Cut(speaker[strings.LastIndexByte(speaker, '/')+1:], "[")
	name, _, _ = strings.Cut(name, ":")
	return isAmong(name, "sh bash dash zsh ash ksh env make gmake xargs find timeout nice sudo")
}

// mayBeFunction reports whether a command that a script could not find may be a misspelt function.
// script holds its lines, and is nil if it could not be read.
func mayBeFunction(name string, script []string) bool {
	isWords := span(name, func(c byte) bool { return isLetter(c) || c == '_' }) == len(name)
	if !isWords || isKnownTool(name) || strings.HasPrefix(name, "pg_") {
		return false
	}
	if script == nil || strings.Contains(name, "_") {
		return true
	}
	return slices.ContainsFunc(script, func(text string) bool {
		text, hasKeyword := strings.CutPrefix(trimLeft(text), "function ")
		function := text[:span(text, func(c byte) bool { return isAlphanumeric(c) || c == '_' })]
		isDefinition := hasKeyword || strings.HasPrefix(trimLeft(text[len(function):]), "()")
		return isDefinition && isNearMiss(name, function)
	})
}

// isNearMiss reports whether two names have the same letters, in any order, but for at most two.
func isNearMiss(a, b string) bool {
	unmatched := 0
	for _, letter := range a {
		before, after, found := strings.Cut(b, string(letter))
		b = before + after
		if !found {
			unmatched++
		}
	}
	return unmatched+len(b) <= 2
}
