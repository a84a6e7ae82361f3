package shell

import (
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// braces returns the words that {a,b} and {1..3} make of a word.
func (sh *shell) braces(word *syntax.Word) [][]syntax.WordPart {
	opened := 0
	for _, part := range word.Parts {
		if literal, ok := part.(*syntax.Lit); ok {
			opened += strings.Count(literal.Value, "{")
			sh.spend(strings.Count(literal.Value, ",")*min(opened, 1), 0)
		}
	}
	if opened > maxDepth {
		panic(tooDeep)
	}
	// SplitBraces changes its word, and a loop may come to this one again.
	split := syntax.Word{Parts: word.Parts}
	if opened == 0 || !syntax.SplitBraces(&split) {
		return [][]syntax.WordPart{word.Parts}
	}
	return sh.combineBraces(split.Parts)
}

// combineBraces returns a word for every way to pick one choice from each brace in the parts.
func (sh *shell) combineBraces(parts []syntax.WordPart) [][]syntax.WordPart {
	words := [][]syntax.WordPart{nil}
	for _, part := range parts {
		choices := [][]syntax.WordPart{{part}}
		if brace, ok := part.(*syntax.BraceExp); ok {
			choices = sh.choices(brace)
		} else if literal, ok := part.(*syntax.Lit); ok && literal.Value == "" {
			continue
		}
		if len(words)*len(choices) > maxWords {
			panic(tooManyWords)
		}
		longer := make([][]syntax.WordPart, 0, len(words)*len(choices))
		for _, word := range words {
			for _, choice := range choices {
				sh.spend(1, 16*(len(word)+len(choice)))
				longer = append(longer, append(slices.Clip(word), choice...))
			}
		}
		words = longer
	}
	return words
}

// choices lists what one pair of braces stands for, with any braces inside it expanded.
func (sh *shell) choices(brace *syntax.BraceExp) (choices [][]syntax.WordPart) {
	if brace.Sequence {
		for _, item := range sh.sequence(brace.Elems) {
			choices = append(choices, []syntax.WordPart{&syntax.Lit{Value: item}})
		}
		return choices
	}
	for _, elem := range brace.Elems {
		choices = append(choices, sh.combineBraces(elem.Parts)...)
	}
	return choices
}

// sequence spells out {from..to} and {from..to..step}, in numbers or letters.
func (sh *shell) sequence(bounds []*syntax.Word) (items []string) {
	first, last := bounds[0].Lit(), bounds[1].Lit()
	from, err := strconv.ParseFloat(first, 64)
	to, _ := strconv.ParseFloat(last, 64)
	isLetters := err != nil
	if isLetters {
		from, to = float64(first[0]), float64(last[0])
	}
	step := 1.0
	if len(bounds) == 3 {
		step, _ = strconv.ParseFloat(bounds[2].Lit(), 64)
		step = max(step, -step, 1)
	}
	if to < from {
		step = -step
	}
	count := (to-from)/step + 1
	if count > maxWords {
		panic(tooManyWords)
	}
	if count > sampleSequence {
		sh.spend(int(count), 0)
		return []string{unknownName}
	}
	// A bound with a leading zero, as in {01..10}, pads every item.
	isPadded := func(bound string) bool { return len(bound) > 1 && bound[0] == '0' }
	width := 0
	if isPadded(first) || isPadded(last) {
		width = max(len(first), len(last))
	}
	for i := range int(count) {
		n := int(from + float64(i)*step)
		item := strconv.Itoa(n)
		if isLetters {
			item = string(rune(n))
		}
		items = append(items, strings.Repeat("0", max(width-len(item), 0))+item)
	}
	return items
}
