package clients

import "testing"

func TestFindVersion(t *testing.T) {
	for text, want := range map[string]Version{
		"2.1.358 (Claude Code)\n":                 {2, 1, 358},
		"codex-cli 0.177.4\n":                     {0, 177, 4},
		"GitHub Copilot CLI 1.0.102.\nRun update": {1, 0, 102},
		"v0.72.0-preview.1\r\n":                   {0, 72, 0},
		"no 1.2 here":                             {},
	} {
		if got, found := FindVersion(text); got != want || found != (want != Version{}) {
			t.Errorf("%q: got %v, %v", text, got, found)
		}
	}
	if !(Version{2, 1, 99}).Before(Version{2, 1, 211}) {
		t.Error("versions are compared as text")
	}
}

func FuzzFindVersion(f *testing.F) {
	f.Add("codex-cli 0.177.4")
	f.Fuzz(func(t *testing.T, text string) {
		version, _ := FindVersion(text)
		if again, _ := FindVersion(version.String()); again != version {
			t.Errorf("%v is read back as %v", version, again)
		}
	})
}

// Whatever the binary's path holds, a file of turngate's own gives it back.
func FuzzOwnFilesKeepThePath(f *testing.F) {
	f.Add("it's `a` ${b} \"c\"")
	f.Fuzz(func(t *testing.T, name string) {
		launcher := Launcher{Program: "/" + string([]rune(name)) + "/turngate"}
		for _, p := range []*Profile{&copilot, &openCode} {
			text, err := p.Rewrite(nil, Registration{Launcher: launcher, Events: p.Events(0)}, &Receipt{})
			if err != nil {
				t.Fatal(err)
			}
			var s Settings
			if err := p.format.read(*text, &s); err != nil || s.Altered || len(s.Hooks) != len(p.events) {
				t.Fatalf("%s: %v\n%s", p.Client, err, *text)
			}
			if program, _ := FirstWord(s.Hooks[0].Command); program != launcher.Program {
				t.Errorf("%s starts %q", p.Client, program)
			}
		}
	})
}
