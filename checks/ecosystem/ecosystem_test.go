package ecosystem

import (
	"path"
	"slices"
	"strings"
	"testing"
)

func TestQuickMatchAgreesWithTheLibrary(t *testing.T) {
	patterns := slices.Concat(pins[:], toolConfigs[:], leftovers[:], litterFiles[:], litterFolders[:])
	fill := strings.NewReplacer("*", "x", "?", "p", "[0-9]", "1", "[Mm]", "M", "[Jj]", "j")
	names := []string{"a", "main.go", ".x"}
	for _, pattern := range patterns {
		names = append(names, fill.Replace(pattern), fill.Replace(pattern)+"x", "x"+fill.Replace(pattern))
	}
	for _, pattern := range patterns {
		for _, name := range names {
			if want, _ := path.Match(pattern, name); matches(pattern, name) != want {
				t.Errorf("%q on %q: want %v", pattern, name, want)
			}
		}
	}
}

func TestIsLitter(t *testing.T) {
	for name, want := range map[string]bool{
		"server.log": true, "logs/": true, "web/node_modules/.vite/": true, "web/.next/cache/": true, ".idea/": true,
		"gen/log/": false, "node_modules/cache/": false, "web/.next/types/": false, "dev.db": false, ".env": false,
		"mytmp/cache/": false,
	} {
		if IsLitter(name, strings.HasSuffix(name, "/")) != want {
			t.Errorf("%s: want %v", name, want)
		}
	}
}

func TestPackageOf(t *testing.T) {
	for name, want := range map[string]string{
		"web/node_modules/react/index.js": "web/node_modules/react", "node_modules/": "node_modules",
		"node_modules/a/node_modules/b/": "node_modules/a", "gen/client.js": "",
	} {
		if got, found := PackageOf(name); found != (want != "") || found && got != want {
			t.Errorf("%s: got %q, %v", name, got, found)
		}
	}
}
