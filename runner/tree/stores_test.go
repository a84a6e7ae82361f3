//go:build unix

package tree

import (
	"testing"

	"turngate/checks/checkout"
)

func TestOtherSystemsStores(t *testing.T) {
	p := newProject(t, "put a; put sample/.hg/store; commit; put .jj/repo/op; put .hg/x; put sub/.svn/y; put sub/b")
	before := p.scan()
	equal(t, "Files", before.Files(nil), "a", "sub/b")
	p.sh("put .jj/repo/op two; put .hg/new; put sub/.svn/y two; put sample/.hg/store two")
	equal(t, "Diff", p.scan().Diff(before), "sample/.hg/store")

	files, err := List(t.Context(), checkout.Checkout{Top: p.Top})
	must(t, err)
	equal(t, "List outside git", files, "a", "sub/b")
}

func TestNestedJJWorkspace(t *testing.T) {
	p := newProject(t, "put a; commit; put ws/b")
	equal(t, "Files of a plain folder", p.scan().Files(nil), "a", "ws/b")
	p.sh("put ws/.jj/repo ../../.jj/repo")
	before := p.scan()
	equal(t, "Files beside a workspace", before.Files(nil), "a")
	p.sh("put ws/b two")
	equal(t, "Diff", p.scan().Diff(before))
	equal(t, "ScanMatching", p.matching("a", "b").Files(nil), "a")

	files, err := List(t.Context(), checkout.Checkout{Top: p.Top})
	must(t, err)
	equal(t, "List outside git", files, "a")

	p.sh("rm -r ws/.jj")
	equal(t, "Files once it is no workspace", p.scan().Files(nil), "a", "ws/b")
}
