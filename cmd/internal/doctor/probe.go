package doctor

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"turngate/checks/checkout"
	"turngate/cmd/internal/clients"
	"turngate/cmd/internal/install"
	"turngate/hookio"
	"turngate/runner/git"
	"turngate/runner/state"
)

const (
	protectedFile = "protected.txt"
	ordinaryFile  = "ordinary.txt"
	failureText   = "planted failure"
	scratchConfig = "[check.probe]\nrun = \"echo " + failureText + "; exit 1\"\n\n" +
		"[guard]\nprotect = \"" + protectedFile + "\"\n"

	probeTimeout = 30 * time.Second
)

// A probe is a registered hook, to be tried with an event.
type probe struct {
	event clients.Event
	hook  registration
}

// A scratch is a project in which the right answers are known, and whose records are nobody's.
type scratch struct {
	top     string
	userTop string // the top of the user's checkout
	client  *clients.Profile
	sent    int
}

func (c clientExam) runProbes(ctx context.Context, probes []probe) {
	if len(probes) == 0 {
		return
	}
	dir, err := os.MkdirTemp("", "turngate-doctor-")
	s := &scratch{userTop: c.Root.Top, client: c.client}
	if err == nil {
		defer os.RemoveAll(dir)
		err = s.create(ctx, dir, install.RecordedProgram(ctx, c.Root))
	}
	if err != nil {
		c.report(Fault, "", "could not make a scratch project to try the hooks in: %v", err)
		return
	}
	var proven []string
	for _, p := range probes {
		shown, err := s.try(ctx, p)
		fix, file := c.reinstall(p.hook.file.Scope), c.show(p.hook.file.Path)
		switch {
		case errors.Is(err, errNotFound):
			c.report(Fault, "put turngate on PATH, or "+fix,
				"the hooks in %s cannot start turngate: it is missing or has moved", file)
			return
		case err != nil:
			c.report(Fault, fix, "%s in %s: %v", p.event.Name, file, err)
			return
		case shown != "" && !slices.Contains(proven, shown):
			proven = append(proven, shown)
		}
	}
	if len(proven) > 0 {
		c.report(OK, "", "the registered command %s", strings.Join(proven, " and "))
	}
}

func (s *scratch) create(ctx context.Context, dir, program string) error {
	if _, err := git.Run(ctx, dir, "init", "-q", "--template="); err != nil {
		return err
	}
	if _, err := git.Run(ctx, dir, "config", clients.ProgramKey, program); err != nil {
		return err
	}
	root := checkout.Find(dir)
	s.top = root.Top
	// Without this record, the plugin would run no check there.
	if err := state.Save(root.InstallRecord(), ""); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(s.top, checkout.ConfigName), []byte(scratchConfig), 0o600)
}

// try returns what the hook was seen to do.
func (s *scratch) try(ctx context.Context, p probe) (string, error) {
	switch p.event.Kind {
	case hookio.BeforeTool:
		answer, err := s.send(ctx, p, protectedFile)
		if err != nil || !refuses(answer) {
			return "", cmp.Or(err, errors.New("it let a write to a protected file pass"))
		}
		answer, err = s.send(ctx, p, ordinaryFile)
		if err != nil || refuses(answer) {
			return "", cmp.Or(err, errors.New("it refused an ordinary write: "+answer.Raw))
		}
		return "refused a protected file", nil
	case hookio.Stop:
		answer, err := s.send(ctx, p, "")
		blocked := refuses(answer) && strings.Contains(answer.Get("reason").Str, failureText)
		if err != nil || !blocked {
			return "", cmp.Or(err, errors.New(strings.TrimSpace("it did not block on a failing check "+answer.Raw)))
		}
		return "blocked on a failing check", nil
	case hookio.AfterTool: // its answer is never read
		return "", nil
	default:
		_, err := s.send(ctx, p, "")
		return "", err
	}
}

func refuses(answer gjson.Result) bool {
	decision, nested := answer.Get("decision").Str, answer.Get("hookSpecificOutput.permissionDecision").Str
	return decision == "block" || decision == "deny" || nested == "deny"
}

var errNotFound = errors.New("turngate was not found")

// send runs a hook on an event, and returns its answer. A file makes the event a write to it.
func (s *scratch) send(ctx context.Context, p probe, file string) (gjson.Result, error) {
	ctx, cancel := context.WithTimeout(ctx, probeTimeout)
	defer cancel()
	cmd := s.command(ctx, p.hook.Hook)
	var stderr bytes.Buffer
	cmd.Dir, cmd.Env, cmd.WaitDelay = s.top, s.environment(), time.Second
	cmd.Stdin, cmd.Stderr = bytes.NewReader(s.payload(p.event, file)), &stderr
	out, err := cmd.Output()
	out, said := bytes.TrimSpace(out), strings.TrimSpace(stderr.String())
	notFound := errors.Is(err, exec.ErrNotFound) || cmd.ProcessState.ExitCode() == 127
	switch {
	case ctx.Err() != nil:
		return gjson.Result{}, fmt.Errorf("no answer within %v", probeTimeout)
	case notFound, bytes.Contains(out, []byte(clients.AbsenceNotice)):
		return gjson.Result{}, errNotFound
	case err != nil:
		return gjson.Result{}, fmt.Errorf("the command failed (%w): %.300s", err, said)
	case bytes.Contains(out, []byte(clients.FailureNotice)):
		return gjson.Result{}, fmt.Errorf("the command failed: %.300s", said)
	case len(out) > 0 && (out[0] != '{' || !json.Valid(out)):
		return gjson.Result{}, fmt.Errorf(
			"it printed something other than one JSON object, which the client would ignore: %.100q", out)
	}
	return gjson.ParseBytes(out), nil
}

// command starts a hook as its client would. A binary inside the user's project is still looked for there.
func (s *scratch) command(ctx context.Context, hook clients.Hook) *exec.Cmd {
	text := hook.Command
	if hook.Args != nil {
		text = strings.ReplaceAll(text, "${"+s.client.ProjectVariable+"}", s.userTop)
		if isRelativePath(text) {
			text = filepath.Join(s.userTop, text)
		}
		return exec.CommandContext(ctx, text, hook.Args...)
	}
	for _, variable := range projectVariables() {
		text = strings.ReplaceAll(text, variable, userTopVariable)
	}
	program, _, _ := strings.Cut(text, " ")
	shellRewritesIt := strings.IndexAny(program, `'"$~`) == 0
	if isRelativePath(program) && !shellRewritesIt {
		text = `"$` + userTopVariable + `"/` + text
	}
	shell := s.client.Shell
	if runtime.GOOS == "windows" {
		shell = s.client.WindowsShell
	}
	return exec.CommandContext(ctx, shell[0], slices.Concat(shell[1:], []string{text})...)
}

func isRelativePath(program string) bool {
	return strings.Contains(program, "/") && !filepath.IsAbs(program)
}

// projectVariables lists the variables in which clients name the project. Some set another's too.
func projectVariables() (names []string) {
	for _, client := range clients.All() {
		if client.ProjectVariable != "" {
			names = append(names, client.ProjectVariable)
		}
	}
	return names
}

// userTopVariable stands in a command for a client's own variable, which names the scratch project.
const userTopVariable = "DOCTOR_PROJECT_DIR"

// environment is doctor's own, without what would tie a probe to the session that doctor may be running in.
func (s *scratch) environment() []string {
	env := slices.DeleteFunc(os.Environ(), git.IsRepositoryVariable)
	env = slices.DeleteFunc(env, isSessionVariable)
	for _, variable := range projectVariables() {
		env = append(env, variable+"="+s.top)
	}
	return append(env, userTopVariable+"="+s.userTop)
}

func isSessionVariable(entry string) bool {
	return slices.ContainsFunc(clients.All(), func(client *clients.Profile) bool {
		return client.VariablePrefix != "" && strings.HasPrefix(entry, client.VariablePrefix)
	})
}

// payload gives each event a session of its own, so that no answer depends on an earlier one.
func (s *scratch) payload(event clients.Event, file string) []byte {
	s.sent++
	payload := struct {
		Event   string            `json:"hook_event_name"`
		Session string            `json:"session_id"`
		Cwd     string            `json:"cwd"`
		Turn    string            `json:"turn_id,omitempty"`
		Prompt  string            `json:"prompt,omitempty"`
		Tool    string            `json:"tool_name,omitempty"`
		Input   map[string]string `json:"tool_input,omitempty"`
	}{Event: event.Name, Session: "doctor-" + strconv.Itoa(s.sent), Cwd: s.top}
	if event.Kind == hookio.Prompt {
		payload.Prompt = "hello"
	}
	if s.client.SendsTurnID {
		payload.Turn = "1"
	}
	if file != "" {
		call := s.client.WriteCall(s.top, file)
		payload.Tool, payload.Input = call.Name, call.Input
	}
	text, _ := json.Marshal(payload) // strings cannot fail
	return text
}
