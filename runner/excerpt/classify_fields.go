package excerpt

import "strings"

// charClasses is a set of sorts of character. A space or a tab is in none.
type charClasses uint8

const (
	lower charClasses = 1 << iota
	upper
	digit
	dot
	slash
	joiner // as in snake_case and key=value
	quote
	symbol // any other

	letter = lower | upper
)

func (c charClasses) has(some charClasses) bool   { return c&some != 0 }
func (c charClasses) hasAll(all charClasses) bool { return c&all == all }

func classOf(c byte) charClasses {
	switch {
	case isSpace(c):
		return 0
	case isLower(c):
		return lower
	case isUpper(c):
		return upper
	case isDigit(c):
		return digit
	case c == '.':
		return dot
	case c == '/' || c == '\\':
		return slash
	case c == '_' || c == '=':
		return joiner
	case c == '"' || c == '\'' || c == '`':
		return quote
	}
	return symbol
}

// A field is a run of characters between spaces.
type field struct {
	text    string
	letters uint64 // hashLetters(text)
	meaning meaning
	classes charClasses
}

func (f *field) means(m meaning) bool      { return f.meaning&m != 0 }
func (f *field) has(some charClasses) bool { return f.classes.has(some) }
func (f *field) isShouted() bool           { return f.classes&letter == upper }
func (f *field) last() byte                { return f.text[len(f.text)-1] }

// isCount reports whether the field is a whole number, perhaps with punctuation after it.
func (f *field) isCount() bool {
	return isDigit(f.text[0]) && len(f.text)-span(f.text, isDigit) <= 1 && !f.has(letter)
}

// isWord tells a word of the language from a name in the project.
func (f *field) isWord() bool {
	if f.has(digit|slash|joiner) || f.has(dot) && f.last() != '.' {
		return false
	}
	isCamelCase := f.classes.hasAll(letter) && span(f.text[1:], isNotUpper) < len(f.text)-1
	return !isCamelCase
}

// maxFields bounds the work on a long line, whose beginning says what it is.
const maxFields = 48

// scan divides body into c.fields.
func (c *classifier) scan(body string) {
	classes := &c.classOfByte
	count, i := 0, 0
	var meanings meaning
	var all charClasses
	for i < len(body) && count < maxFields {
		if classes[body[i]] == 0 {
			i++
			continue
		}
		start := i
		var seen charClasses
		var letters uint64
		for ; i < len(body); i++ {
			class := classes[body[i]]
			if class.has(letter) {
				letters = addLetter(letters, body[i])
			} else if class == 0 {
				break
			}
			seen |= class
		}
		f := &c.buffer[count]
		f.text, f.letters, f.classes, f.meaning = body[start:i], letters, seen, 0
		if !seen.has(digit|slash) && letters != 0 {
			f.meaning = c.meaningOf(letters)
		}
		meanings |= f.meaning
		all |= seen
		count++
	}
	c.fields, c.unscanned = c.buffer[:count], body[i:]
	c.meanings, c.classes = meanings, all
}

// hashWords sets the two hashes by which repeats are recognised.
func (c *classifier) hashWords(l *line) {
	var wording, shape uint64
	quoted := false
	for i := range c.fields {
		f := &c.fields[i]
		if f.letters == 0 && !f.has(quote) {
			continue
		}
		switch {
		case f.has(slash) && c.withoutTempFolder(f.text) != f.text:
			wording = wording*hashPrime + hashLetters(c.withoutTempFolder(f.text))
		case !f.has(digit|joiner) || !endsInRandomID(f.text) && !isDuration(f.text):
			wording = wording*hashPrime + f.letters
		}
		if f.has(quote) || f.text[0] == "‘"[0] {
			opens, closes := quoteEnds(f.text)
			if quoted || opens {
				quoted = !closes
				continue
			}
		}
		if !quoted && (f.classes == lower || f.isWord()) {
			shape = shape*hashPrime + f.letters
		}
	}
	l.wording, l.shape = wording, shape
}

// layout returns a hash that is equal for the lines of one listing, whatever their words.
func (c *classifier) layout(l *line) uint8 {
	hash := uint64(l.indent)<<8 | uint64(c.classes&^upper)
	for _, end := range [...]byte{l.body[0], l.body[len(l.body)-1]} {
		hash <<= 8
		if !isAlphanumeric(end) {
			hash |= uint64(end)
		}
	}
	return uint8(hash * hashPrime >> 56)
}

// quoteEnds reports whether a word opens a quotation, and whether it closes one.
func quoteEnds(word string) (opens, closes bool) {
	word = strings.TrimRight(word, ".,:;)?")
	opens = hasAnyPrefix(word, `"`, "'", "`", "‘")
	closes = len(word) > 1 && hasAnySuffix(word, `"`, "'", "`", "’")
	return opens, closes
}

// endsInRandomID reports whether text ends in something like a hash: "req=53c617".
func endsInRandomID(text string) bool {
	const shortest = 6
	end := len(text)
	for end > 0 && !isAlphanumeric(text[end-1]) {
		end--
	}
	start := end
	for start > 0 && isHex(text[start-1]) {
		start--
	}
	standsApart := start == 0 || text[start-1] == 'x' || text[start-1] == '=' || text[start-1] == '-'
	return end-start >= shortest && standsApart
}
