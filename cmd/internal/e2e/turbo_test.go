//go:build e2e && linux

package e2e

import (
	"fmt"
	"io"
	"path/filepath"
	"strings"
	"testing"

	"turngate/cmd/internal/pinned"
)

// turboNative is the package that holds turbo's program for this machine.
func turboNative() string { return "@turbo/linux-" + strings.TrimPrefix(pinned.Arch(), "x") }

// The checks that init writes call turbo, so what one clone has passed runs no task in another.
func TestTurboRemoteCacheServesASecondClone(t *testing.T) {
	p, c := newProject(t), claude{}
	p.startRemoteCache()
	p.writeTurboWorkspace("cart", "till")
	p.wantText("what init wrote", p.sh("rm checks.toml && turngate init --no-install"), "turbo run test")
	p.install(c)
	p.sh("git clone -q . ../clone")

	const edited = "packages/cart/" + source
	p.wantSilence(p.play(c, session{script: []*step{c.write(p.path(edited), stillWorking), endTurn()}}))
	p.wantTasks("cart", "till")

	p.top = p.dir + "/clone"
	p.sh("turngate install --client claude")
	p.wantSilence(p.play(c, session{script: []*step{c.write(p.path(edited), stillWorking), endTurn()}}))
	p.wantText("the check's log", p.sh("cat .git/turngate/logs/test-*"), "2 cached, 2 total")
	p.wantTasks()

	// The cache hides no fault, and still spares the package that did not change.
	stop := endTurn()
	p.play(c, session{script: []*step{
		c.write(p.path(edited), broken), stop, c.write(p.path(edited), stillWorking), endTurn(),
	}})
	p.wantAnswer(stop, assertion)
	p.wantTasks("cart")
}

// startRemoteCache starts the server, and gives the user the variables by which turbo finds it.
func (p *project) startRemoteCache() {
	const port = "3999" // no other story listens on a fixed port
	server := p.start(p.dir, []string{
		"HOST=127.0.0.1", "PORT=" + port, "STORAGE_PATH=" + p.dir + "/store", "STORAGE_PATH_USE_TMP_FOLDER=false",
		"TURBO_API=http://127.0.0.1:" + port, "TURBO_TOKEN=dummy", "TURBO_TEAM=shop",
		"TURBO_TELEMETRY_DISABLED=1", "TURBO_NO_UPDATE_NOTIFIER=1",
	}, launcherOf("turborepo-remote-cache"))
	p.Cleanup(func() { _ = server.command.Wait() }) // the story's end kills it
	for line := ""; !strings.Contains(line, "listening"); {
		line = server.receive().Raw
	}
	go func() { _, _ = io.Copy(io.Discard, server.stdout) }() // its log must not fill the pipe
}

// writeTurboWorkspace moves the project's code into each of the packages, whose tests log every run.
func (p *project) writeTurboWorkspace(packages ...string) {
	p.write(".gitignore", ".claude/worktrees/\n.turbo/\n")
	p.write("turbo.json", `{"tasks": {"test": {}}}`)
	p.write("package.json", `{"name": "shop", "packageManager": "npm@10.0.0", "workspaces": ["packages/*"]}`)
	for _, name := range packages {
		test := fmt.Sprintf("echo %s >> '%s/tasks' && node --test", name, p.dir)
		p.write("packages/"+name+"/package.json", toJSON(object{"name": name, "scripts": object{"test": test}}))
		p.sh("cp sum*.js packages/" + name)
	}
	p.sh("rm sum*.js && npm install --offline --package-lock-only --no-audit")
	p.env = append(p.env, "PATH="+filepath.Dir(launcherOf("turbo"))+":"+p.sh(`printf %s "$PATH"`))
}

// wantTasks takes the packages whose tests have run since it was last called, in the order of their names.
func (p *project) wantTasks(packages ...string) {
	p.Helper()
	got := strings.Fields(p.sh("touch ../tasks && sort ../tasks && rm ../tasks"))
	if strings.Join(got, " ") != strings.Join(packages, " ") {
		p.Errorf("turbo ran the tests of %q, want %q", got, packages)
	}
}
