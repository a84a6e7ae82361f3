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
	name    string // as find would print it
	pruned  bool
	actions []*findNode // that it may reach
	doubted int         // how many tests that cannot be worked out lead to this point
}

func (f *finder) evaluate(node *findNode, c *candidate) status {
	f.spend(0, 4)
	switch node.name {
	case "!":
		return f.evaluate(node.kids[0], c).not()
	case "-a", "-o":
		decisive, doubted := statusOf(node.name == "-o"), c.doubted
		defer func() { c.doubted = doubted }()
		result := decisive.not()
		for _, kid := range node.kids {
			switch f.evaluate(kid, c) {
			case decisive:
				return decisive
			case unsure:
				result = unsure
				c.doubted++
			}
		}
		return result
	case "-prune":
		c.pruned = c.pruned || c.doubted == 0
		return passed
	}
	if slices.Contains(f.actions, node) {
		if c.actions = append(c.actions, node); strings.HasPrefix(node.name, "-exec") {
			return f.execStatus(node, c)
		}
		return passed
	}
	return f.findTest(node, line{operands: node.args}.operand(0), c)
}

// execStatus knows the one command that is commonly used as a test.
func (f *finder) execStatus(node *findNode, c *candidate) status {
	if last := len(node.args) - 1; node.name == "-exec" && node.args[0] == "grep" && node.args[last] == ";" {
		return f.grepStatus("grep", grammar{values: grepValues}.parse(f.replaceAll(node.args[1:last], "{}", c.name)))
	}
	return unsure
}

func (f *finder) findTest(node *findNode, arg string, c *candidate) status {
	switch node.name {
	case "-name":
		return f.fits(arg, path.Base(c.name))
	case "-iname":
		return f.fits(strings.ToLower(arg), strings.ToLower(path.Base(c.name)))
	case "-path", "-wholename":
		return f.fits(arg, c.name)
	case "-ipath", "-iwholename":
		return f.fits(strings.ToLower(arg), strings.ToLower(c.name))
	case "-regex", "-iregex", "-name-regex":
		return f.fitsRegexp(node, arg, c.name)
	case "-type":
		if c.Kind == paths.Link && f.follows {
			return unsure
		}
		return statusOf(strings.Contains(arg, [...]string{paths.Missing: "-", paths.File: "f", paths.Dir: "d", paths.Link: "l"}[c.Kind]))
	case "-xtype":
		return statusOf(strings.Contains(arg, [...]string{paths.Missing: "l", paths.File: "f", paths.Dir: "d", paths.Link: "l"}[f.kind(c.path, true)]))
	case "-false":
		return failed
	case "-true", "-and", "-maxdepth", "-mindepth", "-depth", "-xdev", "-mount", "-regextype", "-quit":
		return passed
	case "-empty", "-size", "-mtime", "-mmin", "-newer", "-perm":
		return f.fitsMetadata(node.name, arg, c)
	}
	return unsure
}

func (f *finder) fitsRegexp(node *findNode, pattern, name string) status {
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
	if f.spend(0, len(name)); node.name == "-name-regex" {
		name = path.Base(name)
	}
	return statusOf(expr.MatchString(name))
}

func (f *finder) fitsMetadata(test, arg string, c *candidate) status {
	f.visit(1)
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
		return fitsMode(arg, uint64(info.Mode().Perm()))
	case "-newer":
		if _, reference := f.resolve(arg, true); reference.Info() != nil {
			return statusOf(info.ModTime().After(reference.Info().ModTime()))
		}
		return unsure
	case "-mtime":
		have = math.Floor(time.Since(info.ModTime()).Hours() / 24)
	case "-mmin":
		have = time.Since(info.ModTime()).Minutes()
	default:
		unit := 512.0
		if at := strings.IndexAny(arg, "ckMG"); at >= 0 {
			unit, arg = math.Pow(1024, float64(strings.IndexByte("ckMG", arg[at]))), arg[:at]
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

// fitsMode reads the octal forms of -perm: exactly these bits, all of them after a dash, or any after a slash.
func fitsMode(arg string, mode uint64) status {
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
