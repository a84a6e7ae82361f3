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
		if f.makeup&hasLetter == 0 {
			continue
		}
		if f.makeup&(hasDigit|hasOther) == hasDigit|hasOther {
			if start, _ := findPosition(f.text); start > 0 {
				return location{f.text[:start], i, i}, true
			}
		}
		// `"f", line 12`, `f line 12` and `f on line 12`
		if i > 0 && i+1 < len(fields) && isDigit(fields[i+1].text[0]) && (f.text == "line" || f.text == "(line") {
			file := i - 1
			if file > 0 && (fields[file].text == "on" || fields[file].text == "at") {
				file--
			}
			if fields[file].makeup&(hasDot|hasSlash|hasQuote) != 0 {
				return location{fields[file].text, file, i + 1}, true
			}
		}
	}
	return location{}, false
}

// findPosition returns the bounds of the line and column in f:12:3, f(12,3) or f:[12,3], or zeros.
func findPosition(text string) (start, end int) {
	for i := 1; i < len(text)-1; i++ {
		c := text[i]
		if c != ':' && c != '(' {
			continue
		}
		end = i + 1
		if text[end] == '[' {
			end++
		}
		if end == len(text) || !isDigit(text[end]) || !isFilePath(text[:i], c == '(') {
			continue
		}
		end += span(text[end:], func(c byte) bool { return isDigit(c) || c == ':' || c == ',' || c == '-' })
		if c == '(' && !strings.HasPrefix(text[end:], "):") {
			continue // a call, as in cart.add(12,3)
		}
		return i, end
	}
	return 0, 0
}

func isFilePath(path string, needsExtension bool) bool {
	i := len(path)
	for i > 0 && (isAlphanumeric(path[i-1]) || path[i-1] == '_' || path[i-1] == '+') {
		i--
	}
	if i == 0 || path[i-1] != '.' {
		return !needsExtension && (hasAnySuffix(path, "akefile", "Dockerfile", "Gemfile", "<anonymous>") ||
			strings.Contains(path, "node:") || strings.Contains(path, "/") && isLetter(path[len(path)-1]) && !strings.Contains(path, "://"))
	}
	switch extension := path[i:]; extension {
	case "", "com", "org", "net", "io", "dev", "local", "internal", "test", "example", "invalid":
		return false
	default:
		return isLetter(extension[0])
	}
}

// isFileName reports whether a field that stands alone names a file.
func isFileName(f *field) bool {
	dot := strings.LastIndexByte(f.text, '.')
	if dot < 1 || f.makeup&hasQuote != 0 || strings.ContainsAny(f.text, "(=") || strings.Contains(f.text, "://") {
		return false
	}
	extension := strings.TrimSuffix(f.text[dot+1:], ":")
	return extension != "" && len(extension) <= 7 && isLower(extension[0]) && span(extension, isAlphanumeric) == len(extension)
}

// isForeign reports whether path lies in a toolchain or a dependency. A path that is merely outside
// the project is not foreign: containers and symbolic links give the project other names.
func (f folders) isForeign(path string) bool {
	path = strings.TrimPrefix(path[span(path, func(c byte) bool { return c == '"' || c == '(' || c == '\'' }):], "file://")
	if rest, ok := f.inTop(path); ok {
		path = rest
	} else if hasAnyPrefix(path, "/usr/", "/opt/homebrew/", "/rustc/", "/nix/store/", "/Library/", "/Applications/", "/lib/", "/var/lib/") {
		return !hasAnyPrefix(path, "/usr/src/", "/var/lib/jenkins/")
	}
	if hasAnyPrefix(path, "node:", "ext:", "<frozen", "<internal", "_testmain.go", "../sysdeps/", "../csu/", "../../../../src/lib",
		"java.", "javax.", "jdk.", "sun.", "junit.", "kotlin.", "scala.", "org.junit.", "org.opentest4j.", "org.gradle.",
		"org.apache.maven.", "org.testng.", "org.assertj.", "org.hamcrest.", "org.mockito.", "org.springframework.") {
		return true
	}
	for rest := path; ; {
		slash := strings.IndexByte(rest, '/')
		if slash < 0 {
			return false
		}
		folder := rest[:slash]
		rest = rest[slash+1:]
		switch folder {
		case "node_modules", "site-packages", "dist-packages", "vendor", "gems", ".venv", "venv", ".tox", ".cargo", ".rustup", ".pyenv", ".local", "_deps":
			return true
		case "pkg", "lib", "go", "libexec":
			if hasAnyPrefix(rest, "mod/", "python3", "ruby/", "src/runtime/", "src/testing/", "src/sync/", "src/time/") {
				return true
			}
		}
	}
}

func (f folders) inTop(path string) (rest string, ok bool) {
	rest, ok = strings.CutPrefix(path, f.top)
	return rest, ok && len(f.top) > 1 && rest != "" && (rest[0] == '/' || rest[0] == '\\')
}
