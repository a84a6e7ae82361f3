package main

import (
	"testing"
	"time"
)

func TestTimeoutEndsTheWholeTree(t *testing.T) {
	p := newProject(t, `check.test = { run = 'exec "$PLAYER" play parent stay', timeout = 8 }`)
	run := p.run()
	sleepers := p.liveSleepers("parent", "child", "daemon")
	run.ends(3, "timed out after 8s", "both started")
	p.expectEnded(sleepers)
}

func TestKillingTurngateEndsTheWholeTree(t *testing.T) {
	p := newProject(t, `check.test.run = 'exec "$PLAYER" play parent stay'`)
	run := p.run()
	sleepers := p.liveSleepers("parent", "child", "daemon")
	if err := run.cmd.Process.Kill(); err != nil {
		t.Fatal(err)
	}
	p.expectEnded(sleepers)
}

func TestOnlyADaemonOutlivesItsCheck(t *testing.T) {
	p := newProject(t, `check.test.run = 'exec "$PLAYER" play parent'`)
	p.run().ends(0, "passed")
	p.expectEnded(map[string]sleeper{"child": p.sleeper("child")})
	if p.sleeper("daemon").endsWithin(time.Second) {
		t.Error("the daemon was ended")
	}
}

func (p *project) liveSleepers(names ...string) map[string]sleeper {
	sleepers := map[string]sleeper{}
	for _, name := range names {
		sleepers[name] = p.sleeper(name)
		if sleepers[name].endsWithin(0) {
			p.Fatalf("the %s ended too early", name)
		}
	}
	return sleepers
}

func (p *project) expectEnded(sleepers map[string]sleeper) {
	for name, process := range sleepers {
		if !process.endsWithin(10 * time.Second) {
			p.Errorf("the %s is still running", name)
		}
	}
}
