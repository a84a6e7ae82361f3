package excerpt

import "strings"

const (
	lineHeadBytes = 8 << 10
	lineTailBytes = 256
)

// A rawLine is one line as the tool printed it, but for the middle of a very long one.
type rawLine struct {
	text    string
	cutHash uint64 // of what lies beyond lineHeadBytes; 0 if nothing does
	redrawn bool   // a carriage return let other text overwrite it
}

// A splitter divides output into lines, which do not depend on how the output was divided among writes.
type splitter struct {
	emit        func(rawLine)
	head, tail  []byte // of the unfinished line
	beyond      int    // bytes that did not fit in head
	cutHash     uint64
	afterReturn bool // the unfinished line has met a carriage return, which a line feed may yet follow
}

func (s *splitter) write(piece string) {
	hasReturn := s.afterReturn || strings.IndexByte(piece, '\r') >= 0
	for piece != "" {
		text, rest, ended := cutByte(piece, '\n')
		if hasReturn {
			text = s.redraw(text)
		}
		if ended && len(s.head) == 0 {
			s.afterReturn = false
			s.emit(rawLine{text: text})
		} else {
			s.extend(text)
			if ended {
				s.flush(false)
			}
		}
		piece = rest
	}
}

// redraw consumes text up to its last carriage return, and returns the rest.
func (s *splitter) redraw(text string) string {
	for {
		before, after, found := strings.Cut(text, "\r")
		if s.afterReturn && before != "" {
			s.flush(true)
		}
		if !found {
			return text
		}
		s.extend(before)
		s.afterReturn, text = len(s.head) > 0, after
	}
}

// extend adds text to the unfinished line, of which only the head and the tail are kept.
func (s *splitter) extend(text string) {
	n := min(len(text), lineHeadBytes-len(s.head))
	s.head = append(s.head, text[:n]...)
	text = text[n:]
	if text == "" {
		return
	}
	s.beyond += len(text)
	s.cutHash = hashBytes(s.cutHash, text)
	s.tail = append(s.tail, text[max(0, len(text)-lineTailBytes):]...)
	s.tail = append(s.tail[:0], s.tail[max(0, len(s.tail)-lineTailBytes):]...)
}

// flush ends the unfinished line.
func (s *splitter) flush(redrawn bool) {
	if s.beyond > len(s.tail) {
		s.head = append(s.head, innerCutMark...)
	}
	s.head = append(s.head, s.tail...)
	s.emit(rawLine{text: string(s.head), cutHash: s.cutHash, redrawn: redrawn})
	*s = splitter{emit: s.emit, head: s.head[:0], tail: s.tail[:0]}
}

func (s *splitter) finish() {
	if len(s.head) > 0 {
		s.flush(false)
	}
}
