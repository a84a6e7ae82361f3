package dist

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/tidwall/gjson"

	"turngate/cmd/internal/packaged"
)

func TestSemanticVersion(t *testing.T) {
	for described, want := range map[string]string{
		"v1.2.3":            "1.2.3",
		"v1.2.3-4-gabc0123": "1.2.3-4-gabc0123",
		"1.2.3-rc.1":        "1.2.3-rc.1",
		"0123456-dirty":     "0.0.0-dev-0123456-dirty",
		"v1.2":              "0.0.0-dev-v1-2",
		"v01.2.3":           "0.0.0-dev-v01-2-3",
		"":                  "0.0.0-dev",
	} {
		if got := (Release{Version: described}).SemanticVersion(); got != want {
			t.Errorf("%q gives %q, want %q", described, got, want)
		}
	}
}

// No story can run this platform's packages.
func TestWindowsPackages(t *testing.T) {
	dir := t.TempDir()
	build := Build{Platform: packaged.Platform{OS: "windows", Arch: "amd64"}, Binary: []byte("MZ")}
	if err := (Release{Version: "v1.0.0", Builds: []Build{build}}).Write(dir); err != nil {
		t.Fatal(err)
	}
	inTarball := func(name, file string) string {
		text, err := exec.Command("tar", "-xzOf", filepath.Join(dir, name+"-1.0.0.tgz"), "package/"+file).Output()
		if err != nil {
			t.Fatal(name, file, err)
		}
		return string(text)
	}
	hooks, err := os.ReadFile(filepath.Join(dir, MarketplaceFolder, "turngate-win32-x64/hooks/hooks.json"))
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct{ text, query, want string }{
		{inTarball("turngate", "package.json"), "[scripts,optionalDependencies]", `[{"turngate-win32-x64":"1.0.0"}]`},
		{inTarball("turngate-win32-x64", "package.json"), "[scripts,os,cpu]", `[["win32"],["x64"]]`},
		{string(hooks), "hooks.Stop.0.hooks.1.[command,args,asyncRewake]",
			`["${CLAUDE_PLUGIN_ROOT}/bin/turngate.exe",["hook","--background","--plugin"],true]`},
	} {
		if got := gjson.Get(c.text, c.query+"|@ugly").Raw; got != c.want {
			t.Errorf("%s is %s, want %s", c.query, got, c.want)
		}
	}
	if got := inTarball("turngate-win32-x64", "bin/turngate.exe"); got != "MZ" {
		t.Errorf("the binary is %q", got)
	}
}
