package cache

import (
	"path"
	"path/filepath"
	"strings"
	"time"

	"turngate/checks/ecosystem"
	"turngate/runner/state"
	"turngate/runner/tree"
)

// A digest that is quicker than this to work out is not worth writing down.
const worthKeeping = 300 * time.Microsecond

// A selection is the digest of the files that one scope picks from one tree.
type selection struct {
	Tree, Files tree.Digest
}

// filesDigest is worked out once for all the checks that look at the same files, and once for all the
// processes that see the same large tree.
func (s *Sources) filesDigest() tree.Digest {
	p := s.project
	if checksEveryFile(s.check) {
		return p.Tree.ID()
	}
	id := s.Scope().id()
	files, _ := p.selections.get(id, func() (tree.Digest, error) {
		file := filepath.Join(p.Checkout.StateDir(), "selections", id)
		if known, ok := state.Load[selection](file); ok && known.Tree == p.Tree.ID() {
			return known.Files, nil
		}
		start := time.Now()
		files := s.Scope().digest(p.Tree)
		if time.Since(start) > worthKeeping {
			_ = state.Save(file, selection{Tree: p.Tree.ID(), Files: files})
			state.TrimHourly(filepath.Dir(file), state.Limits{Age: 7 * lifetime})
		}
		return files, nil
	})
	return files
}

// digest stands for the checked files, the inputs, and the tool configs in and above the checked files' folders.
func (s *Scope) digest(snapshot *tree.Snapshot) tree.Digest {
	covers := s.check.Filter()
	holders := map[string]bool{}
	addFolders(holders, s.check.Dir+"/")
	var others []string
	checked := snapshot.Digest(func(file string) bool {
		dir, _ := path.Split(file)
		if covers(file) {
			addFolders(holders, dir)
			return true
		}
		others = append(others, file)
		return false
	})
	var inputs []string
	for _, file := range others {
		dir, name := path.Split(file)
		_, named := s.named[file]
		if named || holders[dir] && ecosystem.IsToolConfig(name) || s.isBehindLink(file) {
			sum, _ := snapshot.Sum(file)
			inputs = append(inputs, file, sum.String(), snapshot.Mode(file))
		}
	}
	return digest(checked, SumOfNames(inputs))
}

// addFolders adds a folder and those above it to a set. Each ends in a slash, but for the top, which is "".
func addFolders(set map[string]bool, dir string) {
	for !set[dir] {
		set[dir] = true
		dir, _ = path.Split(strings.TrimSuffix(dir, "/"))
	}
}
