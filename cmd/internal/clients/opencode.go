package clients

import (
	_ "embed"
	"errors"
	"path/filepath"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"turngate/cmd/internal/jsonedit"
	"turngate/hookio"
)

var openCode = Profile{
	Client: hookio.OpenCode,
	Title:  "OpenCode",

	Folder:       ".opencode",
	SettingsFile: "plugins/turngate.js",

	format: openCodePlugin{},
	events: basicEvents,

	VariablePrefix:  "OPENCODE",
	HooksEveryWrite: true,
	RunsRepeats:     true,

	Oldest: Version{1, 19, 5},

	Shell:        []string{"sh", "-c"},
	WindowsShell: []string{"pwsh", "-NoProfile", "-Command"},
	WriteCall:    openCodeWriteCall,
}

func openCodeWriteCall(top, name string) ToolCall {
	return ToolCall{Name: "write", Input: map[string]string{"filePath": filepath.Join(top, name), "content": "x"}}
}

// openCodePlugin is a program that is all turngate's. Only its table of hooks differs between installations.
type openCodePlugin struct{}

//go:embed opencode_plugin.js
var openCodeSource string

// The table lies between these.
const (
	pluginTableStart = "const hooks = JSON.parse(String.raw`"
	pluginTableEnd   = "`);\n"
)

type pluginHook struct {
	Command   string `json:"command"`
	TimeoutMs int64  `json:"timeoutMs"`
}

// splitPlugin returns a plugin's table, and the program around it.
func splitPlugin(text string) (table, program string) {
	text = strings.ReplaceAll(strings.TrimPrefix(text, jsonedit.ByteOrderMark), "\r\n", "\n")
	head, rest, _ := strings.Cut(text, pluginTableStart)
	table, tail, _ := strings.Cut(rest, pluginTableEnd)
	return table, head + pluginTableStart + pluginTableEnd + tail
}

func (openCodePlugin) read(text string, into *Settings) error {
	table, program := splitPlugin(text)
	if !gjson.Valid(table) {
		return errors.New("it is not a plugin that turngate wrote")
	}
	_, current := splitPlugin(openCodeSource)
	into.Altered = program != current
	for event, hook := range gjson.Parse(table).ForEach {
		into.Hooks = append(into.Hooks, Hook{
			Event:   event.Str,
			Command: hook.Get("command").Str,
			Timeout: time.Duration(hook.Get("timeoutMs").Int()) * time.Millisecond,
			JSON:    hook,
		})
	}
	return nil
}

func (f openCodePlugin) rewrite(p *Profile, text *string, want Registration, receipt *Receipt) (*string, error) {
	if text == nil || jsonedit.IsBlank(*text) {
		receipt.Blank = text
	} else if err := f.read(*text, &Settings{}); err != nil {
		return nil, err
	}
	if len(want.Events) == 0 {
		return receipt.Blank, nil
	}
	hooks := map[string]pluginHook{}
	for _, event := range want.Events {
		command, _ := answeringCommand(want.Launcher, p.Client, event.Kind)
		hooks[event.Name] = pluginHook{Command: command, TimeoutMs: event.Timeout.Milliseconds()}
	}
	// In a template literal, these two would end the text or start code. JSON has another spelling for them.
	table := strings.NewReplacer("`", `\u0060`, "${", `\u0024{`).Replace(jsonedit.Encode(hooks, "  "))
	_, program := splitPlugin(openCodeSource)
	plugin := strings.Replace(program, pluginTableStart, pluginTableStart+table, 1)
	return &plugin, nil
}
