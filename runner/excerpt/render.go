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
	remarkRoom   = 300
	doubtfulRoom = 1200
	endingRoom   = 500
)

// Text returns the failing lines in at most budget characters. Output that fits is returned whole.
func (s *Summary) Text(budget int) string {
	if s.isShort && utf8.RuneCountInString(s.whole) <= budget {
		return s.whole
	}
	claims := s.claims()
	var p *page
	// Narrower lines are better than a failure left out.
	for _, width := range []int{widestLine, 300, 180} {
		p = &page{lineCount: s.lineCount, width: min(width, max(budget/3, 60)), shown: map[*group]int{}}
		if p.fill(claims, budget-s.footerRoom(budget)) {
			break
		}
	}
	if len(p.entries) == 0 {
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
	if n := cmp.Or(missing[rankFailure], missing[rankMention]*s.onlyMentions()); n > 0 {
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

// onlyMentions is 1 if failed tests are named but never explained, so that each name stands for a failure.
func (s *Summary) onlyMentions() int {
	if slices.ContainsFunc(s.groups, func(g *group) bool { return g.rank == rankFailure }) {
		return 0
	}
	return 1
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
}

type entry struct {
	number int
	text   string
}

// fill grants claims while there is room, and reports whether the essentials of all distinct failures found some.
func (p *page) fill(claims []claim, budget int) (complete bool) {
	complete = true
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
		if !granted && c.turn <= turnSimilar {
			complete = false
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
	return complete
}

func (t turn) room() int {
	switch t {
	case turnRemark:
		return remarkRoom
	case turnDoubtful:
		return doubtfulRoom
	case turnEnding:
		return endingRoom
	}
	return 0
}

// grant adds all the lines of c, unless that would make the page larger than limit.
func (p *page) grant(c claim, limit int) bool {
	size := p.size
	var added []int
	for i, l := range c.lines {
		at, present := p.find(l.number)
		if present {
			continue
		}
		text := clip(l.text, p.width)
		if g := c.group; c.opens && g != nil && i == len(c.lines)-1 && p.shown[g] == 0 && g.count > maxRepeats {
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
// Every summary has an equal share, and what a short one leaves goes to the longer ones.
func Share(summaries []*Summary, each, total int) []string {
	texts := make([]string, len(summaries))
	order := make([]int, len(summaries))
	for i, s := range summaries {
		texts[i], order[i] = s.Text(each), i
	}
	size := func(i int) int { return utf8.RuneCountInString(texts[i]) }
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(size(a), size(b)) })
	for served, i := range order {
		if share := total / (len(order) - served); size(i) > share {
			texts[i] = summaries[i].Text(share)
		}
		total -= size(i)
	}
	return texts
}
