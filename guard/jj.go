package guard

import (
	"turngate/guard/paths"
	"turngate/guard/shell"
)

// usesJJ says whether the root is a jj workspace, with or without a .git.
func (j *judge) usesJJ() bool {
	_, store := j.realDisk().Resolve(paths.Join(j.top, ".jj"), false)
	return store.Kind == paths.Dir
}

// isOtherWorkspace says whether a neighbour is to the root what another git worktree would be: a workspace of the
// same jj repository, or any jj workspace inside the root, whose checks leave it out.
func (j *judge) isOtherWorkspace(n *neighbour) bool {
	if n.InGit() && j.Root.InGit() {
		return false
	}
	if !n.InGit() && j.style.Holds(j.top, n.top) {
		return j.Root.InGit() || j.usesJJ()
	}
	return j.Root.SameRepository(n.Checkout)
}

// addedWorkspace returns the folder that an effect, if it is "jj workspace add", makes a workspace of the
// root's repository. Otherwise it returns "".
func (j *judge) addedWorkspace(e shell.Effect) string {
	if e.Op != shell.Run || e.By != "jj" || len(e.Args) == 0 {
		return ""
	}
	var operands []string
	for i := 1; i < len(e.Args); i++ {
		switch arg := e.Args[i]; arg {
		case "--name", "-r", "--revision", "-m", "--message", "--sparse-patterns", "--config", "--color":
			i++
		default:
			if !isOption(arg) {
				operands = append(operands, arg)
			}
		}
	}
	if len(operands) != 3 || operands[0] != "workspace" || operands[1] != "add" {
		return ""
	}
	dir, node := j.realDisk().Resolve(j.style.Abs(e.Path, operands[2]), true)
	// jj refuses a folder that holds anything.
	if len(node.List()) > 0 || !j.usesJJ() || !j.locate(e.Path, true).inRoot() {
		return ""
	}
	return dir
}
