package weakening

import (
	"iter"
	"slices"
	"strings"
	"unicode"
)

// A hash stands for a word or a piece of text. It is too short to give back what it was made from.
type hash uint32

// hashOf is FNV-1a, folded to 24 bits.
func hashOf(text string) hash {
	sum := uint32(2166136261)
	for i := range len(text) {
		sum = (sum ^ uint32(text[i])) * 16777619
	}
	return hash(sum>>24 ^ sum&0xffffff)
}

// hashOfName is the same for max_depth, maxDepth and MaxDepth.
func hashOfName(name string) hash { return hashOf(strings.ToLower(strings.ReplaceAll(name, "_", ""))) }

// gistOf is the same for texts that differ only as a formatter would make them differ.
func gistOf(text string) hash {
	return hashOf(strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) || strings.ContainsRune(`,;()"'`, r) {
			return -1
		}
		return r
	}, text))
}

// A set is sorted, and holds nothing twice.
type set []hash

func newSet(hashes []hash) set {
	slices.Sort(hashes)
	return slices.Compact(hashes)
}

func (s set) has(h hash) bool {
	_, found := slices.BinarySearch(s, h)
	return found
}

func (s set) without(other set) set { return filter(s, func(h hash) bool { return !other.has(h) }) }

// surplus is what is left of some hashes when each of the others has cancelled one equal to it.
func surplus(some, others []hash) set {
	counts := map[hash]int{}
	for _, h := range others {
		counts[h]++
	}
	return newSet(filter(some, func(h hash) bool {
		counts[h]--
		return counts[h] < 0
	}))
}

func isWordRune(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) }

func wordsIn(text string) iter.Seq[string] {
	return strings.FieldsFuncSeq(text, func(r rune) bool { return !isWordRune(r) })
}

// vocabulary is the set of words that say what a text is about.
func vocabulary(text string) set {
	var hashes []hash
	for word := range wordsIn(text) {
		if !unicode.IsDigit(rune(word[0])) && !isCommon(strings.ToLower(word)) {
			hashes = append(hashes, hashOfName(word))
		}
	}
	return newSet(hashes)
}

// isCommon is true for the keywords and assertions that any test may hold.
func isCommon(word string) bool {
	switch word {
	case "if", "else", "for", "in", "is", "not", "and", "or", "do", "end", "return", "range", "with", "as", "new",
		"let", "var", "const", "mut", "def", "fn", "func", "function", "async", "await", "public", "void",
		"self", "this", "import",
		"true", "false", "nil", "null", "none", "undefined", "err", "error", "string", "str", "int", "len",
		"t", "test", "testing", "require", "js", "got", "want", "expected", "actual", "the", "a", "to", "be", "should",
		"assert", "assert_eq", "assert_equal", "assertequal", "assertequals", "asserttrue", "ok", "equal", "eq",
		"strictequal", "deepequal", "expect", "tobe", "toequal", "errorf", "fatal", "fatalf", "fail", "unwrap":
		return true
	}
	return false
}

// marksIn gives the offset of each place where a text holds one of a language's marks as whole words.
func marksIn(text, marks string) []int {
	var offsets []int
	for mark := range strings.FieldsSeq(marks) {
		mark, leads := strings.CutPrefix(strings.ReplaceAll(mark, "·", " "), "^")
		for end := 0; strings.Contains(text[end:], mark); {
			start := end + strings.Index(text[end:], mark)
			end = start + len(mark)
			misplaced := leads && strings.TrimSpace(text[strings.LastIndexByte(text[:start], '\n')+1:start]) != ""
			isPrefix := strings.HasSuffix(mark, "_")
			whole := !splitsWord(text, start) && (isPrefix || !splitsWord(text, end))
			if whole && !misplaced {
				offsets = append(offsets, start)
			}
		}
	}
	return offsets
}

func splitsWord(text string, offset int) bool {
	inside := offset > 0 && offset < len(text)
	return inside && isWordRune(rune(text[offset-1])) && isWordRune(rune(text[offset]))
}
