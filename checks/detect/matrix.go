package detect

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// forEachRun returns the step once for each entry of its job's matrix that changes it, the plainest first.
// A version or a platform stays unknown: the developer's machine has its own.
func (s ciStep) forEachRun(matrix gjson.Result) []ciStep {
	const maxRuns = 16
	runs := []ciStep{s}
	for _, part := range strings.Split(s.script+s.dir, "${{")[1:] {
		inner, _, _ := strings.Cut(part, "}}")
		name := strings.TrimSpace(strings.TrimSuffix(strings.TrimSpace(inner), "|| ''"))
		key, isMatrix := strings.CutPrefix(name, "matrix.")
		if !isMatrix || strings.Contains(key, " ") {
			continue
		}
		var next []ciStep
		for _, value := range matrixValues(matrix, key) {
			for _, run := range runs {
				run.script = strings.ReplaceAll(run.script, "${{"+inner+"}}", value)
				run.dir = strings.ReplaceAll(run.dir, "${{"+inner+"}}", value)
				next = append(next, run)
			}
		}
		if len(next) > 0 {
			runs = next[:min(len(next), maxRuns)]
		}
	}
	return runs
}

// matrixValues lists what a key stands for. If some run does without it, or has the top for a folder, that is all.
func matrixValues(matrix gjson.Result, key string) []string {
	list, field, _ := strings.Cut(key, ".")
	values := slices.Concat(texts(matrix.Get(key)), texts(matrix.Get(list+".#."+field)))
	isOptional := !matrix.Get(list).Exists() && len(matrix.Map()) > 1
	added := texts(matrix.Get("include.#." + key))
	values = append(values, added...)
	isInEveryRun := len(added) > 1 && len(added) == len(matrix.Get("include").Array()) && !strings.HasPrefix(added[0], "-")
	switch {
	case slices.Contains(values, ""), isOptional && !isInEveryRun:
		return []string{""}
	case slices.Contains(values, "."):
		return []string{"."}
	}
	return slices.DeleteFunc(values, func(value string) bool {
		return isSideWork(value) || containsAny(strings.ToLower(value), platformWords...)
	})
}

// platformWords are in the values that name a system, a compiler or a version.
var platformWords = []string{
	"linux", "ubuntu", "windows", "macos", "darwin", "stable", "beta", "latest", "clang", "gcc", "pypy", "$",
	"0", "1", "2", "3", "4", "5", "6", "7", "8", "9",
}
