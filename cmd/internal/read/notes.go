package read

import (
	"bytes"
	"slices"
	"time"

	"github.com/rs/zerolog"

	"github.com/fewest/fewest/cmd/internal/read/plan"
	"github.com/fewest/fewest/cmd/internal/read/source"
	"github.com/fewest/fewest/solver"
)

const (
	// patience is how long detection may wait for a pipe in silence. It changes no row.
	patience = 2 * time.Second
	// maxWarnings is how many of a file's passed lines are each named.
	maxWarnings = 20
)

// notes tells the user how one file is read.
type notes struct {
	log    zerolog.Logger
	last   *file // the one before, until this one is reported
	passes int
}

func (n *notes) waiting() {
	n.log.Info().Msg("waiting for more input to see how to read it; an empty line ends a grid, and the flags of fewest inspect spare the wait")
}

func (n *notes) waitingForColumns() {
	n.log.Info().Msgf("waiting for the first %d records, whose fields --keep makes the columns", sampleSize)
}

func (n *notes) passed(line int64, message string) {
	n.passes++
	if n.passes <= maxWarnings {
		n.log.Warn().Int64("line", line).Msg(message)
	}
}

// reading logs the plan; quietly, if the last file was read alike.
func (n *notes) reading(f *file, seen []source.Row) {
	p, last, level := f.found.Plan, n.last, zerolog.InfoLevel
	n.last = nil
	if f.isEmpty() {
		n.log.Warn().Msg("the file holds no records")
		return
	}
	if !f.found.Located {
		n.log.Warn().Str("format", p.Family()).Msg("no board is in the first records; --board-field or --format may find it")
	}
	if f.header.Shifted {
		n.log.Warn().Msg("the header has more words than the rows have cells, so its names may stand over the wrong ones")
	}
	if last != nil && last.given > 0 && last.found.Plan == p {
		level = zerolog.DebugLevel
	}
	event := n.log.WithLevel(level).Str("format", p.Family()).Str("board_field", f.decoder.board.Path)
	if id := &f.decoder.id; slices.ContainsFunc(seen, func(row source.Row) bool { return !id.Pick(&row).Blank() }) {
		event.Str("id_field", id.Path)
	}
	if p.Format == plan.Table {
		event.Bool("header", p.Header == plan.Yes)
	}
	event.Str("goal", f.goal).Msg("reading")
}

func (n *notes) ended(f *file) {
	if n.passes > maxWarnings {
		n.log.Warn().Int("lines", n.passes-maxWarnings).Msg("more lines were passed over")
	}
	if !f.pairing.refuted && f.given > 0 && f.given%2 == 0 {
		n.log.Warn().Msg("every second grid could be the goal of the one before; if it is, give --goal-field 2")
	}
}

// A pairing looks for the evidence that a text is starts and goals: every second
// grid is the same one, and can be reached from the grid before it.
type pairing struct {
	start, goal solver.Board
	refuted     bool
}

func (p *pairing) add(f *file, rec *Record, row *source.Row) {
	in := rec.Instance
	switch {
	case f.found.Plan.Format != plan.Grids || f.request.HasGoal || f.found.Plan.GoalField != "" || !in.Kind.HasGoal(),
		row.Counted || !bytes.Contains(row.Fields[0].Value, []byte("\n")):
		p.refuted = true
	case f.given%2 == 1:
		p.start = in.Clone()
	default:
		p.refuted = p.start.Cols != in.Cols || p.start.Rows != in.Rows || bytes.Equal(p.start.Cells, in.Cells) ||
			p.goal.Cells != nil && !bytes.Equal(p.goal.Cells, in.Cells)
		if !p.refuted {
			solvable, known := solver.Instance{Board: p.start, Goal: in.Cells}.Solvable()
			p.refuted = known && !solvable
		}
		p.goal = in.Clone()
	}
}
