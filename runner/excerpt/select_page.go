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
	const all = blockLines
	formats := []struct{ width, depth int }{
		{width: widestLine, depth: all},
		{width: 300, depth: all},
		{width: 180, depth: all},
		{width: 140, depth: 3},
		{width: 120, depth: 1},
	}
	var best *page
	claims := s.claims(all)
	for i, format := range formats {
		p := &page{lineCount: s.lineCount, width: min(format.width, max(budget/3, 60)), shown: map[*group]int{}}
		if format.depth != all {
			claims = s.claims(format.depth)
		}
		p.fill(claims, budget-footerRoom(budget))
		if !p.lacksFailure {
			return p
		}
		// Beyond the second format, only a family that would be left out is worth what is lost.
		if i <= 1 || best.lacksFamily && (!p.lacksFamily || format.depth == all) {
			best = p
		}
	}
	return best
}

// footerRoom returns how much of a budget is saved for the footer. A small budget is better spent on lines.
func footerRoom(budget int) int {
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
	size      int            // in characters, with every mark and a line feed after each line
	shown     map[*group]int // how many blocks of each

	lacksFailure bool // a distinct failure found no room
	lacksFamily  bool // nor did any that is like it
}

// An entry is a line as it is shown.
type entry struct {
	number int
	text   string
}

// fill grants claims while there is room.
func (p *page) fill(claims []claim, budget int) {
	p.size = gapSize(0, p.lineCount+1)
	opened := map[*line]bool{}
	var spent [priorityNever]int
	for _, c := range claims {
		if !c.opens && !opened[c.block] {
			continue
		}
		limit := budget
		if room := c.priority.room(); room > 0 {
			limit = min(budget, p.size+room-spent[c.priority])
		}
		before := p.size
		granted := p.grant(c, limit)
		if !granted && (c.isDistinct || c.priority == priorityDistinct) {
			p.lacksFailure = true
			p.lacksFamily = p.lacksFamily || c.priority == priorityDistinct
			// The first failure is shown in part rather than not at all.
			for len(c.lines) > 1 && len(p.entries) == 0 {
				c.lines = c.lines[:len(c.lines)-1]
				granted = p.grant(c, limit)
			}
		}
		spent[c.priority] += p.size - before
		if granted && c.opens {
			opened[c.block] = true
			p.shown[c.group]++
		}
	}
}

// room returns how many characters all claims of a priority may take, or zero for no limit.
func (p priority) room() int {
	switch p {
	case priorityRemark:
		return remarkRoom
	case priorityDoubtful:
		return doubtfulRoom
	case priorityLastWords:
		return lastWordsRoom
	case priorityEnding:
		return endingRoom
	}
	return 0
}

// grant adds all the lines of c, unless that would make the page larger than limit.
func (p *page) grant(c claim, limit int) bool {
	size := p.size
	var inserted []int
	for _, l := range c.lines {
		at, present := p.find(l.number)
		if present {
			continue
		}
		text := clip(l.text, p.width)
		if c.standsForAll && l.is(heads) && p.shown[c.group] == 0 {
			text += " [and " + strconv.Itoa(c.group.count-1) + " more like this]"
		}
		p.insert(at, entry{number: l.number, text: text})
		inserted = append(inserted, l.number)
	}
	if p.size <= limit {
		return true
	}
	for _, number := range inserted {
		at, _ := p.find(number)
		p.entries = slices.Delete(p.entries, at, at+1)
	}
	p.size = size
	return false
}

// insert puts e at an index, where it divides one gap into two.
func (p *page) insert(at int, e entry) {
	above, below := 0, p.lineCount+1
	if at > 0 {
		above = p.entries[at-1].number
	}
	if at < len(p.entries) {
		below = p.entries[at].number
	}
	p.size += utf8.RuneCountInString(e.text) + len("\n")
	p.size += gapSize(above, e.number) + gapSize(e.number, below) - gapSize(above, below)
	p.entries = slices.Insert(p.entries, at, e)
}

// find returns the index that the line with this number has or would have, and whether it is there.
func (p *page) find(number int) (int, bool) {
	return slices.BinarySearchFunc(p.entries, number, func(e entry, number int) int {
		return cmp.Compare(e.number, number)
	})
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
