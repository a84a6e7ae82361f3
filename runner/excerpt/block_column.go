package excerpt

import "strings"

const (
	maxColumns      = 12
	maxColumnValues = 6
)

// A table finds the rows of a listing that differ from the others only in a number, such as one 500 in a column of 200.
// Lines with equally many fields are taken for rows of one listing.
type table [maxColumns][maxColumns]*column

// A column counts the values of one field in the rows of a listing.
type column struct {
	cells  []cell // one for each value
	rows   int
	varies bool // it has too many values for any to be odd
}

// A cell is a value of a column, with the first row that had it.
type cell struct {
	value string
	count int
	first line
}

func (t *table) add(l *line, fields []field) {
	if len(fields) > maxColumns {
		return
	}
	columns := &t[len(fields)-1]
	for i := range fields {
		f := &fields[i]
		if !f.has(digit) || columns[i] != nil && columns[i].varies {
			continue
		}
		isDuration := i+1 < len(fields) && fields[i+1].means(timeUnit)
		if isDuration || !isCode(f) {
			continue
		}
		if columns[i] == nil {
			columns[i] = new(column)
		}
		columns[i].add(f.text, l)
	}
}

// isCode recognises a small whole number, as in "200", "[404]" and "exit=1".
func isCode(f *field) bool {
	const longestField, longestNumber = 24, 3
	if len(f.text) > longestField {
		return false
	}
	number := strings.Trim(f.text[strings.LastIndexByte(f.text, '=')+1:], "()[],.:;")
	return len(number) <= longestNumber && isNumber(number)
}

func (c *column) add(value string, l *line) {
	c.rows++
	for i := range c.cells {
		if c.cells[i].value == value {
			c.cells[i].count++
			return
		}
	}
	if len(c.cells) == maxColumnValues {
		*c = column{varies: true}
		return
	}
	c.cells = append(c.cells, cell{value: strings.Clone(value), count: 1, first: l.detached()})
}

// oddRows returns the first row with each value that is rare in its column.
func (t *table) oddRows() []line {
	const rowsForEach = 24
	var rows []line
	for _, columns := range t {
		for _, c := range columns {
			if c == nil {
				continue
			}
			for _, cell := range c.cells {
				if cell.count*rowsForEach <= c.rows {
					rows = append(rows, cell.first)
				}
			}
		}
	}
	return rows
}
