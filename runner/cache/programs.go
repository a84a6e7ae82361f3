package cache

import (
	"bytes"
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// LookPath finds the program that a shell in dir would start for a name. It returns "" if there is none.
func LookPath(name, dir string, env []string) string {
	folders := filepath.SplitList(Getenv(env, "PATH"))
	if strings.Contains(name, "/") {
		folders = []string{""}
	}
	for _, folder := range folders {
		if found, err := exec.LookPath(within(within(dir, folder), name)); err == nil {
			return found
		}
	}
	return ""
}

func within(dir, path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(dir, path)
}

// programFiles lists the files whose replacement changes what the words would run.
func programFiles(words []Word, dir string, env []string) []string {
	var files []string
	seen := map[Word]bool{}
	for _, word := range append(words, Word{Text: "sh"}) {
		if word.Text == "" || seen[word] {
			continue
		}
		seen[word] = true
		from := filepath.Join(dir, word.Dir)
		if word.Role == Script {
			files = append(files, within(from, word.Text))
		}
		// A script's interpreter may be a script itself, as with version managers.
		for program, depth := LookPath(word.Text, from, env), 0; program != "" && depth < 3; depth++ {
			files = append(append(files, program), behindShim(program, env)...)
			name := interpreter(program)
			if name == "" {
				break
			}
			program = LookPath(name, from, env)
		}
	}
	return files
}

// interpreter returns the program on a script's first line, looking past env.
func interpreter(program string) string {
	file, err := os.Open(program)
	if err != nil {
		return ""
	}
	defer file.Close()
	head := make([]byte, 256)
	n, _ := file.Read(head)
	line, _, _ := bytes.Cut(head[:n], []byte("\n"))
	if line, ok := bytes.CutPrefix(line, []byte("#!")); ok {
		for field := range strings.FieldsSeq(string(line)) {
			if filepath.Base(field) != "env" && field[0] != '-' {
				return field
			}
		}
	}
	return ""
}

// behindShim lists where a version manager records what its shim runs, as the shim itself never changes.
func behindShim(program string, env []string) []string {
	folder, name, home := filepath.Dir(program), filepath.Base(program), Getenv(env, "HOME")
	var globs []string
	if filepath.Base(folder) == "shims" {
		globs = []string{folder + "/../version", folder + "/../versions/*/bin/" + name, folder + "/../installs/*/*/bin/" + name,
			home + "/.tool-versions", home + "/.config/mise/config.toml"}
	} else if strings.HasPrefix(name, "cargo") || strings.HasPrefix(name, "rust") {
		rustup := cmp.Or(Getenv(env, "RUSTUP_HOME"), home+"/.rustup")
		globs = []string{rustup + "/settings.toml", rustup + "/toolchains/*/bin/rustc*"}
	}
	var files []string
	for _, glob := range globs {
		matches, _ := filepath.Glob(filepath.Clean(glob))
		files = append(files, matches...)
	}
	return files
}
