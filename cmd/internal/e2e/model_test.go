//go:build e2e && linux

package e2e

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"time"

	"github.com/tidwall/gjson"
)

type object = map[string]any

// A step is one move of the model: a tool call, or without a tool the end of its turn.
type step struct {
	tool  string
	input object
	patch string // the input of Codex's apply_patch, which is not JSON

	// first runs when the step's time has come. It may wait, or complete the input from all that the model was told.
	first func(told string)

	// Filled in by the run.
	playedAt time.Time
	answered bool
	answer   string // the tool's result, or what made the model carry on after the end of its turn
}

func call(tool string, input object) *step { return &step{tool: tool, input: input} }
func endTurn() *step                       { return &step{} }

func (s *step) after(first func(told string)) *step {
	s.first = first
	return s
}

func (s *step) String() string {
	if s.tool == "" {
		return "the end of the turn"
	}
	return fmt.Sprintf("%s %v%s", s.tool, s.input, s.patch)
}

// A dialect is one vendor's API.
type dialect struct {
	// history returns a request's messages, or none if the request is a side question, as for a title.
	history func(request gjson.Result, path string) []gjson.Result
	byModel func(message gjson.Result) bool
	// stream returns the events that make up a step. The id is unique in the session.
	stream func(s *step, id string) []object
}

// A model plays one script to the main thread, and one to each subagent whose task holds that script's key.
type model struct {
	dialect dialect

	mu       sync.Mutex
	scripts  map[string][]*step
	played   map[string]int
	requests int
	told     string   // the main thread's whole last request
	overrun  []string // what it was told after a script had ended
}

const mainThread = ""

func (m *model) serve() *httptest.Server {
	return httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body) // a client that hangs up has no use for an answer
		request := gjson.ParseBytes(body)
		history := m.dialect.history(request, r.URL.Path)
		if len(history) == 0 {
			http.Error(w, `{"error":{"message":"not scripted"}}`, http.StatusNotFound)
			return
		}
		told := textIn(request)
		next, id := m.advance(history, told)
		if next == nil {
			http.Error(w, `{"error":{"message":"the script is over"}}`, http.StatusBadRequest)
			return
		}
		if next.first != nil {
			next.first(told)
		}
		next.playedAt = time.Now()
		w.Header().Set("Content-Type", "text/event-stream")
		for _, event := range m.dialect.stream(next, id) {
			if kind, named := event["type"]; named {
				fmt.Fprintf(w, "event: %s\n", kind)
			}
			fmt.Fprintf(w, "data: %s\n\n", toJSON(event))
		}
	}))
}

// advance notes the answer to the thread's last step and returns its next, or nil, which ends a runaway loop.
func (m *model) advance(history []gjson.Result, told string) (next *step, id string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	thread, news := mainThread, ""
	for key := range m.scripts {
		if key != mainThread && strings.Contains(textIn(history[0]), key) {
			thread = key
		}
	}
	if thread == mainThread {
		m.told = told
	}
	for _, message := range history {
		if news += textIn(message); m.dialect.byModel(message) {
			news = ""
		}
	}
	script, played := m.scripts[thread], m.played[thread]
	if played > 0 {
		script[played-1].answered, script[played-1].answer = true, news
	}
	if played == len(script) {
		m.overrun = append(m.overrun, news)
		return nil, ""
	}
	m.played[thread]++
	m.requests++
	return script[played], fmt.Sprint("step_", m.requests)
}

// textIn returns every string within a value, a line each.
func textIn(value gjson.Result) string {
	if value.Type == gjson.String {
		return value.Str + "\n"
	}
	var text strings.Builder
	if value.Type == gjson.JSON {
		for _, inner := range value.ForEach {
			text.WriteString(textIn(inner))
		}
	}
	return text.String()
}

func toJSON(value any) string {
	data, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return string(data)
}
