//go:build e2e && linux

package e2e

import (
	"archive/tar"
	"compress/gzip"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"testing"

	"turngate/cmd/internal/dist"
	"turngate/cmd/internal/packaged"
)

// newProjectWithoutTurngate is a project whose user has no turngate on PATH.
func newProjectWithoutTurngate(t *testing.T) *project {
	p := newProject(t)
	withoutBinary := strings.NewReplacer(runDir()+"/bin:", "")
	p.write(p.home+"/.profile", withoutBinary.Replace(p.read(p.home+"/.profile")))
	for i := range p.env {
		p.env[i] = withoutBinary.Replace(p.env[i])
	}
	p.env = append(p.env, "npm_config_audit=false", "npm_config_update_notifier=false")
	p.write(".gitignore", "node_modules/\n.claude/worktrees/\n")
	p.write("package.json", `{"name": "app", "private": true}`+"\n")
	p.sh("! command -v turngate")
	return p
}

// release packs the built binary into the folder dist, with the version at its end to tell it by.
// The other platform's is no program, and must never be chosen.
func (p *project) release(version string) {
	p.Helper()
	r := dist.Release{Version: version, Builds: []dist.Build{
		{Platform: packaged.Platform{OS: "darwin", Arch: "arm64"}, Binary: []byte("for another machine")},
		{Platform: packaged.Here(), Binary: []byte(p.read(runDir()+"/bin/turngate") + version)},
	}}
	p.sh("mkdir -p ../dist")
	if err := r.Write(p.dir + "/dist"); err != nil {
		p.Fatal(err)
	}
}

// wantHooksAt looks at the version of the binary that the commit hook starts.
func (p *project) wantHooksAt(version string) {
	p.Helper()
	program := strings.TrimSpace(p.sh("sed -n 's/^turngate=//p' .git/hooks/pre-commit"))
	if binary := p.read(program); !strings.HasPrefix(binary, "\x7fELF") || !strings.HasSuffix(binary, version) {
		p.Errorf("%s is not the native binary of %s", program, version)
	}
}

// wantGuardAndGate plays a session in which a write is refused and a Stop is blocked, each with one run of the check.
func (p *project) wantGuardAndGate(c client, dir string) outcome {
	p.Helper()
	p.sh(fmt.Sprintf("rm -f ../runs; echo '// %s' >> %s/sum.test.js", p.sh("mktemp -u | tr -d '\\n'"), dir))
	refused, blocked := c.write(dir+"/"+protectedFile, "{}"), endTurn()
	o := p.play(c, session{dir: dir, script: []*step{
		refused, c.write(dir+"/broken.test.js", "throw new Error('planted');\n"), blocked,
		c.shell("rm " + dir + "/broken.test.js"), c.write(dir+"/new.txt", dir), endTurn(),
	}})
	p.wantAnswer(refused, protectedFile, "protect")
	p.wantAnswer(blocked, "planted")
	p.wantRuns(dir, dir)
	p.sh("rm " + dir + "/new.txt")
	return o
}

// serveRegistry is a team's own registry, with the tarballs that are in dist.
func (p *project) serveRegistry() {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if strings.HasSuffix(r.URL.Path, ".tgz") {
			http.ServeFile(w, r, p.dir+"/dist/"+filepath.Base(r.URL.Path))
			return
		}
		name := filepath.Base(r.URL.Path)
		tarballs, _ := filepath.Glob(p.dir + "/dist/" + name + "-[0-9]*.tgz")
		versions, tags := object{}, object{}
		for _, tarball := range tarballs {
			manifest := p.manifestIn(tarball)
			manifest["dist"] = object{"tarball": "http://" + r.Host + "/" + name + "/-/" + filepath.Base(tarball)}
			versions[fmt.Sprint(manifest["version"])], tags["latest"] = manifest, manifest["version"]
		}
		w.Header().Set("Cache-Control", "no-store")
		fmt.Fprint(w, toJSON(object{"name": name, "versions": versions, "dist-tags": tags}))
	}))
	p.Cleanup(server.Close)
	p.env = append(p.env, "npm_config_registry="+server.URL)
}

func (p *project) manifestIn(tarball string) object {
	manifest := object{}
	unzipped, err := gzip.NewReader(strings.NewReader(p.read(tarball)))
	for archive := tar.NewReader(unzipped); err == nil; {
		var header *tar.Header
		header, err = archive.Next()
		if err == nil && header.Name == "package/package.json" {
			err = json.NewDecoder(archive).Decode(&manifest)
		}
	}
	if err != io.EOF { //nolint:errorlint // the archive's end is never wrapped
		p.Error(err)
	}
	return manifest
}

// forbidNode replaces the command that npm puts on PATH with one that fails, and puts it on the client's PATH.
func (p *project) forbidNode(top string) {
	p.write(top+"/node_modules/turngate/bin/turngate.js", "#!/usr/bin/env node\nprocess.exit(9);\n")
	p.env = append(p.env, "PATH="+top+"/node_modules/.bin:"+p.sh(`printf %s "$PATH"`))
}

func TestNpmTarballsOffline(t *testing.T) {
	p, c := newProjectWithoutTurngate(t), claude{}
	pin := func(version string) {
		p.release(version)
		p.sh("rm -rf vendor && mkdir vendor && cp ../dist/*-" + version + ".tgz vendor")
		p.sh("npm i --offline -O ./vendor/turngate-[a-z]*.tgz && npm i --offline -D ./vendor/turngate-[0-9]*.tgz")
	}
	pin("1.0.0")
	p.sh("git add -A && git commit -qm start && npx --offline turngate install")
	if lock := p.read("package-lock.json"); strings.Contains(lock, "hasInstallScript") {
		p.Errorf("a package has an install script:\n%s", lock)
	}
	p.wantText("doctor", p.sh("npx --offline turngate doctor | sed '/^warn/q'"), "failing check", "no faults")
	p.wantText("a failure through npx", p.sh("npx --offline turngate nonsense; echo $?"), "unknown command", "\n3\n")
	p.wantHooksAt("1.0.0")

	// The agent can reinstall its dependencies, and is guarded in between.
	remove, reinstall := c.shell("rm -rf node_modules"), c.shell("npm ci --offline")
	refused := c.write(p.path(protectedFile), "{}")
	p.wantSilence(p.play(c, session{script: []*step{remove, refused, reinstall, endTurn()}}))
	p.wantAnswer(refused, "protect")
	p.wantAnswer(reinstall, "added 2 packages")

	pin("1.1.0")
	p.sh("git add -A && git commit -qm upgrade")
	p.wantHooksAt("1.1.0")
	p.wantGuardAndGate(c, p.addWorktree())

	p.sh("npx --offline turngate uninstall && test ! -e .git/turngate/packaged-binary")
}

func TestNpmSharedHooksInATeammatesClone(t *testing.T) {
	for _, manager := range []struct{ name, add, restore string }{
		{name: "npm", add: "npm i -D turngate", restore: "npm ci"},
		{name: "pnpm", add: "$PNPM add -D turngate", restore: "$PNPM install --frozen-lockfile"},
	} {
		t.Run(manager.name, func(t *testing.T) {
			p, c := newProjectWithoutTurngate(t), claude{}
			p.env = append(p.env, "PNPM="+launcherOf("pnpm"))
			p.release("1.0.0")
			p.serveRegistry()
			p.sh(manager.add + " && npx turngate install --shared && git add -A && git commit -qm start")
			p.wantHooksAt("1.0.0")

			p.release("1.1.0")
			p.sh(manager.add + "@1.1.0 && git commit -qam upgrade")
			p.wantHooksAt("1.1.0")

			// The teammate has run nothing of turngate's, and their worktree has no node_modules.
			p.sh("git clone -q . ../clone && rm -rf ../app")
			p.top = p.dir + "/clone"
			p.sh(manager.restore + " && npx turngate install --dry-run | grep 'settings.json is up to date'")
			p.forbidNode(p.top)
			p.wantSilence(p.wantGuardAndGate(c, p.addWorktree()))
			reinstall := c.shell("rm -rf node_modules && " + manager.restore + " && echo restored")
			p.play(c, session{script: []*step{reinstall, endTurn()}})
			p.wantAnswer(reinstall, "restored")
		})
	}
}

func TestNpmSharedHooksUnderGemini(t *testing.T) {
	p, c := newProjectWithoutTurngate(t), gemini{}
	p.release("1.0.0")
	p.serveRegistry()
	p.sh("npm i -D turngate && npx turngate install --shared --client gemini && git add -A && git commit -qm start")
	p.sh("git config --unset turngate.program")
	p.forbidNode(p.top)
	p.wantGuardAndGate(c, p.top)
}
