package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/fewest/fewest/cmd/internal/gen"
	"github.com/fewest/fewest/internal/grid"
	"github.com/fewest/fewest/parse"
	"github.com/fewest/fewest/solver"
)

// genFlags are those of both games' generators.
type genFlags struct {
	shape      shapeFlag
	goal       string // of puzzles
	count      int
	length     lengthsFlag
	scramble   rangeFlag // of puzzles
	unique     bool
	seed       uint64
	patience   int
	exclude    []string
	boardField string
	run        runFlags
	fleet      fleetFlags
}

func (f *genFlags) register(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.Var(&f.shape, "shape", "rows and columns, as `RxC`")
	flags.IntVar(&f.count, "count", 10, "boards to make")
	flags.Var(&f.length, "length", "moves in the shortest solution: N, or a `list` such as 5,10,20-22 to spread the boards evenly (default: any)")
	flags.BoolVar(&f.unique, "unique", false, "make only boards that have exactly one shortest solution")
	flags.Uint64Var(&f.seed, "seed", 0, "another seed gives other boards")
	flags.IntVar(&f.patience, "patience", 0, "fruitless `candidates` in a row after which a rare length is given up (default: some seconds' worth)")
	flags.StringArrayVar(&f.exclude, "exclude", nil, "`file` or folder of boards to keep out; may be repeated")
	flags.StringVar(&f.boardField, "board-field", "", "`field` that holds the board in --exclude")
	f.run.registerFile(cmd)
	f.run.registerFormat(cmd)
	f.run.registerMoves(cmd)
	f.run.registerAnalyze(cmd)
	f.run.registerPrompt(cmd)
	f.fleet.register(cmd)
	f.run.registerSearch(cmd)
}

// complete fills in what the flags leave open, and checks them.
func (f *genFlags) complete() error {
	switch {
	case f.count < 1:
		return usagef("--count is 1 or more, not %d", f.count)
	case f.length.Lengths != nil && (f.run.Output.Unlabelled || f.scramble.Range != nil):
		return usagef("--length chooses boards by their proved length, so it does not go with --unlabelled or --scramble")
	case f.run.Output.Unlabelled && f.run.Output.States:
		return usagef("--states needs the moves, which --unlabelled leaves out")
	case f.run.Output.Unlabelled && (f.unique || f.run.Output.Analyze):
		return usagef("--unique and --analyze need a search, which --unlabelled leaves out")
	case f.patience < 0:
		return usagef("--patience cannot be negative")
	}
	f.run.Output.Instances = true
	return f.run.complete()
}

func (f *genFlags) goalTiles() ([]byte, error) {
	if cells := f.shape.rows * f.shape.cols; cells > solver.MaxPuzzleCells {
		return nil, usagef("a puzzle has at most %d cells, and --shape %s has %d", solver.MaxPuzzleCells, &f.shape, cells)
	}
	return goalTiles(f.goal, f.shape)
}

// goalTiles reads --goal for puzzles of a shape.
func goalTiles(goal string, shape shapeFlag) ([]byte, error) {
	tiles, err := parse.Goal(goal, shape.rows, shape.cols)
	if err != nil {
		return nil, usagef("--goal is last, first, snail or a puzzle of --shape %s: %w", &shape, err)
	}
	return tiles, nil
}

// A shapeFlag is a size such as 3x4.
type shapeFlag struct{ rows, cols int }

func (*shapeFlag) Type() string     { return "shape" }
func (f *shapeFlag) String() string { return fmt.Sprintf("%dx%d", f.rows, f.cols) }

func (f *shapeFlag) Set(text string) error {
	shape, err := grid.ParseShape(text)
	f.rows, f.cols = shape.Rows, shape.Cols
	return err
}

// A lengthsFlag is --length. Its Lengths are nil until it is set.
type lengthsFlag struct {
	gen.Lengths
	text string
}

func (*lengthsFlag) Type() string     { return "range" }
func (f *lengthsFlag) String() string { return f.text }

func (f *lengthsFlag) Set(text string) (err error) {
	f.text = text
	f.Lengths, err = gen.ParseLengths(text)
	return err
}

// A rangeFlag is --scramble. Its Range is nil until it is set.
type rangeFlag struct{ *gen.Range }

func (*rangeFlag) Type() string { return "range" }

func (f *rangeFlag) String() string {
	if f.Range == nil {
		return ""
	}
	return f.Range.String()
}

func (f *rangeFlag) Set(text string) error {
	lengths, err := gen.ParseRange(text)
	f.Range = &lengths
	return err
}
