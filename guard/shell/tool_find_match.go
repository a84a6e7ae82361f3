package shell

import (
	"math"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"turngate/guard/paths"
)

// A candidate is a file that find's expression is tried on.
type candidate struct {
	entry
	name        string      // as find would print it
	pruned      bool        // the search is sure not to enter it
	actions     []*findNode // that it may reach
	unsureTests int         // how many tests that cannot be worked out lead to this point
}

// evaluate tries an expression on a file, and adds the actions that the file may reach to c. A test that cannot be
// worked out stops nothing, so the actions after it count.
func (f *finder) evaluate(node *findNode, c *candidate) status {
	f.spend(0, 4)
	switch node.name {
	case "!":
		return f.evaluate(node.children[0], c).not()
	case "-a", "-o":
		// One pass decides an "or", and one failure an "and".
		decisive := statusOf(node.name == "-o")
		before := c.unsureTests
		defer func() { c.unsureTests = before }()
		result := decisive.not()
		for _, child := range node.children {
			switch f.evaluate(child, c) {
			case decisive:
				return decisive
			case unsure:
				result = unsure
				c.unsureTests++
			}
		}
		return result
	case "-prune":
		c.pruned = c.pruned || c.unsureTests == 0
		return passed
	}
	if slices.Contains(f.actions, node) {
		c.actions = append(c.actions, node)
		if strings.HasPrefix(node.name, "-exec") {
			return f.execStatus(node, c)
		}
		return passed
	}
	return f.findTest(node, firstOr(node.args, ""), c)
}

// execStatus is the status of -exec. It knows only grep, the one command that is commonly used as a test.
func (f *finder) execStatus(node *findNode, c *candidate) status {
	if last := len(node.args) - 1; node.name == "-exec" && node.args[0] == "grep" && node.args[last] == ";" {
		args := f.replaceAll(node.args[1:last], "{}", c.name)
		return f.grepStatus("grep", grammar{values: grepValues}.parse(args))
	}
	return unsure
}

// findTest tries one test, such as -name, on a file.
func (f *finder) findTest(node *findNode, arg string, c *candidate) status {
	switch node.name {
	case "-name":
		return f.matchStatus(arg, path.Base(c.name))
	case "-iname":
		return f.matchStatus(strings.ToLower(arg), strings.ToLower(path.Base(c.name)))
	case "-path", "-wholename":
		return f.matchStatus(arg, c.name)
	case "-ipath", "-iwholename":
		return f.matchStatus(strings.ToLower(arg), strings.ToLower(c.name))
	case "-regex", "-iregex", "-name-regex":
		return f.testRegexp(node, arg, c.name)
	case "-type":
		if c.Kind == paths.Link && f.follows {
			return unsure
		}
		letters := [...]string{paths.Missing: "-", paths.File: "f", paths.Dir: "d", paths.Link: "l"}
		return statusOf(strings.Contains(arg, letters[c.Kind]))
	case "-xtype":
		// The kind of what a symlink leads to. One that leads nowhere counts as a link.
		letters := [...]string{paths.Missing: "l", paths.File: "f", paths.Dir: "d", paths.Link: "l"}
		return statusOf(strings.Contains(arg, letters[f.kind(c.path, true)]))
	case "-false":
		return failed
	case "-true", "-and", "-maxdepth", "-mindepth", "-depth", "-xdev", "-mount", "-regextype", "-quit":
		return passed
	case "-empty", "-size", "-mtime", "-mmin", "-newer", "-perm":
		return f.testMetadata(node.name, arg, c)
	}
	return unsure
}

// testRegexp tries -regex and its like. The dialect is told from the pattern: \( or \| means a basic expression.
func (f *finder) testRegexp(node *findNode, pattern, name string) status {
	expr, compiled := f.regexps[node]
	if !compiled {
		switch extended := !strings.Contains(pattern, `\(`) && !strings.Contains(pattern, `\|`); {
		case node.name == "-name-regex":
			expr = f.compile(pattern, true, true)
		case extended:
			expr = f.compile("^("+pattern+")$", true, node.name == "-iregex")
		default:
			expr = f.compile(`^\(`+pattern+`\)$`, false, node.name == "-iregex")
		}
		if f.regexps == nil {
			f.regexps = map[*findNode]*regexp.Regexp{}
		}
		f.regexps[node] = expr
	}
	if expr == nil {
		return unsure
	}
	f.spend(0, len(name))
	if node.name == "-name-regex" {
		name = path.Base(name)
	}
	return statusOf(expr.MatchString(name))
}

// testMetadata tries a test of a file's size, age or mode. A file that this command line made has none yet.
func (f *finder) testMetadata(test, arg string, c *candidate) status {
	f.countVisits(1)
	if test == "-empty" && c.Kind == paths.Dir {
		return statusOf(len(c.List()) == 0)
	}
	info := c.Info()
	if info == nil {
		return unsure
	}
	var have float64
	switch test {
	case "-empty":
		return statusOf(info.Size() == 0)
	case "-perm":
		return testMode(arg, uint64(info.Mode().Perm()))
	case "-newer":
		if _, reference := f.resolve(arg, true); reference.Info() != nil {
			return statusOf(info.ModTime().After(reference.Info().ModTime()))
		}
		return unsure
	case "-mtime":
		have = math.Floor(time.Since(info.ModTime()).Hours() / 24)
	case "-mmin":
		have = time.Since(info.ModTime()).Minutes()
	default: // -size, in blocks unless a letter names the unit
		unit := 512.0
		if at := strings.IndexAny(arg, "ckMG"); at >= 0 {
			power := strings.IndexByte("ckMG", arg[at])
			unit = math.Pow(1024, float64(power))
			arg = arg[:at]
		}
		have = math.Ceil(float64(info.Size()) / unit)
	}
	want, err := strconv.ParseFloat(strings.TrimLeft(arg, "+-"), 64)
	switch {
	case err != nil:
		return unsure
	case arg[0] == '+':
		return statusOf(have > want)
	case arg[0] == '-':
		return statusOf(have < want)
	}
	return statusOf(math.Ceil(have) == want)
}

// testMode reads the octal forms of -perm: exactly these bits, all of them after a dash, or any after a slash.
func testMode(arg string, mode uint64) status {
	bits, err := strconv.ParseUint(strings.TrimLeft(arg, "-/"), 8, 9)
	switch {
	case err != nil:
		return unsure
	case arg[0] == '-':
		return statusOf(mode&bits == bits)
	case arg[0] == '/':
		return statusOf(mode&bits != 0 || bits == 0)
	}
	return statusOf(mode == bits)
}
