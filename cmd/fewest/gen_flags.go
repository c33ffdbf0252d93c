package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/fewest/fewest/cmd/internal/gen"
	"github.com/fewest/fewest/cmd/internal/options"
	"github.com/fewest/fewest/cmd/internal/read"
	"github.com/fewest/fewest/cmd/internal/write"
	"github.com/fewest/fewest/internal/grid"
	"github.com/fewest/fewest/parse"
	"github.com/fewest/fewest/producer"
	"github.com/fewest/fewest/solver"
)

// genFlags are those of every game's generator.
type genFlags struct {
	order      gen.Order
	shape      shapeFlag
	goal       string // of puzzles
	length     lengthsFlag
	scramble   rangeFlag // of puzzles
	split      string
	exclude    []string
	boardField string
	run        runFlags
	fleet      fleetFlags
	// shaping lists the flags that choose the boards.
	shaping []*pflag.Flag
}

// register adds the common flags. Those of the game must be there already.
func (f *genFlags) register(cmd *cobra.Command) {
	flags, order := cmd.Flags(), &f.order
	flags.Var(&f.shape, "shape", "rows and columns, as `RxC`")
	flags.IntVar(&order.Count, "count", 10, "boards to make")
	flags.Var(&f.length, "length", "moves in the shortest solution: N, or a `list` such as 5,10,20-22 to spread the boards evenly (default: any)")
	flags.BoolVar(&order.Unique, "unique", false, "make only boards that have exactly one shortest solution")
	flags.Float64Var(&order.Unsolvable, "unsolvable", 0, "`share` of the boards that have no solution")
	flags.BoolVar(&order.EachState, "each-state", false, "write a row for each distinct state along the solutions, with its own length")
	flags.StringVar(&f.split, "split", "", "add the field split by these `shares`, such as test=0.1,valid=0.1; the rest is train")
	flags.Uint64Var(&order.Seed, "seed", 0, "another seed gives other boards")
	flags.IntVar(&order.Patience, "patience", 0, "fruitless `candidates` in a row after which a rare length is given up (default: some seconds' worth)")
	flags.VisitAll(func(flag *pflag.Flag) { f.shaping = append(f.shaping, flag) })
	flags.StringArrayVar(&f.exclude, "exclude", nil, "`file` or folder of boards to keep out; may be repeated")
	flags.StringVar(&f.boardField, "board-field", "", "`field` that holds the board in --exclude")
	f.run.register(cmd, options.Gen)
	flags.BoolVar(&f.run.file.Resume, "resume", false, "go on with the unfinished run in -o")
	f.fleet.register(cmd)
}

// registerWalled adds the flags that need a gen.Walled game.
func (f *genFlags) registerWalled(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&f.order.Climb, "climb", false, "reach a rare --length by changing boards that came close; not uniform")
	cmd.Flags().BoolVar(&f.order.Minimal, "minimal", false, "take out each wall that does not change the solution, and leave no floor sealed off")
}

func (f *genFlags) registerJudge(cmd *cobra.Command, problems ...string) {
	cmd.Flags().IntVar(&f.run.Output.Judge, "judge", 0, "print the boards as the input of this Baekjoon `problem`: "+strings.Join(problems, ", "))
	complete(cmd, "judge", problems...)
}

// complete fills in what the flags leave open for a game, and checks them.
func (f *genFlags) complete(kind solver.Kind) error {
	order, output := &f.order, &f.run.Output
	order.Lengths, order.Unlabelled, order.Analyze, output.Instances = f.length.Lengths, output.Unlabelled, f.run.Search.Analyze, true
	problem, err := read.ProblemOf(output.Judge)
	switch {
	case err != nil:
		return usageError{err}
	case order.Count < 1:
		return usagef("--count is 1 or more, not %d", order.Count)
	case !(order.Unsolvable >= 0 && order.Unsolvable <= 1):
		return usagef("--unsolvable is a share of the boards, from 0 to 1, not %v", order.Unsolvable)
	case order.Lengths != nil && (order.Unlabelled || f.scramble.Range != nil):
		return usagef("--length chooses boards by their proved length, so it does not go with --unlabelled or --scramble")
	case order.Unlabelled && (output.States || order.EachState):
		return usagef("--states and --each-state need the moves, which --unlabelled leaves out")
	case order.Unlabelled && (order.Unique || order.Analyze || order.Unsolvable > 0):
		return usagef("--unique, --analyze and --unsolvable need a search, which --unlabelled leaves out")
	case order.Climb && order.Lengths == nil:
		return usagef("--climb needs a --length to climb to")
	case order.Patience < 0:
		return usagef("--patience cannot be negative")
	case output.Judge != 0 && problem.Kind != kind:
		return usagef("--judge %d is a problem for gen %s", output.Judge, problem.Kind)
	case output.Judge != 0 && f.split != "":
		return usagef("--judge prints only the boards, so it does not go with --split")
	}
	if err := f.addFields(kind); err != nil {
		return err
	}
	return f.run.complete()
}

// addFields adds those that say how a row's moves are spelled, and which split it is in.
func (f *genFlags) addFields(kind solver.Kind) error {
	output := &f.run.Output
	var values []string
	if notation := kind.Notation(output.Notation); notation != kind.Notations()[0] && output.Judge == 0 {
		output.Extra, values = append(output.Extra, write.Column{Name: "notation"}), append(values, notation.Name)
	}
	f.order.Extra = func(solver.Instance) []string { return values }
	if f.split == "" {
		return nil
	}
	splits, err := gen.ParseSplits(f.split)
	if err != nil {
		return usagef("--split: %w", err)
	}
	output.Extra = append(output.Extra, write.Column{Name: "split"})
	f.order.Extra = func(in solver.Instance) []string { return append(slices.Clip(values), splits.Of(in)) }
	return nil
}

// producer asks for the first solution even where the rows leave it out, if they depend on it.
func (f *genFlags) producer() producer.Config {
	config := f.run.Producer()
	config.LengthOnly = config.LengthOnly && !f.order.Minimal && !f.order.EachState
	return config
}

// resumeOptions returns all that the rows depend on: the game, the excluded
// boards, and each flag but those that say where and how fast to work.
func (f *genFlags) resumeOptions(cmd *cobra.Command) map[string]string {
	options := f.run.Recorded()
	options["game"], options["exclude"] = cmd.Name(), fmt.Sprintf("%016x", f.order.Excluded.Digest())
	for _, flag := range f.shaping {
		options[flag.Name] = flag.Value.String()
	}
	return options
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
