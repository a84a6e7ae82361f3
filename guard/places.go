package guard

import (
	"path"
	"slices"
	"strings"
)

// resolved wraps a list of places so that it gives the absolute ones, with their symlinks resolved.
func (j *judge) resolved(list func() []string) func() []string {
	return func() []string {
		if list == nil {
			return nil
		}
		var found []string
		for _, name := range list() {
			if j.style.IsAbs(j.style.Slash(name)) {
				found = append(found, j.real(name))
			}
		}
		return found
	}
}

// underAny says whether a path is one of the folders, or lies under one.
func (j *judge) underAny(dirs []string, name string) bool {
	return slices.ContainsFunc(dirs, func(dir string) bool { return j.style.Holds(dir, name) })
}

// underAnyBut is underAny for those of the folders that do not hold top.
func (j *judge) underAnyBut(dirs []string, name, top string) bool {
	return slices.ContainsFunc(dirs, func(dir string) bool {
		return j.style.Holds(dir, name) && !j.style.Holds(dir, top)
	})
}

func (j *judge) clientPlaces() Places { return j.places.get(j.Places) }

func (j *judge) isInAddedDir(name string) bool {
	return j.underAny(j.addedDirs.get(j.resolved(j.AddedDirs)), name)
}

// isTemporary says whether a path is in a temp or cache folder, or is a device.
func (j *judge) isTemporary(name string) bool {
	if j.Windows {
		isDevice := strings.EqualFold(path.Base(name), "nul")
		inGitBashTemp := j.style.Holds("/tmp", name)
		if isDevice || inGitBashTemp {
			return true
		}
	}
	return j.temporaryDir(name) != ""
}

// temporaryDir returns the temp folder that holds a path, or "".
func (j *judge) temporaryDir(name string) string {
	for _, dir := range j.temporary.get(j.resolved(j.Temporary)) {
		if j.style.Holds(dir, name) {
			return dir
		}
	}
	return ""
}

// isScratch says whether a path is in the client's plan, memory or scratch folder.
// A folder that holds the whole checkout, as a plan folder set to "." would, does not count.
func (j *judge) isScratch(name string, at location) bool {
	list := func() []string { return slices.Concat(j.clientPlaces().Plans, j.clientPlaces().Scratch) }
	return j.underAnyBut(j.scratch.get(j.resolved(list)), name, at.top)
}

// isInstructions says whether a path is among the user's instructions or skills for every project.
// A folder that holds the root does not count: the user started the session there.
func (j *judge) isInstructions(name string) bool {
	list := func() []string { return j.clientPlaces().Instructions }
	return j.underAnyBut(j.instructions.get(j.resolved(list)), name, j.top)
}
