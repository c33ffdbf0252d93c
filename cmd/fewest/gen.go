package main

import (
	"bytes"

	"github.com/spf13/cobra"

	"github.com/fewest/fewest/cmd/internal/games/marble"
	"github.com/fewest/fewest/cmd/internal/games/puzzle"
	"github.com/fewest/fewest/cmd/internal/games/sokoban"
	"github.com/fewest/fewest/cmd/internal/gen"
	"github.com/fewest/fewest/internal/grid"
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
		RunE: func(*cobra.Command, []string) error {
			return usagef("name a game: gen puzzle, gen marble or gen sokoban")
		},
	}
	cmd.AddCommand(a.genPuzzleCommand(), a.genMarbleCommand(), a.genSokobanCommand())
	return cmd
}

func (a *app) genPuzzleCommand() *cobra.Command {
	flags := genFlags{shape: grid.Shape{Rows: 3, Cols: 3}}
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
			if usual := (grid.Shape{Rows: 3, Cols: 3}); flags.run.Output.Judge != 0 && (flags.shape != usual || !bytes.Equal(goal, solver.Last.Tiles(3, 3))) {
				return usagef("the boards of --judge are 3x3, with the goal last")
			}
			return a.generate(cmd, flags, puzzle.Sampler{Rows: flags.shape.Rows, Cols: flags.shape.Cols, Goal: goal, Scramble: flags.scramble})
		},
	}
	flags.register(cmd)
	cmd.Flags().StringVar(&flags.goal, "goal", string(solver.Last), "the `goal`: last, first, snail or a board")
	cmd.Flags().BoolVar(&flags.run.Output.Unlabelled, "unlabelled", false, "make solvable boards without a search, and so without length and moves")
	parsedVar(cmd.Flags(), &flags.scramble, gen.ParseRange, "scramble", "", "make each board by N, or `N-M`, random moves from the goal")
	complete(cmd, "goal", "last", "first", "snail")
	flags.registerJudge(cmd, "1525")
	return cmd
}

func (a *app) genMarbleCommand() *cobra.Command {
	flags := genFlags{shape: grid.Shape{Rows: 8, Cols: 8}}
	var game marble.Sampler
	cmd := &cobra.Command{
		Use:   "marble",
		Short: "Make marble-tilt boards",
		Long:  "The boards are uniform over the solvable ones with these numbers of each cell.",
		Example: `  fewest gen marble --count 1000
  fewest gen marble --shape 10x10 --border --length 1-10 --count 500
  fewest gen marble --shape 6x6 --walls 0.15 --reds 2 --blues 2 --holes 2 --length 8
  fewest gen marble --shape 10x10 --length 50 --climb --minimal`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			game.Rows, game.Cols = flags.shape.Rows, flags.shape.Cols
			if flags.run.Output.Judge != 0 {
				game.Border = game.Border || !cmd.Flags().Changed("border")
				if !game.FitsContest() {
					return usagef("the boards of --judge are from 3x3 to 10x10, with a border, one red, one blue and one hole")
				}
			}
			return a.generate(cmd, flags, game)
		},
	}
	cmd.Flags().Float64Var(&game.Walls, "walls", 0.2, "`share` of the cells that are walls, not counting a border")
	cmd.Flags().BoolVar(&game.Border, "border", false, "make the outermost cells walls, as the contest problems do")
	cmd.Flags().IntVar(&game.Reds, "reds", 1, "red marbles")
	cmd.Flags().IntVar(&game.Blues, "blues", 1, "blue marbles")
	cmd.Flags().IntVar(&game.Holes, "holes", 1, "holes")
	flags.registerWalled(cmd)
	flags.register(cmd)
	flags.registerJudge(cmd, "13459", "13460", "15644", "15653")
	return cmd
}

func (a *app) genSokobanCommand() *cobra.Command {
	flags := genFlags{shape: grid.Shape{Rows: 8, Cols: 8}}
	var game sokoban.Sampler
	cmd := &cobra.Command{
		Use:   "sokoban",
		Short: "Make Sokoban levels",
		Long:  "Each level has a border, and is made by pulling its boxes off their goals.",
		Example: `  fewest gen sokoban --count 1000
  fewest gen sokoban --shape 6x6 --boxes 1 --length 1-10 --count 500 --prompt
  fewest gen sokoban --shape 10x10 --boxes 4 --walls 0.4 --length 100 --climb`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			game.Rows, game.Cols = flags.shape.Rows, flags.shape.Cols
			return a.generate(cmd, flags, game)
		},
	}
	cmd.Flags().IntVar(&game.Boxes, "boxes", 2, "boxes, and so goals")
	cmd.Flags().Float64Var(&game.Walls, "walls", 0.2, "`share` of the cells inside the border that are walls")
	flags.registerWalled(cmd)
	flags.register(cmd)
	return cmd
}
