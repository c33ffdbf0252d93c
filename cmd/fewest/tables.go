package main

import (
	"time"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"github.com/fewest/fewest/internal/grid"
	"github.com/fewest/fewest/solver"
)

func (a *app) tablesCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "tables",
		Short: "Manage the cache of tables for large puzzles",
		Long:  "Tables are built when the work justifies them, so none of this is needed to solve.",
		Args:  cobra.NoArgs,
		RunE:  func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	cmd.AddCommand(a.buildTablesCommand(), a.listTablesCommand(), a.clearTablesCommand())
	return cmd
}

func (a *app) buildTablesCommand() *cobra.Command {
	var cache cacheFlags
	var goal string
	shape := grid.Shape{Rows: 4, Cols: 4}
	var threads int
	cmd := &cobra.Command{
		Use:     "build",
		Short:   "Build tables ahead of time; by default those of standard 4x4",
		Example: "  fewest tables build\n  fewest tables build --shape 5x5\n  fewest tables build --shape 3x5 --goal snail",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			board, err := goalBoard(shape, goal)
			if err != nil {
				return err
			}
			tables := a.tables(cache, threads)
			defer a.progress.Watch(nil)()
			if err := tables.Build(cmd.Context(), board); err != nil {
				return err
			}
			a.log.Info().Str("folder", tables.Dir()).Msg("the tables are ready")
			return nil
		},
	}
	parsedVar(cmd.Flags(), &shape, grid.ParseShape, "shape", shape.String(), "the puzzles' shape, as `RxC`")
	cmd.Flags().StringVar(&goal, "goal", "last", "their `goal`: last, first, snail or a board")
	cmd.Flags().IntVar(&threads, "workers", 0, "threads that build (default: all cores)")
	complete(cmd, "goal", "last", "first", "snail")
	cache.register(cmd)
	return cmd
}

func goalBoard(shape grid.Shape, goal string) (solver.Board, error) {
	if cells := shape.Rows * shape.Cols; min(shape.Rows, shape.Cols) < 2 || cells < 12 || cells > 25 {
		return solver.Board{}, usagef("--shape %s has no stored tables: they are for rectangles of 12 to 25 cells, such as 4x4", shape)
	}
	tiles, err := goalTiles(goal, shape)
	return solver.Board{Kind: solver.Puzzle, Rows: shape.Rows, Cols: shape.Cols, Cells: tiles}, err
}

func (a *app) listTablesCommand() *cobra.Command {
	var cache cacheFlags
	cmd := &cobra.Command{
		Use: "list", Short: "List the stored tables", Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			tables := a.tables(cache, 0)
			files, err := tables.List()
			if err != nil {
				return err
			}
			list := table{headings: []string{"TABLES", "SIZE", "LAST USED"}, ifEmpty: "No tables in " + tables.Dir()}
			for _, file := range files {
				list.add(file.Name, humanize.Bytes(uint64(file.Bytes)), file.Used.Format(time.DateTime))
			}
			return printLines(cmd.OutOrStdout(), list.lines(outputWidth()))
		},
	}
	cache.register(cmd)
	return cmd
}

func (a *app) clearTablesCommand() *cobra.Command {
	var cache cacheFlags
	cmd := &cobra.Command{
		Use: "clear", Short: "Remove the stored tables", Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error { return a.tables(cache, 0).Clear() },
	}
	cache.register(cmd)
	return cmd
}
