package excerpt

import "strings"

// folders are the places that give a path its meaning.
type folders struct{ top, temp string }

// A location is a file and a line, within one or more fields.
type location struct {
	path        string
	first, last int // indexes of fields
}

// locate finds the first location among the fields.
func locate(fields []field) (location, bool) {
	for i := range fields {
		f := &fields[i]
		if !f.has(letter) {
			continue
		}
		if f.classes.hasAll(digit | symbol) {
			if start, _ := findPosition(f.text); start > 0 {
				return location{path: f.text[:start], first: i, last: i}, true
			}
		}
		// `"f", line 12`, `f line 12` and `f on line 12`
		isLineWord := f.text == "line" || f.text == "(line"
		if isLineWord && i > 0 && i+1 < len(fields) && isDigit(fields[i+1].text[0]) {
			file := i - 1
			if file > 0 && (fields[file].text == "on" || fields[file].text == "at") {
				file--
			}
			if fields[file].has(dot | slash | quote) {
				return location{path: fields[file].text, first: file, last: i + 1}, true
			}
		}
	}
	return location{}, false
}

// findPosition returns the bounds of the line and column in f:12:3, f(12,3) or f:[12,3], or zeros.
func findPosition(text string) (start, end int) {
	for i := 1; i < len(text)-1; i++ {
		if text[i] != ':' && text[i] != '(' {
			continue
		}
		inParentheses := text[i] == '('
		end = i + 1
		if text[end] == '[' {
			end++
		}
		if end == len(text) || !isDigit(text[end]) || !isFilePath(text[:i], inParentheses) {
			continue
		}
		end += span(text[end:], func(c byte) bool { return isDigit(c) || c == ':' || c == ',' || c == '-' })
		if inParentheses && !strings.HasPrefix(text[end:], "):") {
			continue // a call, as in cart.add(12,3)
		}
		return i, end
	}
	return 0, 0
}

// isFilePath tells the path before a line number from the host before a port.
func isFilePath(path string, needsExtension bool) bool {
	i := len(path)
	for i > 0 && (isAlphanumeric(path[i-1]) || path[i-1] == '_' || path[i-1] == '+') {
		i--
	}
	if i == 0 || path[i-1] != '.' {
		return !needsExtension && isBarePath(path)
	}
	switch extension := path[i:]; extension {
	case "", "com", "org", "net", "io", "dev", "local", "internal", "test", "example", "invalid":
		return false
	default:
		return isLetter(extension[0])
	}
}

// isBarePath recognises a file with no extension: "Makefile", "bin/check" and "node:fs".
func isBarePath(path string) bool {
	if hasAnySuffix(path, "akefile", "Dockerfile", "Gemfile", "<anonymous>") || strings.Contains(path, "node:") {
		return true
	}
	return strings.Contains(path, "/") && isLetter(path[len(path)-1]) && !strings.Contains(path, "://")
}

// isFileName reports whether a word that stands alone names a file.
func isFileName(word string) bool {
	const longestExtension = 7
	lastDot := strings.LastIndexByte(word, '.')
	if lastDot < 1 || strings.ContainsAny(word, "(=\"'`") || strings.Contains(word, "://") {
		return false
	}
	extension := strings.TrimSuffix(word[lastDot+1:], ":")
	if extension == "" || len(extension) > longestExtension {
		return false
	}
	return isLower(extension[0]) && span(extension, isAlphanumeric) == len(extension)
}

// isForeign reports whether path lies in a toolchain or a dependency. A path that is merely outside
// the project is not foreign: containers and symbolic links give the project other names.
func (f folders) isForeign(path string) bool {
	path = strings.TrimPrefix(strings.TrimLeft(path, `"('`), "file://")
	if rest, ok := f.inTop(path); ok {
		path = rest
	} else if isSystemPath(path) {
		return !hasAnyPrefix(path, "/usr/src/", "/var/lib/jenkins/")
	}
	return isRuntimePath(path) || isInDependencyFolder(path)
}

func isSystemPath(path string) bool {
	return hasAnyPrefix(path, "/usr/", "/opt/homebrew/", "/rustc/", "/nix/store/", "/Library/", "/Applications/",
		"/lib/", "/var/lib/")
}

// isRuntimePath recognises the names that runtimes and test frameworks give their own code.
func isRuntimePath(path string) bool {
	return hasAnyPrefix(path, "node:", "ext:", "<frozen", "<internal", "_testmain.go", "../sysdeps/", "../csu/",
		"../../../../src/lib", "java.", "javax.", "jdk.", "sun.", "junit.", "kotlin.", "scala.", "org.junit.",
		"org.opentest4j.", "org.gradle.", "org.apache.maven.", "org.testng.", "org.assertj.", "org.hamcrest.",
		"org.mockito.", "org.springframework.")
}

func isInDependencyFolder(path string) bool {
	for {
		folder, rest, found := cutByte(path, '/')
		if !found {
			return false
		}
		switch folder {
		case "node_modules", "site-packages", "dist-packages", "vendor", "gems", ".venv", "venv", ".tox",
			".cargo", ".rustup", ".pyenv", ".local", "_deps":
			return true
		case "pkg", "lib", "go", "libexec":
			isGoLibrary := hasAnyPrefix(rest, "src/runtime/", "src/testing/", "src/sync/", "src/time/")
			if isGoLibrary || hasAnyPrefix(rest, "mod/", "python3", "ruby/") {
				return true
			}
		}
		path = rest
	}
}

// inTop returns what follows the project's folder in path, from the separator on.
func (f folders) inTop(path string) (rest string, ok bool) {
	rest, ok = strings.CutPrefix(path, f.top)
	return rest, ok && len(f.top) > 1 && hasAnyPrefix(rest, "/", `\`)
}
