package cache

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// LookPath finds the program that a shell in dir would start for a name. It returns "" if there is none.
func LookPath(name, dir string, env []string) string {
	if name == "" {
		return ""
	}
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
		return filepath.Clean(path)
	}
	return filepath.Join(dir, path)
}

// interpreters lists the programs on the first lines of the scripts that the words start, which may be off PATH.
func interpreters(words []Word, dir string, env []string) []string {
	var files []string
	for _, word := range words {
		if word.Role == Argument || word.Text == "" {
			continue
		}
		from := within(dir, word.Dir)
		// An interpreter may be a script itself, as with version managers.
		program := LookPath(word.Text, from, env)
		for depth := 0; program != "" && depth < 3; depth++ {
			program = LookPath(interpreter(program), from, env)
			if program != "" {
				files = append(files, program)
			}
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
