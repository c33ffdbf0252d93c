package main

import (
	"cmp"
	"context"
	"errors"
	"io"
	"math/rand/v2"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"github.com/rs/zerolog"
	"github.com/spf13/cobra"

	"github.com/fewest/fewest/cmd/internal/gen"
	"github.com/fewest/fewest/cmd/internal/read"
	"github.com/fewest/fewest/cmd/internal/report"
	"github.com/fewest/fewest/producer"
)

// generate is the work of every game's gen command.
func (a *app) generate(cmd *cobra.Command, f genFlags, game gen.Game) (err error) {
	if err := game.Validate(); err != nil {
		return usageError{err}
	}
	ctx, order := cmd.Context(), &f.order
	order.Game, order.Excluded = game, new(gen.Set)
	if err := f.complete(game.Deal(rand.New(rand.NewPCG(0, 0)), nil).Kind); err != nil {
		return err
	}
	if f.run.file.Inputs, err = a.exclude(ctx, f, order.Excluded); err != nil {
		return err
	}
	f.run.file.Options = f.resumeOptions(cmd)
	out, err := a.openOutput(ctx, f.run, nil)
	if err != nil {
		return err
	}
	out.Summary.Goal = f.goal
	if out.Next > 0 {
		if order.Earlier, err = a.earlierRows(ctx, f); err != nil {
			return a.finish(out, err)
		}
	}
	forecast := genForecast{log: a.log, summary: out.Summary, start: time.Now()}
	order.Warn, order.Forecast = func(warning string) { a.log.Warn().Msg(warning) }, forecast.hear

	var shortfalls []gen.Shortfall
	makeBoards := func(p *producer.Producer) (err error) {
		defer a.progress.Watch(forecast.gauge)()
		shortfalls, err = gen.Make(ctx, p, *order, out)
		return err
	}
	if order.Unlabelled {
		err = makeBoards(nil)
	} else {
		err = a.withFleet(ctx, f.fleet, f.producer(), makeBoards)
	}
	if errors.Is(err, gen.ErrOtherRows) {
		err = usageError{err}
	}
	err = a.finish(out, err)
	if err != nil || len(shortfalls) == 0 {
		return err
	}
	for _, shortfall := range shortfalls {
		a.log.Warn().Msg(shortfall.String())
	}
	return errUnanswered
}

// A genForecast passes a run's forecasts on to the progress bar and the log.
type genForecast struct {
	log     zerolog.Logger
	summary *report.Summary
	start   time.Time
	left    atomic.Int64 // a time.Duration, or 0 while only a bound is known
	logged  time.Duration
}

// hear logs a forecast of over a minute, and again if it has grown much.
func (g *genForecast) hear(left time.Duration, atLeast bool) {
	words := "about"
	if g.left.Store(int64(left)); atLeast {
		g.left.Store(0)
		words = "at least"
	}
	const settling = 3 * time.Second
	if left > max(time.Minute, 2*g.logged) && time.Since(g.start) > settling {
		g.logged = left
		g.log.Info().Msgf("the rest will take %s %v", words, left.Round(time.Second))
	}
}

// gauge counts what is left in rows at the rate so far, since that is how the bar tells the time.
func (g *genForecast) gauge() (done, total int64) {
	done = g.summary.Rows()
	if left := g.left.Load(); left > 0 {
		total = int64(float64(done) * (1 + float64(left)/float64(time.Since(g.start))))
	}
	return done, total
}

// earlierRows reads the unfinished output.
func (a *app) earlierRows(ctx context.Context, f genFlags) (rows []gen.Row, err error) {
	options := read.Options{Plan: read.Plan{BoardField: "board"}, Independent: true}
	if !f.order.Unlabelled {
		options.Field = "length"
	}
	reader, err := a.openInput(ctx, []string{f.run.file.Path}, options)
	if err != nil {
		return nil, err
	}
	err = scanRecords(ctx, reader, func(record *producer.Row) error {
		length, err := strconv.Atoi(cmp.Or(strings.Trim(string(read.FieldsOf(record).Field), `"`), "-1"))
		if err != nil || record.Invalid != "" {
			return usagef("%s, line %d: %w", record.File, record.Line, gen.ErrOtherRows)
		}
		rows = append(rows, gen.RowOf(record.Instance.Board, length))
		return nil
	})
	return rows, err
}

// exclude adds the boards of --exclude to a set, and returns the files that it
// read. A record without a board is an error, since it could hide an overlap.
func (a *app) exclude(ctx context.Context, f genFlags, set *gen.Set) (files []string, err error) {
	if len(f.exclude) == 0 {
		return nil, nil
	}
	options := read.Options{Plan: read.Plan{BoardField: f.boardField, Encoding: f.encoding}, Independent: true}
	if f.shape.Rows != f.shape.Cols {
		options.Shape = f.shape.String() // for flat boards, which are otherwise square
	}
	reader, err := a.openInput(ctx, f.exclude, options)
	if err != nil {
		return nil, err
	}
	err = scanRecords(ctx, reader, func(record *producer.Row) error {
		if record.Invalid != "" {
			return usagef("--exclude: %s, line %d: %s", record.File, record.Line, record.Invalid)
		}
		set.Add(record.Instance.Board)
		return nil
	})
	return reader.Files(), err
}

// scanRecords visits each record until visit fails. It ends the scan early by returning io.EOF.
func scanRecords(ctx context.Context, reader *read.Reader, visit func(*producer.Row) error) error {
	_, err := interruptibly(ctx, func() (record *producer.Row, err error) {
		defer reader.Close()
		for record = new(producer.Row); err == nil; {
			err = reader.Read(record)
			if err == nil {
				err = visit(record)
			}
		}
		return record, err
	})
	if errors.Is(err, io.EOF) {
		return nil
	}
	return err
}
