package excerpt

import "strings"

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
	latest     *stream   // of the last line
	tail       tail
	whole      []byte // the cleaned output, until it isLong
	isLong     bool
	lineCount  int   // without blank lines
	line       line  // the one at hand
	dumpStart  int   // the number of the line that begins a dump of all goroutines; 0 for none
	badCount   *line // the first tally or row of dots that counts a failure
}

// A stream is the output of one of the tasks that a runner interleaves, each under its own label.
type stream struct {
	label string
	holder
}

func newAnalysis(f folders) *analysis {
	a := &analysis{classifier: classifier{folders: f, lexicon: loadLexicon()}}
	a.splitter.emit = a.add
	a.latest = a.addStream("")
	return a
}

// add takes a line from the splitter, and unwraps it if it is an event of `go test -json`.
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
	s := &a.skimmer
	if s.skimmed == 0 {
		return
	}
	a.lineCount += s.skimmed - 1
	a.addText(rawLine{text: s.last[:min(len(s.last), skimmedBytes)], cutHash: s.digest})
	s.skimmed, s.digest = 0, 0
}

// addText takes one line through every stage.
func (a *analysis) addText(raw rawLine) {
	text := Clean(raw.text)
	label, body := cutLabels(text)
	l := &a.line
	a.classifier.classify(l, text, body)
	// A carriage return may also be part of a value in a failure's message.
	if raw.redrawn && !l.kind.isEvidence() {
		return
	}
	l.exact += raw.cutHash
	a.keepWhole(text)
	if l.kind != blank {
		a.note(l)
	}
	stream := a.streamFor(label)
	stream.add(l)
	if l.number > 0 && (stream.running != "" || stream.grouper.inReport()) {
		a.tail.last().traits |= inReport
	}
}

// note numbers a line that is not blank, and keeps what is needed of it apart from any block.
func (a *analysis) note(l *line) {
	a.lineCount++
	l.number = a.lineCount
	a.tail.add(l)
	if a.dumpStart == 0 && strings.HasPrefix(l.body, "SIGQUIT: ") {
		a.dumpStart = l.number
	}
	if a.badCount == nil && l.failures > 0 && (l.kind == tally || l.kind == chatter) {
		count := l.detached()
		a.badCount = &count
	}
	if l.kind.isProse() && a.classifier.classes.has(digit) && !a.store.signature.recognised {
		a.table.add(l, a.classifier.fields)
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

// streamFor returns the stream of a label, which is new if there is room for one more.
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
	first := a.streams[0]
	isInMessage := a.latest == first && first.grouper.inFailure()
	if isInMessage || len(a.streams) == maxStreams {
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
