package report

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"turngate/runner"
)

const (
	redrawEvery = 100 * time.Millisecond
	// The cursor cannot go back up past the top of a small window.
	maxRows = 12
)

// Progress draws the checks' states in place until Stop erases them. A run that ends at once draws nothing.
type Progress struct {
	terminal Terminal
	quit     chan struct{}
	drawing  sync.WaitGroup
	drawn    int

	mu      sync.Mutex
	entries []Entry
	started map[string]time.Time
}

// StartProgress begins to draw, if the terminal is styled.
func (t Terminal) StartProgress() *Progress {
	t.Verbose = false
	p := &Progress{terminal: t, quit: make(chan struct{}), started: map[string]time.Time{}}
	if t.Styled {
		p.drawing.Go(p.loop)
	}
	return p
}

// Update takes a check's new state.
func (p *Progress) Update(result runner.Result) {
	p.mu.Lock()
	defer p.mu.Unlock()
	result.Output = nil // a row shows none of it
	entry := entryOf(result)
	if !p.terminal.Styled && entry.Status == runner.Waiting && entry.Why != "" {
		fmt.Fprintf(p.terminal.Err, "turngate: %s waits, because %s\n", entry.Name, entry.Why)
	}
	if entry.Status != runner.Waiting {
		entry.Why = ""
	}
	if i := slices.IndexFunc(p.entries, func(e Entry) bool { return e.Name == entry.Name }); i >= 0 {
		p.entries[i] = entry
	} else {
		p.entries = append(p.entries, entry)
	}
	p.started[entry.Name] = time.Now()
}

// Stop erases what was drawn.
func (p *Progress) Stop() {
	close(p.quit)
	p.drawing.Wait()
}

func (p *Progress) loop() {
	for {
		select {
		case <-p.quit:
			p.draw(nil)
			return
		case <-time.After(redrawEvery):
			p.draw(p.rows())
		}
	}
}

func (p *Progress) rows() []string {
	p.mu.Lock()
	defer p.mu.Unlock()
	var rows []string
	width := nameWidth(p.entries)
	for _, entry := range p.entries {
		if entry.Status == runner.Running {
			entry.Seconds = seconds(time.Since(p.started[entry.Name]))
		} else if len(p.entries) > maxRows {
			continue
		}
		rows = append(rows, p.terminal.row(entry, width))
	}
	return rows[:min(len(rows), maxRows)]
}

func (p *Progress) draw(rows []string) {
	var frame strings.Builder
	if p.drawn > 0 {
		fmt.Fprintf(&frame, "\r\x1b[%dA\x1b[J", p.drawn)
	}
	for _, row := range rows {
		frame.WriteString("\x1b[?7l" + row + "\x1b[?7h\n") // a row that wrapped would spoil the count
	}
	p.drawn = len(rows)
	fmt.Fprint(p.terminal.Out, frame.String())
}
