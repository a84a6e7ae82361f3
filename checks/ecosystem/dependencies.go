package ecosystem

import "strings"

// holdsPackages says whether package managers install into a folder of this name.
func holdsPackages(name string) bool {
	switch name {
	case "node_modules", "bower_components", ".yarn", "vendor", ".bundle", "Pods", "deps", "__pypackages__",
		"site-packages", ".terraform", ".dart_tool":
		return true
	}
	return false
}

// PackageOf gives the installed package that a slash path is or lies in, such as "web/node_modules/react".
// It is false for a path that is not among dependencies.
func PackageOf(name string) (string, bool) {
	end, found := 0, false
	for part := range strings.SplitSeq(strings.TrimSuffix(name, "/"), "/") {
		end += len(part) + 1
		if found {
			break
		}
		found = holdsPackages(part)
	}
	return name[:end-1], found
}

// InDependencies says whether a slash path is a folder of installed packages, or lies in one.
func InDependencies(name string) bool {
	_, found := PackageOf(name)
	return found
}
