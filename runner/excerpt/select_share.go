package excerpt

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"
)

// Share returns the text of each summary, with at most each characters for one and total for all.
//
// First lines get room first, in order; a summary whose first line finds none has an empty text.
// The rest is shared equally, and what a short text leaves goes to the longer ones.
func Share(summaries []*Summary, each, total int) []string {
	const (
		widestFirstLine = 120
		leastExcerpt    = 2 * widestFirstLine // in less, the marks and a line's neighbours crowd out the line
	)
	size := utf8.RuneCountInString
	texts, firstLines := make([]string, len(summaries)), make([]string, len(summaries))
	var served []int
	for i, s := range summaries {
		first := clip(s.FirstLine(), min(each, widestFirstLine))
		if size(first) <= total {
			texts[i], firstLines[i] = s.Text(each), first
			served = append(served, i)
			total -= size(first)
		}
	}
	extra := func(i int) int { return size(texts[i]) - size(firstLines[i]) }
	slices.SortStableFunc(served, func(a, b int) int { return cmp.Compare(extra(a), extra(b)) })
	for n, i := range served {
		share := size(firstLines[i]) + total/(len(served)-n)
		switch {
		case size(texts[i]) <= share:
		case share < leastExcerpt:
			texts[i] = firstLines[i]
		default:
			texts[i] = summaries[i].textWith(firstLines[i], share)
		}
		total -= extra(i)
	}
	return texts
}

// textWith is Text, but puts the first line before an excerpt that has too little room to reach it.
func (s *Summary) textWith(first string, budget int) string {
	const enough = 1000
	text := s.Text(budget)
	start, _, _ := strings.Cut(clip(first, 60), innerCutMark)
	if budget >= enough || strings.Contains(strings.Join(strings.Fields(text), " "), start) {
		return text
	}
	return first + "\n" + s.Text(budget-utf8.RuneCountInString(first)-1)
}
