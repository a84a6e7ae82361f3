package doctor

import (
	"bytes"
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
	"turngate/cmd/internal/install"
	"turngate/hookio"
	"turngate/runner/git"
)

const (
	protectedFile = "protected.txt"
	ordinaryFile  = "ordinary.txt"
	failureText   = "planted failure"
	scratchConfig = "[check.probe]\nrun = \"echo " + failureText + "; exit 1\"\n\n[guard]\nprotect = \"" + protectedFile + "\"\n"

	probeTimeout = 30 * time.Second
)

type probe struct {
	event install.Event
	hook  registration
}

// A scratch is a project in which the right answers are known, and whose records are nobody's.
type scratch struct {
	top    string
	real   string // the top of the user's checkout
	client hookio.Client
	sent   int
}

func (c clientExam) runProbes(ctx context.Context, probes []probe) {
	if len(probes) == 0 {
		return
	}
	dir, err := os.MkdirTemp("", "turngate-doctor-")
	s := &scratch{real: c.Root.Top, client: c.client}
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
		if errors.Is(err, errNotFound) {
			c.report(Fault, "put turngate on PATH, or "+c.reinstall(p.hook.file), "the hooks in %s cannot start turngate: it is missing or has moved", c.show(p.hook.file.Path))
			return
		} else if err != nil {
			c.report(Fault, c.reinstall(p.hook.file), "%s in %s: %v", p.event.Name, c.show(p.hook.file.Path), err)
			return
		}
		if shown != "" && !slices.Contains(proven, shown) {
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
	if _, err := git.Run(ctx, dir, "config", install.ProgramKey, program); err != nil {
		return err
	}
	s.top = checkout.Find(dir).Top
	return os.WriteFile(filepath.Join(s.top, checkout.ConfigName), []byte(scratchConfig), 0o600)
}

// try returns what the hook was seen to do.
func (s *scratch) try(ctx context.Context, p probe) (string, error) {
	switch p.event.Kind {
	case hookio.BeforeTool:
		if answer, err := s.send(ctx, p, protectedFile); err != nil || !refuses(answer) {
			return "", firstError(err, "it let a write to a protected file pass")
		}
		if answer, err := s.send(ctx, p, ordinaryFile); err != nil || refuses(answer) {
			return "", firstError(err, "it refused an ordinary write: "+answer.Raw)
		}
		return "refused a protected file", nil
	case hookio.Stop:
		if answer, err := s.send(ctx, p, ""); err != nil || !refuses(answer) || !strings.Contains(answer.Get("reason").Str, failureText) {
			return "", firstError(err, strings.TrimSpace("it did not block on a failing check "+answer.Raw))
		}
		return "blocked on a failing check", nil
	case hookio.AfterTool: // its answer is never read
		return "", nil
	default:
		_, err := s.send(ctx, p, "")
		return "", err
	}
}

func firstError(err error, otherwise string) error {
	if err != nil {
		return err
	}
	return errors.New(otherwise)
}

func refuses(answer gjson.Result) bool {
	return slices.Contains([]string{"block", "deny"}, answer.Get("decision").Str) || answer.Get("hookSpecificOutput.permissionDecision").Str == "deny"
}

type probeError string

func (e probeError) Error() string { return string(e) }

const errNotFound = probeError("turngate was not found")

func (s *scratch) send(ctx context.Context, p probe, file string) (gjson.Result, error) {
	ctx, cancel := context.WithTimeout(ctx, probeTimeout)
	defer cancel()
	cmd := s.command(ctx, p.hook.Hook)
	var stderr bytes.Buffer
	cmd.Dir, cmd.Env, cmd.WaitDelay = s.top, s.environment(), time.Second
	cmd.Stdin, cmd.Stderr = bytes.NewReader(s.payload(p.event, file)), &stderr
	out, err := cmd.Output()
	out, said := bytes.TrimSpace(out), strings.TrimSpace(stderr.String())
	switch {
	case ctx.Err() != nil:
		return gjson.Result{}, fmt.Errorf("no answer within %v", probeTimeout)
	case errors.Is(err, exec.ErrNotFound), cmd.ProcessState.ExitCode() == 127, bytes.Contains(out, []byte(install.AbsenceNotice)):
		return gjson.Result{}, errNotFound
	case err != nil:
		return gjson.Result{}, fmt.Errorf("the command failed (%w): %.300s", err, said)
	case bytes.Contains(out, []byte(install.FailureNotice)):
		return gjson.Result{}, fmt.Errorf("the command failed: %.300s", said)
	case len(out) > 0 && (out[0] != '{' || !json.Valid(out)):
		return gjson.Result{}, fmt.Errorf("it printed something other than one JSON object, which the client would ignore: %.100q", out)
	}
	return gjson.ParseBytes(out), nil
}

// command starts a hook as its client would. A binary inside the user's project is still looked for there.
func (s *scratch) command(ctx context.Context, hook install.Hook) *exec.Cmd {
	text := hook.Command
	if hook.Args != nil {
		text = strings.ReplaceAll(text, "${CLAUDE_PROJECT_DIR}", s.real)
		if !filepath.IsAbs(text) && strings.Contains(text, "/") {
			text = filepath.Join(s.real, text)
		}
		return exec.CommandContext(ctx, text, hook.Args...)
	}
	text = strings.NewReplacer("CLAUDE_PROJECT_DIR", realTopVariable, "GEMINI_PROJECT_DIR", realTopVariable).Replace(text)
	if word, _, _ := strings.Cut(text, " "); strings.Contains(word, "/") && !filepath.IsAbs(word) && strings.IndexAny(word, `'"$~`) != 0 {
		text = `"$` + realTopVariable + `"/` + text
	}
	switch {
	case runtime.GOOS == "windows" && s.client != hookio.Claude:
		return exec.CommandContext(ctx, "powershell", "-NoProfile", "-Command", text)
	case s.client == hookio.Gemini:
		return exec.CommandContext(ctx, "bash", "-c", text)
	default:
		return exec.CommandContext(ctx, "sh", "-c", text)
	}
}

const realTopVariable = "DOCTOR_PROJECT_DIR"

// environment drops what would tie a probe to the session that doctor may be running in.
func (s *scratch) environment() []string {
	env := slices.DeleteFunc(os.Environ(), func(entry string) bool {
		return git.IsRepositoryVariable(entry) || slices.ContainsFunc([]string{"CLAUDE", "GEMINI_", "CURSOR_", "COPILOT_"}, func(prefix string) bool {
			return strings.HasPrefix(entry, prefix)
		})
	})
	return append(env, "CLAUDE_PROJECT_DIR="+s.top, "GEMINI_PROJECT_DIR="+s.top, realTopVariable+"="+s.real)
}

// payload gives each event a session of its own, so that no answer depends on an earlier one.
func (s *scratch) payload(event install.Event, file string) []byte {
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
	if s.client == hookio.Codex {
		payload.Turn = "1"
	}
	write := map[string]string{"file_path": filepath.Join(s.top, file), "content": "x"}
	switch {
	case file == "":
	case s.client == hookio.Codex:
		payload.Tool, payload.Input = "apply_patch", map[string]string{"command": "*** Begin Patch\n*** Add File: " + file + "\n+x\n*** End Patch\n"}
	case s.client == hookio.Gemini:
		payload.Tool, payload.Input = "write_file", write
	default:
		payload.Tool, payload.Input = "Write", write
	}
	text, _ := json.Marshal(payload) // strings cannot fail
	return text
}
