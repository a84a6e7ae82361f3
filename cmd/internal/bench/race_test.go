//go:build bench && linux

package bench

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"time"
)

// A contender is one row of a table.
type contender struct {
	name    string
	prepare func()    // before each round, and not timed
	steps   []command // timed together
	after   func()    // checks what the output cannot show
	// control runs once after the race, and shows that the same steps would have noticed a failure.
	control func()
	ratios  []ratio

	median cost
}

func timed(name string, steps ...command) *contender { return &contender{name: name, steps: steps} }

// A ratio sets a contender against the best of some others.
type ratio struct {
	to     []*contender
	atMost float64 // zero for no target
	memory bool
}

func (c *contender) against(atMost float64, others ...*contender) *contender {
	c.ratios = append(c.ratios, ratio{to: others, atMost: atMost})
	return c
}

func (c *contender) preparedBy(prepare func()) *contender {
	c.prepare = prepare
	return c
}

// A heat is the contenders that ran side by side.
type heat struct {
	name       string
	rounds     int
	contenders []*contender
}

// race runs each contender once a round, in a new order each time. The first round only warms the caches.
func (r *rig) race(name string, rounds int, contenders ...*contender) heat {
	rounds = cmp.Or(*roundsFlag, rounds)
	costs := map[*contender][]cost{}
	order, shuffler := slices.Clone(contenders), rand.New(rand.NewPCG(1, 2))
	for range rounds + 1 {
		for _, c := range order {
			costs[c] = append(costs[c], r.lap(c))
		}
		shuffler.Shuffle(len(order), func(i, j int) { order[i], order[j] = order[j], order[i] })
	}
	for _, c := range contenders {
		warm := costs[c][1:]
		c.median = cost{
			wall: median(warm, func(c cost) time.Duration { return c.wall }),
			cpu:  median(warm, func(c cost) time.Duration { return c.cpu }),
			peak: median(warm, func(c cost) int64 { return c.peak }),
		}
		if c.control != nil {
			c.control()
		}
	}
	return heat{name, rounds, contenders}
}

func (r *rig) lap(c *contender) (total cost) {
	if c.prepare != nil {
		c.prepare()
	}
	for _, step := range c.steps {
		took := r.run(step)
		total = cost{total.wall + took.wall, total.cpu + took.cpu, max(total.peak, took.peak)}
	}
	if c.after != nil {
		c.after()
	}
	return total
}

func median[T ~int64](costs []cost, of func(cost) T) T {
	values := make([]T, len(costs))
	for i, c := range costs {
		values[i] = of(c)
	}
	slices.Sort(values)
	return (values[(len(values)-1)/2] + values[len(values)/2]) / 2
}

func (q ratio) describe(c *contender) string {
	best := slices.MinFunc(q.to, func(a, b *contender) int { return cmp.Compare(a.median.wall, b.median.wall) })
	value, what := float64(c.median.wall)/float64(best.median.wall), best.name
	if q.memory {
		value, what = float64(c.median.peak)/float64(best.median.peak), "the memory of "+best.name
	}
	text := fmt.Sprintf("%.2f × %s", value, what)
	switch {
	case q.atMost == 0:
		return text
	case value <= q.atMost:
		return fmt.Sprintf("%s (at most %g: met)", text, q.atMost)
	default:
		return fmt.Sprintf("%s (at most %g: **missed**)", text, q.atMost)
	}
}

func (c *contender) describeRatios() string {
	var texts []string
	for _, q := range c.ratios {
		texts = append(texts, q.describe(c))
	}
	return strings.Join(texts, "; ")
}

func milliseconds(d time.Duration) string {
	if d < 100*time.Millisecond {
		return fmt.Sprintf("%.1f ms", d.Seconds()*1000)
	}
	return fmt.Sprintf("%d ms", d.Milliseconds())
}

func megabytes(bytes int64) string { return fmt.Sprintf("%.0f MB", float64(bytes)/1e6) }

func (h heat) title() string { return fmt.Sprintf("%s (%d rounds)", h.name, h.rounds) }

// printRows gives a row to each contender of each heat.
func printRows(title string, heats ...heat) {
	rows := [][]string{{"Case", "Command", "Wall", "CPU", "Peak", "Ratio"}}
	for _, h := range heats {
		name := h.title()
		for _, c := range h.contenders {
			rows = append(rows, []string{name, c.name, milliseconds(c.median.wall), milliseconds(c.median.cpu), megabytes(c.median.peak), c.describeRatios()})
			name = ""
		}
	}
	printTable(title, rows)
}

// printColumns gives a column to each heat. All have the same contenders, of which the first is the floor.
func printColumns(title string, heats ...heat) {
	rows := [][]string{{"Command"}}
	for _, c := range heats[0].contenders {
		rows = append(rows, []string{c.name})
	}
	for _, h := range heats {
		rows[0] = append(rows[0], h.title())
		for i, c := range h.contenders {
			times := float64(c.median.wall) / float64(h.contenders[0].median.wall)
			rows[i+1] = append(rows[i+1], fmt.Sprintf("%s, %.2f ×, %s", milliseconds(c.median.wall), times, megabytes(c.median.peak)))
		}
	}
	printTable(title+": wall time, its ratio to the first row, and peak memory", rows)
}

func printTable(title string, rows [][]string) {
	fmt.Printf("\n### %s\n\n", title)
	for i, row := range rows {
		fmt.Printf("| %s |\n", strings.Join(row, " | "))
		if i == 0 {
			fmt.Printf("|%s\n", strings.Repeat("---|", len(row)))
		}
	}
	fmt.Println()
}
