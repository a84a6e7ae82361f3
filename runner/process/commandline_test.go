package process

import "testing"

// The Windows tests show that a real sh of MSYS2 reads these spellings back.
func TestShellCommandLine(t *testing.T) {
	spellings := map[string]string{
		"pages/[id].tsx": `"pages/[id].tsx"`,
		"it's.md":        `"it's.md"`,
		"{a,b}.txt":      `"{a,b}.txt"`,
		"*":              `"*"`,
		"~":              `"~"`,
		"@list":          `"@list"`,
		"":               `""`,
		"a b\nc":         "\"a b\nc\"",
		`say "hi"`:       `"say \"hi\""`,
		`a\\b\`:          `"a\\\\b\\"`,
		`C:\dir\`:        `''"C:\\dir\\"`,
		`\dir\file`:      `''"\\dir\\file"`,
	}
	for argument, spelling := range spellings {
		got := ShellCommandLine([]string{`C:\Program Files\Git\bin\sh.exe`, "-c", argument})
		if want := `"C:\Program Files\Git\bin\sh.exe" "-c" ` + spelling; got != want {
			t.Errorf("%q gives %s, want %s", argument, got, want)
		}
	}
}
