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
	shape      grid.Shape
	goal       string     // of puzzles
	scramble   *gen.Range // of puzzles
	splits     gen.Splits
	exclude    []string
	boardField string
	encoding   string
	run        runFlags
	fleet      fleetFlags
	// shaping lists the flags that choose the boards.
	shaping []*pflag.Flag
}

// register adds the common flags. Those of the game must be there already.
func (f *genFlags) register(cmd *cobra.Command) {
	flags, order := cmd.Flags(), &f.order
	parsedVar(flags, &f.shape, grid.ParseShape, "shape", f.shape.String(), "rows and columns, as `RxC`")
	flags.IntVar(&order.Count, "count", 10, "boards to make")
	parsedVar(flags, &order.Lengths, gen.ParseLengths, "length", "", "moves in the shortest solution: N, or a `list` such as 5,10,20-22 to spread the boards evenly (default: any)")
	flags.BoolVar(&order.Unique, "unique", false, "make only boards that have exactly one shortest solution")
	flags.Float64Var(&order.Unsolvable, "unsolvable", 0, "`share` of the boards that have no solution")
	flags.BoolVar(&order.EachState, "each-state", false, "write a row for each distinct state along the solutions, with its own length")
	parsedVar(flags, &f.splits, gen.ParseSplits, "split", "", "add the field split by these `shares`, such as test=0.1,valid=0.1; the rest is train")
	flags.Uint64Var(&order.Seed, "seed", 0, "another seed gives other boards")
	flags.IntVar(&order.Patience, "patience", 0, "fruitless `candidates` in a row after which a rare length is given up (default: some seconds' worth)")
	flags.VisitAll(func(flag *pflag.Flag) { f.shaping = append(f.shaping, flag) })
	flags.StringArrayVar(&f.exclude, "exclude", nil, "`file` or folder of boards to keep out; may be repeated")
	flags.StringVar(&f.boardField, "board-field", "", "`field` that holds the board in --exclude")
	flags.StringVar(&f.encoding, "encoding", "", "`name` of the text's encoding in --exclude (default: UTF-8)")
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
	order.Unlabelled, order.Analyze, output.Instances = output.Unlabelled, f.run.Search.Analyze, true
	problem, err := read.ProblemOf(output.Judge)
	switch {
	case err != nil:
		return usageError{err}
	case order.Count < 1:
		return usagef("--count is 1 or more, not %d", order.Count)
	case !(order.Unsolvable >= 0 && order.Unsolvable <= 1):
		return usagef("--unsolvable is a share of the boards, from 0 to 1, not %v", order.Unsolvable)
	case order.Lengths != nil && (order.Unlabelled || f.scramble != nil):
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
	case output.Judge != 0 && f.splits != nil:
		return usagef("--judge prints only the boards, so it does not go with --split")
	}
	f.addFields(kind)
	return f.run.complete()
}

// addFields adds those that say how a row's moves are spelled, and which split it is in.
func (f *genFlags) addFields(kind solver.Kind) {
	output := &f.run.Output
	var values []string
	if notation := kind.Notation(output.Notation); notation != kind.Notations()[0] && output.Judge == 0 {
		output.Extra, values = append(output.Extra, write.Column{Name: "notation"}), append(values, notation.Name)
	}
	f.order.Extra = func(solver.Instance) []string { return values }
	if f.splits != nil {
		output.Extra = append(output.Extra, write.Column{Name: "split"})
		f.order.Extra = func(in solver.Instance) []string { return append(slices.Clip(values), f.splits.Of(in)) }
	}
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
	if cells := f.shape.Rows * f.shape.Cols; cells > solver.MaxPuzzleCells {
		return nil, usagef("a puzzle has at most %d cells, and --shape %s has %d", solver.MaxPuzzleCells, f.shape, cells)
	}
	return goalTiles(f.goal, f.shape)
}

// goalTiles reads --goal for puzzles of a shape.
func goalTiles(goal string, shape grid.Shape) ([]byte, error) {
	tiles, err := parse.Goal(goal, shape.Rows, shape.Cols)
	if err != nil {
		return nil, usagef("--goal is last, first, snail or a puzzle of --shape %s: %w", shape, err)
	}
	return tiles, nil
}

// A parsedFlag sets a variable to what a parser makes of its text.
type parsedFlag[T any] struct {
	value *T
	text  string
	parse func(string) (T, error)
}

func (*parsedFlag[T]) Type() string     { return "text" }
func (f *parsedFlag[T]) String() string { return f.text }

func (f *parsedFlag[T]) Set(text string) (err error) {
	*f.value, err = f.parse(text)
	f.text = text
	return err
}

// parsedVar adds a flag that is parsed into a variable, and is shown with the default text.
func parsedVar[T any](flags *pflag.FlagSet, value *T, parse func(string) (T, error), name, text, usage string) {
	flags.Var(&parsedFlag[T]{value, text, parse}, name, usage)
}
