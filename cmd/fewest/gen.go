package main

import (
	"context"
	"errors"
	"io"

	"github.com/spf13/cobra"

	"github.com/fewest/fewest/cmd/internal/games/marble"
	"github.com/fewest/fewest/cmd/internal/games/puzzle"
	"github.com/fewest/fewest/cmd/internal/gen"
	"github.com/fewest/fewest/cmd/internal/read"
	"github.com/fewest/fewest/producer"
	"github.com/fewest/fewest/solver"
)

func (a *app) genCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "gen",
		Short: "Make distinct boards, labelled with their shortest solutions",
		Long: "Gen writes distinct boards with an id, a proved length and moves. The same flags\n" +
			"give the same bytes with any number of workers. If it cannot make all that is\n" +
			"asked for, it writes what there is, says why, and exits with status 3.",
		Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error { return usagef("name a game: gen puzzle or gen marble") },
	}
	cmd.AddCommand(a.genPuzzleCommand(), a.genMarbleCommand())
	return cmd
}

func (a *app) genPuzzleCommand() *cobra.Command {
	flags := genFlags{shape: shapeFlag{3, 3}}
	cmd := &cobra.Command{
		Use:   "puzzle",
		Short: "Make sliding puzzles",
		Long:  "Without --length or --scramble, the boards are uniform over the solvable ones.",
		Example: `  fewest gen puzzle --count 1000
  fewest gen puzzle --shape 4x4 --length 20-40 --count 10000 -o train.jsonl
  fewest gen puzzle --shape 4x4 --length 20-40 --count 1000 --exclude train.jsonl -o test.jsonl
  fewest gen puzzle --shape 7x7 --unlabelled --scramble 20-200 --prompt`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			goal, err := flags.goalTiles()
			if err != nil {
				return err
			}
			return a.generate(cmd.Context(), flags, puzzle.Sampler{Rows: flags.shape.rows, Cols: flags.shape.cols, Goal: goal, Scramble: flags.scramble.Range})
		},
	}
	cmd.Flags().StringVar(&flags.goal, "goal", string(solver.Last), "the `goal`: last, first, snail or a board")
	cmd.Flags().BoolVar(&flags.run.Output.Unlabelled, "unlabelled", false, "make solvable boards without a search, and so without length and moves")
	cmd.Flags().Var(&flags.scramble, "scramble", "make each board by N, or `N-M`, random moves from the goal")
	complete(cmd, "goal", "last", "first", "snail")
	flags.register(cmd)
	return cmd
}

func (a *app) genMarbleCommand() *cobra.Command {
	flags := genFlags{shape: shapeFlag{8, 8}}
	var game marble.Sampler
	cmd := &cobra.Command{
		Use:   "marble",
		Short: "Make marble-tilt boards",
		Long:  "The boards are uniform over the solvable ones with these numbers of each cell.",
		Example: `  fewest gen marble --count 1000
  fewest gen marble --shape 10x10 --border --length 1-10 --count 500
  fewest gen marble --shape 6x6 --walls 0.15 --reds 2 --blues 2 --holes 2 --length 8`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			game.Rows, game.Cols = flags.shape.rows, flags.shape.cols
			return a.generate(cmd.Context(), flags, game)
		},
	}
	cmd.Flags().Float64Var(&game.Walls, "walls", 0.2, "`share` of the cells that are walls, not counting a border")
	cmd.Flags().BoolVar(&game.Border, "border", false, "make the outermost cells walls, as the contest problems do")
	cmd.Flags().IntVar(&game.Reds, "reds", 1, "red marbles")
	cmd.Flags().IntVar(&game.Blues, "blues", 1, "blue marbles")
	cmd.Flags().IntVar(&game.Holes, "holes", 1, "holes")
	flags.register(cmd)
	return cmd
}

func (a *app) generate(ctx context.Context, f genFlags, game gen.Game) error {
	if err := game.Validate(); err != nil {
		return usageError{err}
	}
	err := f.complete()
	if err != nil {
		return err
	}
	order := gen.Order{
		Game: game, Count: f.count, Lengths: f.length.Lengths, Seed: f.seed, Patience: f.patience, Excluded: new(gen.Set),
		Unlabelled: f.run.Output.Unlabelled, Unique: f.unique,
	}
	if f.run.file.Inputs, err = a.exclude(ctx, f, order.Excluded); err != nil {
		return err
	}
	out, err := a.openOutput(ctx, f.run, nil)
	if err != nil {
		return err
	}
	out.Summary.Goal = f.goal
	var shortfalls []gen.Shortfall
	makeBoards := func(p *producer.Producer) (err error) {
		defer a.progress.Watch(func() (done, total int64) { return out.Summary.Rows(), int64(f.count) })()
		shortfalls, err = gen.Make(ctx, p, order, out)
		return err
	}
	if order.Unlabelled {
		err = makeBoards(nil)
	} else {
		err = a.withFleet(ctx, f.fleet, f.run.Producer(), makeBoards)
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

// exclude adds the boards of --exclude to a set, and returns the files that it
// read. A record without a board is an error, since it could hide an overlap.
func (a *app) exclude(ctx context.Context, f genFlags, set *gen.Set) (files []string, err error) {
	if len(f.exclude) == 0 {
		return nil, nil
	}
	options := read.Options{Plan: read.Plan{BoardField: f.boardField}}
	if f.shape.rows != f.shape.cols {
		options.Shape = f.shape.String() // for flat boards, which are otherwise square
	}
	reader, err := a.openInput(ctx, f.exclude, options)
	if err != nil {
		return nil, err
	}
	err = scanRecords(ctx, reader, func(record *read.Record) error {
		if record.Invalid != "" {
			return usagef("--exclude: %s, line %d: %s", record.File, record.Line, record.Invalid)
		}
		set.Add(record.Instance.Board)
		return nil
	})
	return reader.Files(), err
}

// scanRecords visits each record until visit fails. It ends the scan early by returning io.EOF.
func scanRecords(ctx context.Context, reader *read.Reader, visit func(*read.Record) error) error {
	_, err := interruptibly(ctx, func() (record *read.Record, err error) {
		defer reader.Close()
		for record = new(read.Record); err == nil; {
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
