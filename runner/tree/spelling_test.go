//go:build unix

package tree

import (
	"os"
	"testing"
)

// ignoringCase skips a test unless the temp folder's file system ignores case, as macOS's and Windows' do.
func ignoringCase(t *testing.T, p *project) {
	t.Helper()
	if _, err := os.Lstat(p.Top + "/.GIT"); err != nil {
		t.Skip("the file system tells cases apart; set TMPDIR to a folder on one that does not")
	}
}

func TestRespellLeavesOtherFilesApart(t *testing.T) {
	p := newProject(t, "put src/a.txt; put é.txt")
	names := []string{"src/a.txt", "src/gone.txt", "è.txt"}
	equal(t, "Respell", Respell(p.Top, names, p.scan().Files(nil)), names...)
}

func TestRenameInCaseOnly(t *testing.T) {
	p := newProject(t, "put .gitignore '*.gen'; put Ui/Parts/É.txt; put Ui/Kept.gen; git add -f Ui; commit; put Ui/x.gen")
	ignoringCase(t, p)
	p.sh("mv Ui/Parts Ui/tmp; mv Ui/tmp Ui/parts; mv Ui/Kept.gen Ui/tmp; mv Ui/tmp Ui/kept.gen; mv Ui tmp; mv tmp ui")
	files := p.scan().Files(nil)
	equal(t, "Files", files, ".gitignore", "ui/kept.gen", "ui/parts/É.txt")
	equal(t, "Respell", Respell(p.Top, []string{"Ui/Parts/é.txt", "Ui/Gone"}, files), "ui/parts/É.txt", "Ui/Gone")
}

// A hard link that is left out of the listing stands in for a file system that takes two names for one.
func TestListedAs(t *testing.T) {
	const composed, decomposed = "caf\u00e9", "cafe\u0301"
	p := newProject(t, "put Name; put naïve; put "+decomposed)
	if os.Link(p.Top+"/Name", p.Top+"/name") != nil || os.Link(p.Top+"/"+decomposed, p.Top+"/"+composed) != nil {
		t.Skip("the file system takes these names for one already")
	}
	listing := []string{"Name", decomposed, "naïve"}
	for name, want := range map[string]string{"name": "Name", "NAME": "NAME", composed: decomposed, "naïve": "naïve"} {
		if got := listedAs(p.Top, name, listing); got != want {
			t.Errorf("%q is listed as %q, want %q", name, got, want)
		}
	}
}
