package excerpt

import (
	"strings"
)

const (
	wholeBytes   = 32 << 10 // enough for the largest budget in any script
	maxStreams   = 8
	tailLines    = 32
	skimmedBytes = 80
)

// An analysis joins the stages of the pipeline.
type analysis struct {
	splitter   splitter
	skimmer    skimmer
	classifier classifier
	store      store
	table      table
	streams    []*stream // the first has no label
	latest     *stream
	tail       tail
	whole      []byte
	isLong     bool
	lineCount  int // without blank lines
	line       line
	dumpStart  int   // the number of the line that begins a dump of all goroutines; 0 for none
	badCount   *line // the first tally or row of dots that counts a failure
}

// A stream is the output of one of the tasks that a runner interleaves, each under its own label.
type stream struct {
	label string
	holder
}

func newAnalysis(f folders) *analysis {
	a := &analysis{classifier: classifier{folders: f, vocabulary: vocabulary()}}
	a.splitter.emit = a.add
	a.latest = a.addStream("")
	return a
}

func (a *analysis) add(raw rawLine) {
	if a.isLong && a.skimmer.skims(raw.text) {
		return
	}
	a.endSkimming()
	if !strings.HasPrefix(raw.text, `{"`) {
		a.addText(raw)
		return
	}
	event, ok := parseGoEvent(raw.text)
	if !ok {
		a.addText(raw)
		return
	}
	for text := range strings.Lines(event.output) {
		a.streams[0].resume(event.test)
		a.addText(rawLine{text: strings.TrimSuffix(text, "\n"), cutHash: raw.cutHash})
	}
}

// endSkimming lets the last skimmed line stand for them all.
func (a *analysis) endSkimming() {
	if s := &a.skimmer; s.skimmed > 0 {
		a.lineCount += s.skimmed - 1
		a.addText(rawLine{text: s.last[:min(len(s.last), skimmedBytes)], cutHash: s.digest})
		s.skimmed, s.digest = 0, 0
	}
}

func (a *analysis) addText(raw rawLine) {
	text := Clean(raw.text)
	label, body := cutLabel(text)
	if len(body) < len(text) { // one task runner may start another
		if inner, rest := cutLabel(body); inner != "" {
			label, body = inner, rest
		}
	}
	l := &a.line
	a.classifier.classify(l, text, body)
	// A carriage return may also be part of a value in a failure's message.
	if raw.redrawn && !l.kind.isEvidence() {
		return
	}
	l.exact += raw.cutHash
	a.keepWhole(text)
	if l.kind != blank {
		a.lineCount++
		l.number = a.lineCount
		a.tail.add(l)
	}
	if a.dumpStart == 0 && strings.HasPrefix(l.body, "SIGQUIT: ") {
		a.dumpStart = l.number
	}
	if a.badCount == nil && l.failures > 0 && (l.kind == tally || l.kind == chatter) {
		count := l.detached()
		a.badCount = &count
	}
	if c := &a.classifier; (l.kind == plain || l.kind == suspect) && c.makeup&hasDigit != 0 && !a.store.signature.recognised {
		a.table.add(l, c.fields)
	}
	stream := a.streamFor(label)
	stream.add(l)
	if l.number > 0 && (stream.grouper.inReport() || stream.running != "") {
		a.tail.last().traits |= inReport
	}
}

func (a *analysis) keepWhole(text string) {
	switch {
	case a.isLong:
	case len(a.whole)+len(text) > wholeBytes:
		a.isLong, a.whole = true, nil
	default:
		a.whole = append(append(a.whole, text...), '\n')
	}
}

func (a *analysis) streamFor(label string) *stream {
	if label == a.latest.label {
		return a.latest
	}
	for _, s := range a.streams {
		if s.label == label {
			a.latest = s
			return s
		}
	}
	// What looks like a new label amid an unlabelled failure is more likely part of its message.
	if first := a.streams[0]; len(a.streams) == maxStreams || a.latest == first && first.grouper.inFailure() {
		return first
	}
	a.latest = a.addStream(strings.Clone(label))
	return a.latest
}

func (a *analysis) addStream(label string) *stream {
	s := &stream{label: label, holder: holder{grouper: grouper{store: &a.store}}}
	a.streams = append(a.streams, s)
	return s
}

func (a *analysis) finish() {
	a.splitter.finish()
	a.endSkimming()
	for _, s := range a.streams {
		s.abandon()
		s.releaseAll()
		s.grouper.finish()
	}
}

// A tail remembers the last lines of the output.
type tail struct {
	ring  [tailLines]line
	count uint
}

func (t *tail) add(l *line) {
	t.ring[t.count%tailLines] = *l
	t.count++
}

func (t *tail) last() *line { return &t.ring[(t.count-1)%tailLines] }

func (t *tail) lines() []line {
	var lines []line
	for i := t.count - min(t.count, tailLines); i < t.count; i++ {
		lines = append(lines, t.ring[i%tailLines].detached())
	}
	return lines
}
