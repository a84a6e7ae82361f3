package paths

import "testing"

var (
	linux   = Style{}
	mac     = Style{Fold: true}
	windows = Style{Windows: true, Fold: true}
)

func TestSpelling(t *testing.T) {
	for _, c := range []struct {
		style           Style
		dir, path, want string
	}{
		{linux, "/a/b", "c", "/a/b/c"},
		{linux, "/a/b", "../../../c/./d//", "/c/d"},
		{linux, "/", `c\d`, `/c\d`},
		{linux, "/a", "C:/d", "/a/C:/d"},
		{linux, "/a", "/c/d", "/c/d"},
		{windows, "C:/work", `src\a.go`, "C:/work/src/a.go"},
		{windows, "C:/work", `d:\x\..\y`, "D:/y"},
		{windows, "C:/work", `..\..\y`, "C:/y"},
		{windows, "C:/work", `\\?\c:\x`, "C:/x"},
		{windows, "C:/work", `\\?\UNC\host\share\x`, "//host/share/x"},
		{windows, "C:/work", `\\host\share\..\x`, "//host/share/x"},
		{windows, "C:/work", "/d/x", "D:/x"},
		{windows, "C:/work", "/cygdrive/d", "D:/"},
		{windows, "C:/work", "/mnt/d/x", "D:/x"},
		{windows, "C:/work", "/tmp/x", "/tmp/x"},
		{windows, "C:/work", "c:x", "C:/work/x"},
		{windows, "C:/work", "d:x", "D:/x"},
		{windows, "C:/work", `config.\a.json. `, "C:/work/config/a.json"},
		{windows, "C:/work", `a.json::$DATA`, "C:/work/a.json"},
	} {
		if got := c.style.Clean(c.style.Abs(c.dir, c.path)); got != c.want {
			t.Errorf("%+v: %q from %q is %q, want %q", c.style, c.path, c.dir, got, c.want)
		}
	}
}

func TestComparison(t *testing.T) {
	for _, c := range []struct {
		style              Style
		dir, path, between string
		inside             bool
	}{
		{linux, "/w/app", "/w/app", "", true},
		{linux, "/w/app", "/w/app/a/b", "a/b", true},
		{linux, "/w/app", "/w/app-old/a", "../app-old/a", false},
		{linux, "/w/app", "/w", "..", false},
		{linux, "/w/app", "/w/App/a", "../App/a", false},
		{linux, "/", "/a", "a", true},
		{mac, "/w/app", "/W/APP/Src", "Src", true},
		{mac, "/w/app", "/W/APP-old", "../APP-old", false},
		{mac, "/w/app/src", "/W/APP", "..", false},
		{mac, "/w/résumé", "/w/RÉSUMÉ/a", "a", true},
		{mac, "/w/k", "/w/\u212a/a", "a", true},
		{windows, "C:/Work/App", "C:/work/app/a", "a", true},
		{windows, "C:/", "C:/a", "a", true},
		{windows, "C:/Work/App", "D:/Work/App/a", "D:/Work/App/a", false},
		{windows, "//host/share/a", "//HOST/share/b", "../b", false},
	} {
		if got := c.style.Holds(c.dir, c.path); got != c.inside {
			t.Errorf("%+v: %q holds %q: %v, want %v", c.style, c.dir, c.path, got, c.inside)
		}
		if got := c.style.Between(c.dir, c.path); got != c.between {
			t.Errorf("%+v: from %q, %q is %q, want %q", c.style, c.dir, c.path, got, c.between)
		}
	}
}
