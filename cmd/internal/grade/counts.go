package grade

import (
	"math"
	"math/bits"
	"strconv"

	"github.com/fewest/fewest/grading"
)

// counts holds the number of rows with each verdict.
type counts [grading.TooLong + 1]int64

func (c *counts) rows() (sum int64) {
	for _, count := range c {
		sum += count
	}
	return sum
}

func (c *counts) share(v grading.Verdict) float64 { return float64(c[v]) / float64(c.rows()) }

// A total sums up some rows. All but draws goes by each row's first sample.
type total struct {
	counts
	solved, moves int64 // the answers that solve their boards, and their lengths
	score         float64
	scored        int64 // the rows that have a score
	draws         map[draw]int64
	mostSamples   int // of a row with a list
}

// A draw is a row's samples, and how many of them are optimal and how many at least solve it.
type draw struct{ samples, optimal, solving int }

func (t *total) add(g *graded) {
	m := &g.marks[0]
	t.counts[m.Verdict]++
	if m.HasScore {
		t.score, t.scored = t.score+m.Score, t.scored+1
	}
	if m.Solves {
		t.solved, t.moves = t.solved+1, t.moves+m.Length
	}
	if !g.isList {
		return
	}
	d := draw{samples: len(g.marks)}
	for i := range g.marks {
		if g.marks[i].Verdict == grading.Optimal {
			d.optimal++
		}
		if g.marks[i].Verdict == grading.Optimal || g.marks[i].Solves {
			d.solving++
		}
	}
	if t.draws == nil {
		t.draws = map[draw]int64{}
	}
	t.draws[d]++
	t.mostSamples = max(t.mostSamples, d.samples)
}

// A figure is a named mean, which is NaN if it is over no rows.
type figure struct {
	name  string
	value float64
}

func newFigure(name string, sum float64, over int64) figure {
	if over == 0 {
		return figure{name, math.NaN()}
	}
	return figure{name, math.Round(1e6*sum/float64(over)) / 1e6}
}

func (t *total) means() []figure {
	return []figure{
		newFigure("solve_rate", float64(t.solved), t.rows()),
		newFigure("mean_length", float64(t.moves), t.solved),
		t.meanScore(),
	}
}

func (t *total) meanScore() figure { return newFigure("mean_score", t.score, t.scored) }

// wilson returns the 95% Wilson interval of the share that some rows are of all. Unlike
// the normal approximation, it stays within 0 and 1, and has a width even at 0 of 10.
func wilson(some, all int64) (low, high float64) {
	const z = 1.959964
	k, n := float64(some), float64(all)
	middle, radius := (k+z*z/2)/(n+z*z), z/(n+z*z)*math.Sqrt(k*(n-k)/n+z*z/4)
	return max(middle-radius, 0), min(middle+radius, 1)
}

// passRates returns pass@k and solve@k over the rows with a list, for each k up
// to ten, the powers of two, and the most samples.
func (t *total) passRates(most int) []figure {
	var pass, solve []figure
	for k := 1; k <= most; k++ {
		if k > 10 && bits.OnesCount(uint(k)) > 1 && k != most {
			continue
		}
		var optimal, solving float64
		var rows int64
		for d, count := range t.draws {
			optimal += float64(count) * passAt(k, d.samples, d.optimal)
			solving += float64(count) * passAt(k, d.samples, d.solving)
			rows += count
		}
		pass = append(pass, newFigure("pass@"+strconv.Itoa(k), optimal, rows))
		solve = append(solve, newFigure("solve@"+strconv.Itoa(k), solving, rows))
	}
	return append(pass, solve...)
}

// passAt returns the chance that k samples drawn from n, or all n if that is fewer, include one of the good.
func passAt(k, n, good int) float64 {
	allBad := 1.0
	for drawn := 0; drawn < min(k, n) && allBad > 0; drawn++ {
		allBad *= float64(n-good-drawn) / float64(n-drawn)
	}
	return 1 - allBad
}
