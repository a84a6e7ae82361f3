package main

import (
	"encoding/json"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"turngate": main})
}

// A script's files are in $WORK. $HOME is a scratch folder beside it, with a git identity.
func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir:                 filepath.Join("testdata", "script"),
		RequireExplicitExec: true,
		Setup:               func(env *testscript.Env) error { return setUpScript(t, env) },
		Condition: func(name string) (bool, error) {
			if name != "root" {
				return false, errors.New("unknown condition " + name)
			}
			return os.Geteuid() == 0, nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"exits": exitsCommand,
			"hook":  hookScriptCommand,
			"lines": linesCommand,
			"await": awaitCommand,

			"outside": outsideCommand,
		},
	})
}

// payloadFolder is the key under which a script keeps the folder for the hook command's input.
type payloadFolder struct{}

func setUpScript(t *testing.T, env *testscript.Env) error {
	env.Values[scriptTest{}] = env.T()
	env.Values[payloadFolder{}] = t.TempDir()
	home, temp := scriptFolder(t), scriptFolder(t)
	env.Setenv("WORK", filepath.ToSlash(env.WorkDir))
	env.Setenv("HOME", home)
	env.Setenv("TMPDIR", temp)
	if runtime.GOOS == "windows" {
		env.Vars = append(env.Vars, "USERPROFILE="+home, "LOCALAPPDATA="+home+"/.cache", "APPDATA="+home+"/.config",
			"TMP="+temp, "TEMP="+temp)
	}
	env.Setenv("GIT_CONFIG_NOSYSTEM", "1")
	config := "[user]\nname = Dev\nemail = dev@example.com\n[init]\ndefaultBranch = main\n" +
		"[protocol \"file\"]\nallow = always\n[maintenance]\nauto = false\n"
	return os.WriteFile(filepath.Join(home, ".gitconfig"), []byte(config), 0o600)
}

// scriptFolder makes a folder whose path a script can put in JSON or a shell command, and find again in a reply.
func scriptFolder(t *testing.T) string {
	dir, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	return filepath.ToSlash(dir)
}

// exits CODE PROGRAM ARG... is exec for a program that must end with that exit code.
func exitsCommand(ts *testscript.TestScript, _ bool, args []string) {
	code := 0
	if err := ts.Exec(args[1], args[2:]...); err != nil {
		exit, ok := err.(interface{ ExitCode() int })
		if !ok {
			ts.Fatalf("%v", err)
		}
		code = exit.ExitCode()
	}
	if strconv.Itoa(code) != args[0] {
		ts.Fatalf("exit code %d, want %s", code, args[0])
	}
}

// hook EVENT [FIELD=VALUE]... sends an event from the current folder. A value is JSON, or else a string.
func hookScriptCommand(ts *testscript.TestScript, _ bool, args []string) {
	quote := func(text string) json.RawMessage {
		quoted, err := json.Marshal(text)
		ts.Check(err)
		return quoted
	}
	fields := map[string]json.RawMessage{}
	for _, arg := range args[1:] {
		name, value, _ := strings.Cut(arg, "=")
		if fields[name] = json.RawMessage(value); !json.Valid([]byte(value)) {
			fields[name] = quote(value)
		}
	}
	payload := map[string]json.RawMessage{"hook_event_name": quote(args[0]), "session_id": quote("s1"), "cwd": quote(ts.MkAbs("."))}
	maps.Copy(payload, fields)
	text, err := json.Marshal(payload)
	ts.Check(err)
	// It goes through a file, as on Windows sh would read the backslashes in an argument.
	file := filepath.Join(ts.Value(payloadFolder{}).(string), "payload")
	ts.Check(os.WriteFile(file, text, 0o600))
	ts.Check(ts.Exec("sh", "-c", `exec turngate hook <"$1"`, "sh", filepath.ToSlash(file)))
}

// lines COUNT FILE asserts how many lines a file has. A missing file has none.
func linesCommand(ts *testscript.TestScript, _ bool, args []string) {
	data, _ := os.ReadFile(ts.MkAbs(args[1]))
	if got := strconv.Itoa(strings.Count(string(data), "\n")); got != args[0] {
		ts.Fatalf("%s has %s lines, want %s:\n%s", args[1], got, args[0], data)
	}
}

// await FILE [TEXT] waits for a background command to write a file, or that text in it.
func awaitCommand(ts *testscript.TestScript, _ bool, args []string) {
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(5 * time.Millisecond) {
		_, err := os.Stat(ts.MkAbs(args[0]))
		if err == nil && (len(args) == 1 || strings.Contains(ts.ReadFile(args[0]), args[1])) {
			return
		}
	}
	ts.Fatalf("%s never appeared", args[0])
}
