package main

import (
	"cmp"
	"context"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/fewest/fewest/internal/dataset/encode"
	"github.com/fewest/fewest/internal/draw"
	"github.com/fewest/fewest/internal/games"
	"github.com/fewest/fewest/internal/outfile"
	"github.com/fewest/fewest/internal/report"
	"github.com/fewest/fewest/solver"
)

type showFlags struct {
	choice
	path, notation, colour string
	cache                  cacheFlags
	timeout                timeoutFlag
}

func (a *app) showCommand() *cobra.Command {
	var f showFlags
	cmd := &cobra.Command{
		Use:   "show [BOARD | FILE]",
		Short: "Draw a board and each step of its solution",
		Long: "Show solves one board and draws every step, in the terminal or as an SVG picture.\n" +
			"From a file or standard input it takes the first board, or that of --index or --id.",
		Example: `  fewest show 103425786
  fewest show '#####/#..B#/#.#.#/#RO.#/#####'
  fewest show boards.jsonl --id detour -o detour.svg`,
		RunE: func(cmd *cobra.Command, args []string) error { return a.show(cmd.Context(), args, f) },
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringVarP(&f.path, "output", "o", "", "SVG `file` to write (default: draw in the terminal)")
	flags.UintVar(&f.index, "index", 0, "the record to draw, counted from 0")
	flags.StringVar(&f.id, "id", "", "the `id` of the record to draw")
	flags.StringVar(&f.notation, "notation", "blank", "name a puzzle move by the way the `blank` goes, the way the tile goes, or the tile's number: blank, tile or numbers")
	flags.StringVar(&f.colour, "color", "auto", "`when` to use colour: auto, always or never")
	cmd.MarkFlagsMutuallyExclusive("index", "id")
	complete(cmd, "notation", encode.Notations()...)
	complete(cmd, "color", "auto", "always", "never")
	registerInput(cmd, &f.input)
	f.timeout.register(cmd, "the board")
	f.cache.register(cmd)
	return cmd
}

func (f *showFlags) validate() error {
	if f.colour != "auto" && f.colour != "always" && f.colour != "never" {
		return usagef("--color is auto, always or never, not %q", f.colour)
	}
	if f.path != "" && !strings.EqualFold(filepath.Ext(f.path), ".svg") {
		return usagef("-o writes an SVG picture, so its name must end in .svg, which %q does not", f.path)
	}
	return encode.Options{Notation: f.notation}.Validate()
}

func (a *app) show(ctx context.Context, args []string, f showFlags) error {
	timeout, err := f.timeout.value()
	if err = cmp.Or(err, f.validate()); err != nil {
		return err
	}
	in, inputs, err := a.chooseBoard(ctx, args, f.choice)
	if err != nil {
		return err
	}
	stop := a.progress.Watch(nil)
	result := solver.New(solver.Config{Tables: a.tables(f.cache, 0), Memory: solver.DefaultMemory(1)}).Solve(ctx, in, timeout)
	stop()
	story, err := draw.Tell(in, result, games.Of(in.Kind).Picture, in.Kind.Notation(f.notation))
	if err = cmp.Or(ctx.Err(), err); err != nil {
		return err
	}
	if err := f.write(story, inputs); err != nil || result.Status.Answered() {
		return err
	}
	a.log.Warn().Str("error", result.Error).Msg("gave up on the board")
	return errUnanswered
}

func (f *showFlags) write(story *draw.Story, inputs []string) error {
	file, err := outfile.Open(outfile.Config{Path: f.path, Stdout: os.Stdout, Stdin: os.Stdin, Inputs: inputs}, nil)
	if err != nil {
		return err
	}
	if f.path != "" {
		_, err = io.WriteString(file, story.SVG())
	} else {
		_, err = io.WriteString(file, story.Text(f.terminal()))
	}
	if err != nil {
		file.Abandon()
		return err
	}
	return file.Commit()
}

func (f *showFlags) terminal() draw.Terminal {
	const usualWidth = 80
	width, _, _ := term.GetSize(int(os.Stdout.Fd())) // 0 if it is no terminal
	return draw.Terminal{
		Width:  cmp.Or(width, usualWidth),
		Colour: f.colour == "always" || f.colour == "auto" && report.WantsColour(os.Stdout),
	}
}
