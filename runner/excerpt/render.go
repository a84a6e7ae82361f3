package excerpt

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

const (
	widestLine = 600
	// What is probably not the failure gets little room even when there is plenty.
	remarkRoom    = 300
	doubtfulRoom  = 1200
	lastWordsRoom = 500
	endingRoom    = 500
)

// Text returns the failing lines in at most budget characters. Output that fits is returned whole.
func (s *Summary) Text(budget int) string {
	if s.isShort && utf8.RuneCountInString(s.whole) <= budget {
		return s.whole
	}
	p := s.layOut(budget)
	if len(p.entries) == 0 {
		claims := s.claims(1)
		if len(claims) == 0 {
			return ""
		}
		return clip(trimLeft(claims[0].lines[0].text), budget)
	}
	text := p.String()
	if footer := s.footer(p); footer != "" && utf8.RuneCountInString(text+footer) < budget {
		text += "\n" + footer
	}
	return text
}

// layOut makes lines narrower and blocks shorter until every distinct failure fits. If that never happens,
// some failures in full are worth more than many in part.
func (s *Summary) layOut(budget int) *page {
	const all = draftLines
	var best *page
	claims := s.claims(all)
	for i, format := range []struct{ width, depth int }{{widestLine, all}, {300, all}, {180, all}, {140, 3}, {120, 1}} {
		p := &page{lineCount: s.lineCount, width: min(format.width, max(budget/3, 60)), shown: map[*group]int{}}
		if format.depth != all {
			claims = s.claims(format.depth)
		}
		p.fill(claims, budget-s.footerRoom(budget))
		if !p.lacksFailure {
			return p
		}
		if i <= 1 || best.lacksFamily && (!p.lacksFamily || format.depth == all) {
			best = p
		}
	}
	return best
}

func (s *Summary) footerRoom(budget int) int {
	const longestFooter = 60
	if budget < 8*longestFooter {
		return 0
	}
	return longestFooter
}

// footer counts the failures and warnings of which the page shows nothing.
func (s *Summary) footer(p *page) string {
	missing := s.unstored
	for _, g := range s.groups {
		if p.shown[g] == 0 {
			missing[g.rank] += g.count
		}
	}
	var parts []string
	n := missing[rankFailure]
	if !slices.ContainsFunc(s.groups, func(g *group) bool { return g.rank == rankFailure }) {
		n = missing[rankMention] // no test is explained, so each name stands for a failure
	}
	if n > 0 {
		parts = append(parts, plural(n, "more failure"))
	}
	if n := missing[rankWarning]; n > 0 {
		parts = append(parts, plural(n, "warning"))
	}
	if parts == nil {
		return ""
	}
	return "[not shown: " + strings.Join(parts, ", ") + "]"
}

func plural(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return strconv.Itoa(n) + " " + noun
}

// A page is the lines chosen so far, in the output's order.
type page struct {
	lineCount int
	width     int
	entries   []entry
	size      int // in characters, with every mark and a line feed after each line
	shown     map[*group]int

	lacksFailure bool // a distinct failure found no room
	lacksFamily  bool // nor did any that is like it
}

type entry struct {
	number int
	text   string
}

// fill grants claims while there is room.
func (p *page) fill(claims []claim, budget int) {
	p.size = gapSize(0, p.lineCount+1)
	opened := map[*line]bool{}
	var spent [turnNever]int
	for _, c := range claims {
		if !c.opens && !opened[c.block] {
			continue
		}
		limit := budget
		if room := c.turn.room(); room > 0 {
			limit = min(budget, p.size+room-spent[c.turn])
		}
		before := p.size
		granted := p.grant(c, limit)
		if !granted && (c.isDistinct || c.turn == turnDistinct) {
			p.lacksFailure, p.lacksFamily = true, p.lacksFamily || c.turn == turnDistinct
			// The first failure is shown in part rather than not at all.
			for n := len(c.lines) - 1; n > 0 && len(p.entries) == 0; n-- {
				c.lines = c.lines[:n]
				granted = p.grant(c, limit)
			}
		}
		spent[c.turn] += p.size - before
		if granted && c.opens {
			opened[c.block] = true
			p.shown[c.group]++
		}
	}
}

func (t turn) room() int {
	switch t {
	case turnRemark:
		return remarkRoom
	case turnDoubtful:
		return doubtfulRoom
	case turnLastWords:
		return lastWordsRoom
	case turnEnding:
		return endingRoom
	}
	return 0
}

// grant adds all the lines of c, unless that would make the page larger than limit.
func (p *page) grant(c claim, limit int) bool {
	size := p.size
	var added []int
	for _, l := range c.lines {
		at, present := p.find(l.number)
		if present {
			continue
		}
		text := clip(l.text, p.width)
		if g := c.group; c.opens && g != nil && l.is(heads) && p.shown[g] == 0 && c.standsForAll {
			text += " [and " + strconv.Itoa(g.count-1) + " more like this]"
		}
		above, below := 0, p.lineCount+1
		if at > 0 {
			above = p.entries[at-1].number
		}
		if at < len(p.entries) {
			below = p.entries[at].number
		}
		p.size += utf8.RuneCountInString(text) + 1 + gapSize(above, l.number) + gapSize(l.number, below) - gapSize(above, below)
		p.entries = slices.Insert(p.entries, at, entry{l.number, text})
		added = append(added, l.number)
	}
	if p.size <= limit {
		return true
	}
	for _, number := range added {
		at, _ := p.find(number)
		p.entries = slices.Delete(p.entries, at, at+1)
	}
	p.size = size
	return false
}

func (p *page) find(number int) (int, bool) {
	return slices.BinarySearchFunc(p.entries, number, func(e entry, number int) int { return cmp.Compare(e.number, number) })
}

// gapMark stands for the lines between two that are shown, and ends in a line feed unless there are none.
func gapMark(above, below int) string {
	const worthCounting = 10
	switch cut := below - above - 1; {
	case cut <= 0:
		return ""
	case cut < worthCounting:
		return cutMark + "\n"
	default:
		return "[" + cutMark + " " + strconv.Itoa(cut) + " lines]\n"
	}
}

func gapSize(above, below int) int { return utf8.RuneCountInString(gapMark(above, below)) }

func (p *page) String() string {
	var out strings.Builder
	above := 0
	for _, e := range p.entries {
		out.WriteString(gapMark(above, e.number))
		out.WriteString(e.text)
		out.WriteByte('\n')
		above = e.number
	}
	out.WriteString(gapMark(above, p.lineCount+1))
	return strings.TrimSuffix(out.String(), "\n")
}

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
	start, _, _ := strings.Cut(clip(first, 60), "["+cutMark+"]")
	if budget >= enough || strings.Contains(strings.Join(strings.Fields(text), " "), start) {
		return text
	}
	return first + "\n" + s.Text(budget-utf8.RuneCountInString(first)-1)
}
