package report

import (
	"fmt"
	"io"
	"math"

	"github.com/dustin/go-humanize"
	"github.com/rs/zerolog"

	"github.com/fewest/fewest/solver"
)

// bounds sums the lower and upper bounds of the rows that gave up with a solution.
type bounds struct{ rows, lower, upper int64 }

func (b *bounds) add(result *solver.Result) {
	if result.FoundMoves != "" {
		b.rows++
		b.lower += int64(result.LowerBound)
		b.upper += int64(len(result.FoundMoves))
	}
}

func (b *bounds) mean(sum int64) float64 { return math.Round(100*float64(sum)/float64(b.rows)) / 100 }

func (b *bounds) log(event *zerolog.Event) {
	if b.rows > 0 {
		event.Int64("found", b.rows).Float64("mean_lower_bound", b.mean(b.lower)).Float64("mean_upper_bound", b.mean(b.upper))
	}
}

func (b *bounds) print(w io.Writer) {
	if b.rows > 0 {
		fmt.Fprintf(w, "\nNot proved shortest: %s found, with a mean lower bound of %v and a mean upper bound of %v.",
			humanize.Comma(b.rows), b.mean(b.lower), b.mean(b.upper))
	}
}
