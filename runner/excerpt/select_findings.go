package excerpt

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
)

// A Finding is one failure in the output, with the places that it may be about.
type Finding struct {
	Text   string
	Places []Place // the likeliest first
	// GoPackage is the import path of a failed Go test, whose output names a file without its folder.
	GoPackage string
}

// A Place is a path as the output spells it, which need not be a file's. Line and Column are 0 if not given.
type Place struct {
	Path         string
	Line, Column int
}

// Findings lists the failures in the output's order. If none is certain, it lists what may be one.
func (s *Summary) Findings() []Finding {
	blocks := s.blocksOf(rankFailure)
	if len(blocks) == 0 {
		blocks = s.blocksOf(rankMention, rankSuspect, rankWarning)
	}
	everything := s.blocksOf(rankFailure, rankMention, rankSuspect, rankEnding, rankPlain)
	c := classifier{lexicon: loadLexicon()}
	findings := make([]Finding, len(blocks))
	for i, block := range blocks {
		texts := make([]string, len(block))
		for j, l := range block {
			texts[j] = l.text
		}
		findings[i] = Finding{Text: strings.Join(texts, "\n"), Places: c.placesIn(block)}
		if headOf(block).kind == failedTest {
			findings[i].GoPackage = goPackageAfter(everything, block[0].number)
		}
	}
	return findings
}

// blocksOf lists the stored blocks of some ranks, in the output's order.
func (s *Summary) blocksOf(ranks ...rank) [][]line {
	var blocks [][]line
	for _, g := range s.groups {
		if slices.Contains(ranks, g.rank) {
			blocks = append(blocks, g.blocks...)
		}
	}
	blocks = slices.DeleteFunc(blocks, func(block []line) bool { return len(block) == 0 })
	slices.SortFunc(blocks, func(a, b []line) int { return cmp.Compare(headOf(a).number, headOf(b).number) })
	return blocks
}

// goPackageAfter names the first Go package that is said to have failed after the line with this number.
func goPackageAfter(blocks [][]line, number int) string {
	for _, block := range blocks {
		rest, failed := strings.CutPrefix(headOf(block).body, "FAIL\t")
		if failed && headOf(block).number > number {
			importPath, _, _ := strings.Cut(rest, "\t")
			return importPath
		}
	}
	return ""
}

// placesIn lists a block's locations, and then the files that it names without a line.
func (c *classifier) placesIn(block []line) []Place {

	var locations, files []Place
	for _, l := range block {
		c.scan(l.body)
		switch {
		case len(c.fields) == 0 || l.is(foreign):
		case l.is(needsFile):
			locations = append(locations, placeAt(block[0].body, c.fields[0].text))
		default:
			locations = append(locations, locationsIn(c.fields)...)
			files = append(files, filesIn(l.body, c.fields)...)
		}
	}
	// Python prints the innermost frame last.
	if slices.ContainsFunc(block, func(l line) bool { return strings.HasPrefix(l.body, `File "`) }) {
		slices.Reverse(locations)
	}
	return append(locations, files...)
}

// locationsIn gives the readings of a line's location. The words before it may be part of a name with spaces.
func locationsIn(fields []field) []Place {
	found, ok := locate(fields)
	if !ok {
		return nil
	}
	position := fields[found.last].text
	if found.first == found.last {
		position = position[len(found.path):]
	}
	path := found.path
	var places []Place
	for i := found.first; i >= 0; i-- {
		if i < found.first {
			path = fields[i].text + " " + path
		}
		// A frame may start with its function, as in "Cart.total(Cart.java:12)".
		places = append(places, placeAt(path[strings.LastIndexAny(path, "([")+1:], position))
		places = append(places, placeAt(strings.TrimPrefix(path, "("), position), placeAt(path, position))
	}
	slices.Reverse(places)
	return slices.Compact(places)
}

func filesIn(body string, fields []field) []Place {
	places := []Place{{Path: body}}
	for _, f := range fields {
		if isFileName(f.text) {
			places = append(places, Place{Path: strings.TrimSuffix(f.text, ":")})
		}
	}
	return places
}

// placeAt reads a position like ":12:3", "(12,3)" or "12".
func placeAt(path, position string) Place {
	place := Place{Path: strings.TrimPrefix(strings.Trim(path, `"',`), "file://")}
	position = strings.TrimLeft(position, ":([")
	digits := span(position, isDigit)
	place.Line, _ = strconv.Atoi(position[:digits])
	if rest := position[digits:]; hasAnyPrefix(rest, ":", ",") {
		place.Column, _ = strconv.Atoi(rest[1:][:span(rest[1:], isDigit)])
	}
	return place
}
