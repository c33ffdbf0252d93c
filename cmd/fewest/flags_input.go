package main

import (
	"context"
	"errors"
	"io"
	"log"
	"os"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/fewest/fewest/cmd/internal/read"
	"github.com/fewest/fewest/cmd/internal/report"
	"github.com/fewest/fewest/solver"
)

// A limitFlag is --max-moves, for which 0 is a limit too.
type limitFlag struct{ *solver.Limit }

func (limitFlag) Type() string { return "int" }

func (f limitFlag) String() string {
	if moves, limited := f.Moves(); limited {
		return strconv.Itoa(moves)
	}
	return ""
}

func (f limitFlag) Set(text string) error {
	moves, err := strconv.Atoi(text)
	if err != nil || moves < 0 {
		return errors.New("it must be a whole number, 0 or more")
	}
	*f.Limit = solver.AtMost(moves)
	return nil
}

// registerInput adds the flags that say how to read boards.
func registerInput(cmd *cobra.Command, o *read.Options) {
	cmd.Flags().StringVar(&o.Goal, "goal", "", "puzzles' `goal`: last, first, snail or a board (default last); a row's own wins")
	cmd.Flags().Var(limitFlag{&o.Limit}, "max-moves", "the most moves allowed (default: no limit); a row's own wins")
	readingFlags.add(cmd, func(flags *pflag.FlagSet) {
		flags.StringVar(&o.Format, "format", "", "input `format`: "+strings.Join(read.Formats(), ", ")+" (default: by content)")
		flags.StringVar(&o.Encoding, "encoding", "", "`name` of the text's encoding, such as windows-1252 or euc-kr (default: UTF-8)")
		flags.StringVar(&o.Game, "game", "", "the `game` of every board: puzzle, marble or sokoban (default: by content)")
		flags.StringVar(&o.Symbols, "symbols", "", "Sokoban's seven `characters` for wall, floor, goal, box, box on a goal, player, player on a goal")
		flags.StringVar(&o.Delimiter, "delimiter", "", "the `character` between a table's cells, or tab or space (default: by content)")
		flags.StringVar(&o.Header, "header", "", "`yes|no`: whether a table's first row names its columns (default: by content)")
		flags.StringVar(&o.Skip, "skip", "", "`lines` to pass over at the start of each file (default: its titles)")
		flags.StringVar(&o.Blank, "blank", "", "`text` that stands for the blank, besides the usual ones; a space for a gap")
		flags.StringVar(&o.Shape, "shape", "", "shape of flat boards, as `RxC` (default: square)")
		flags.StringVar(&o.BoardField, "board-field", "", "`field` that holds the board, such as meta.question, or the columns t1..t9")
		flags.StringVar(&o.BoardPattern, "board-pattern", "", "`regexp` whose every match, or its first group, is a board; in --board-field, the first match")
		flags.StringVar(&o.GoalField, "goal-field", "", "`field` that holds each row's goal; in plain text, 2 for every second board")
		flags.StringVar(&o.IDField, "id-field", "", "`field` that holds each row's id")
		flags.StringVar(&o.GoalFile, "goal-file", "", "`file` whose one board is the goal, as with --goal")
		flags.BoolVar(&o.Independent, "independent", false, "the rows are separate requests: hold none against another, and stop for none")
	})
	complete(cmd, "goal", "last", "first", "snail")
	complete(cmd, "game", "puzzle", "marble", "sokoban")
	complete(cmd, "header", "yes", "no")
	complete(cmd, "format", read.Formats()...)
}

// openInput opens the inputs. It can wait on a pipe, so it does not wait past ctx.
func (a *app) openInput(ctx context.Context, paths []string, options read.Options) (*read.Reader, error) {
	log.SetOutput(io.Discard) // parquet-go warns there of odd schemas, past --log-format
	options.Stdin, options.Log = os.Stdin, a.log
	if len(paths) == 0 && report.IsTerminal(os.Stdin) {
		a.log.Info().Msg("reading boards from the terminal; Ctrl-D ends them")
	}
	return interruptibly(ctx, func() (*read.Reader, error) { return read.Open(paths, options) })
}
