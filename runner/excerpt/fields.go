package excerpt

import "strings"

// A makeup is the set of sorts of character in a field.
type makeup uint8

const (
	hasLower makeup = 1 << iota
	hasUpper
	hasDigit
	hasDot
	hasSlash
	hasJoiner // as in snake_case and key=value
	hasQuote
	hasOther

	hasLetter = hasLower | hasUpper
)

// A field is a run of characters between spaces.
type field struct {
	text    string
	letters uint64 // hashLetters(text)
	meaning meaning
	makeup  makeup
}

func (f *field) means(m meaning) bool { return f.meaning&m != 0 }
func (f *field) isShouted() bool      { return f.makeup&hasLetter == hasUpper }
func (f *field) last() byte           { return f.text[len(f.text)-1] }

// isCount reports whether the field is a whole number, perhaps with punctuation after it.
func (f *field) isCount() bool {
	return isDigit(f.text[0]) && len(f.text)-span(f.text, isDigit) <= 1 && f.makeup&hasLetter == 0
}

// makeups is indexed by byte. As a constant it costs nothing at start-up.
const makeups = "" +
	"\x80\x80\x80\x80\x80\x80\x80\x80\x80\x00\x80\x80\x80\x80\x80\x80\x80\x80\x80\x80\x80\x80\x80\x80\x80\x80\x80\x80\x80\x80\x80\x80" +
	"\x00\x80\x40\x80\x80\x80\x80\x40\x80\x80\x80\x80\x80\x80\x08\x10\x04\x04\x04\x04\x04\x04\x04\x04\x04\x04\x80\x80\x80\x20\x80\x80" +
	"\x80\x02\x02\x02\x02\x02\x02\x02\x02\x02\x02\x02\x02\x02\x02\x02\x02\x02\x02\x02\x02\x02\x02\x02\x02\x02\x02\x80\x10\x80\x80\x20" +
	"\x40\x01\x01\x01\x01\x01\x01\x01\x01\x01\x01\x01\x01\x01\x01\x01\x01\x01\x01\x01\x01\x01\x01\x01\x01\x01\x01\x80\x80\x80\x80\x80" +
	highMakeups + highMakeups + highMakeups + highMakeups

const highMakeups = "\x80\x80\x80\x80\x80\x80\x80\x80\x80\x80\x80\x80\x80\x80\x80\x80\x80\x80\x80\x80\x80\x80\x80\x80\x80\x80\x80\x80\x80\x80\x80\x80"

// maxFields bounds the work on a long line, whose beginning says what it is.
const maxFields = 48

// scan divides body into c.fields.
func (c *classifier) scan(body string) {
	n := 0
	var meanings meaning
	var all makeup
	i := 0
	for i < len(body) && n < maxFields {
		if makeups[body[i]] == 0 {
			i++
			continue
		}
		start := i
		var seen makeup
		var letters uint64
		for ; i < len(body); i++ {
			m := makeup(makeups[body[i]])
			if m&hasLetter != 0 {
				letters = addLetter(letters, body[i])
			} else if m == 0 {
				break
			}
			seen |= m
		}
		f := &c.buffer[n]
		f.text, f.letters, f.makeup, f.meaning = body[start:i], letters, seen, 0
		if seen&(hasDigit|hasSlash) == 0 && letters != 0 {
			f.meaning = c.vocabulary.lookup(letters)
		}
		meanings |= f.meaning
		all |= seen
		n++
	}
	c.fields, c.unscanned, c.meanings, c.makeup = c.buffer[:n], body[i:], meanings, all
}

// hashWords sets the two hashes by which repeats are recognised.
func (c *classifier) hashWords(l *line) {
	var wording, shape uint64
	quoted := false
	for i := range c.fields {
		f := &c.fields[i]
		if f.letters == 0 && f.makeup&hasQuote == 0 {
			continue
		}
		switch {
		case f.makeup&hasSlash != 0 && c.withoutTempFolder(f.text) != f.text:
			wording = wording*hashPrime + hashLetters(c.withoutTempFolder(f.text))
		case f.makeup&(hasDigit|hasJoiner) == 0 || !isIdentifier(f.text) && !isDuration(f.text):
			wording = wording*hashPrime + f.letters
		}
		if f.makeup&hasQuote != 0 || f.text[0] == "‘"[0] {
			opens, closes := quoteEnds(f.text)
			if quoted || opens {
				quoted = !closes
				continue
			}
		}
		if !quoted && (f.makeup == hasLower || isWord(f)) {
			shape = shape*hashPrime + f.letters
		}
	}
	l.wording, l.shape = wording, shape
}

// layout is equal for the lines of one listing, whatever their words.
func (c *classifier) layout(l *line) uint8 {
	h := uint64(l.indent)<<8 | uint64(c.makeup&^hasUpper)
	for _, end := range [...]byte{l.body[0], l.body[len(l.body)-1]} {
		if h <<= 8; !isAlphanumeric(end) {
			h |= uint64(end)
		}
	}
	return uint8(h * hashPrime >> 56)
}

func quoteEnds(text string) (opens, closes bool) {
	text = strings.TrimRight(text, ".,:;)?")
	return hasAnyPrefix(text, `"`, "'", "`", "‘"), len(text) > 1 && hasAnySuffix(text, `"`, "'", "`", "’")
}

// isWord tells a word of the language from a name in the project.
func isWord(f *field) bool {
	if f.makeup&(hasDigit|hasSlash|hasJoiner) != 0 {
		return false
	}
	if f.makeup&hasDot != 0 && f.last() != '.' {
		return false
	}
	return f.makeup&hasLetter != hasLetter || span(f.text[1:], func(c byte) bool { return !isUpper(c) }) == len(f.text)-1
}

// isIdentifier reports whether text ends in something like a hash or a random id.
func isIdentifier(text string) bool {
	const shortest = 6
	end := len(text)
	for end > 0 && !isAlphanumeric(text[end-1]) {
		end--
	}
	start := end
	for start > 0 && isHex(text[start-1]) {
		start--
	}
	return end-start >= shortest && (start == 0 || text[start-1] == 'x' || text[start-1] == '=' || text[start-1] == '-')
}
