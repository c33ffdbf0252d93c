package main

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/fewest/fewest/cmd/internal/draw"
	"github.com/fewest/fewest/cmd/internal/games"
	"github.com/fewest/fewest/cmd/internal/options"
	"github.com/fewest/fewest/cmd/internal/outfile"
	"github.com/fewest/fewest/cmd/internal/report"
	"github.com/fewest/fewest/cmd/internal/write"
	"github.com/fewest/fewest/producer"
	"github.com/fewest/fewest/solver"
)

type showFlags struct {
	choice
	path, image, notation, colour string
	startOnly, all, bestEffort    bool
	cache                         cacheFlags
	timeout                       timeoutFlag
}

func (a *app) showCommand() *cobra.Command {
	var f showFlags
	cmd := &cobra.Command{
		Use:   "show [BOARD | FILE]",
		Short: "Draw a board and each step of its solution",
		Long: "Show solves a board and draws every step, in the terminal or as an SVG or PNG picture.\n" +
			"From a file or standard input it takes the first board, that of --index or --id, or --all.",
		Example: `  fewest show 103425786
  fewest show '#####/#..B#/#.#.#/#RO.#/#####'
  fewest show boards.jsonl --id detour -o detour.svg
  fewest show boards.jsonl --all --start-only --image png -o pictures`,
		RunE: func(cmd *cobra.Command, args []string) error { return a.show(cmd.Context(), args, f) },
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringVarP(&f.path, "output", "o", "", "SVG or PNG `file` to write, or the folder for --all (default: draw in the terminal)")
	flags.StringVar(&f.image, "image", "", "`format` of the picture: svg or png (default: by the ending of -o, and svg for --all)")
	flags.BoolVar(&f.startOnly, "start-only", false, "draw only the board, and search nothing")
	flags.BoolVar(&f.bestEffort, "best-effort", false, "if there is no proof in the time, draw the shortest solution that was found")
	flags.BoolVar(&f.all, "all", false, "draw every record, each to a file in -o that is named by its index")
	flags.UintVar(&f.index, "index", 0, "the record to draw, counted from 0")
	flags.StringVar(&f.id, "id", "", "the `id` of the record to draw")
	flags.StringVar(&f.notation, "notation", "blank", "name a puzzle move by the way the `blank` goes, the way the tile goes, or the tile's number: blank, tile or numbers; lurd marks Sokoban's pushes")
	flags.StringVar(&f.colour, "color", "auto", "`when` to use colour: auto, always or never")
	cmd.MarkFlagsMutuallyExclusive("index", "id", "all")
	complete(cmd, "image", "svg", "png")
	complete(cmd, "notation", write.Notations()...)
	complete(cmd, "color", "auto", "always", "never")
	f.input = &addOptions(cmd, options.Look).Input
	f.timeout.register(cmd, "the board")
	f.cache.register(cmd)
	return cmd
}

// format returns that of the picture, or "" for text.
func (f *showFlags) format() (string, error) {
	isImage := func(name string) bool { return name == "svg" || name == "png" }
	ending := strings.TrimPrefix(strings.ToLower(filepath.Ext(f.path)), ".")
	if !isImage(ending) {
		ending = ""
	}
	switch {
	case f.image != "" && !isImage(f.image):
		return "", usagef("--image is svg or png, not %q", f.image)
	case f.all:
		return cmp.Or(f.image, ending, "svg"), nil
	case f.path != "" && f.image+ending == "":
		return "", usagef("-o writes a picture, so its name must end in .svg or .png, which %q does not; or give --image", f.path)
	case f.image != "" && ending != "" && f.image != ending:
		return "", usagef("--image %s does not go with the ending of %q", f.image, f.path)
	}
	return cmp.Or(f.image, ending), nil
}

func (f *showFlags) validate() error {
	switch toStdout := f.path == "" || f.path == "-"; {
	case f.colour != "auto" && f.colour != "always" && f.colour != "never":
		return usagef("--color is auto, always or never, not %q", f.colour)
	case f.all && toStdout:
		return usagef("--all writes a file for each record, so it needs a folder: -o DIR")
	case f.image == "png" && toStdout && report.IsTerminal(os.Stdout):
		return usagef("a terminal cannot show PNG; name a file with -o")
	}
	return write.Options{Notation: f.notation}.Validate()
}

// A drawing is one run of show.
type drawing struct {
	*app
	showFlags
	solver *solver.Solver
	limit  time.Duration
	inputs []string
	// unanswered is set once a board has been drawn without a proof, or not at all.
	unanswered bool
}

func (a *app) show(ctx context.Context, args []string, f showFlags) error {
	limit, err := f.timeout.value()
	if err != nil {
		return err
	}
	if f.image, err = f.format(); err != nil {
		return err
	}
	if err := f.validate(); err != nil {
		return err
	}
	d := &drawing{app: a, showFlags: f, limit: limit}
	d.solver = solver.New(solver.Config{Tables: a.tables(f.cache, 0), Solvers: 1})
	if f.all {
		err = d.drawAll(ctx, args)
	} else {
		err = d.drawChosen(ctx, args)
	}
	if err == nil && d.unanswered {
		return errUnanswered
	}
	return err
}

func (d *drawing) drawChosen(ctx context.Context, args []string) (err error) {
	var in solver.Instance
	if in, d.inputs, err = d.chooseBoard(ctx, args, d.choice); err != nil {
		return err
	}
	return d.draw(ctx, in, d.path)
}

// drawAll names each file by its record's index, since an id could name any path.
func (d *drawing) drawAll(ctx context.Context, args []string) error {
	reader, err := d.openInput(ctx, args, *d.input)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(d.path, 0o777); err != nil {
		return usagef("-o: %w", err)
	}
	d.inputs = reader.Files()
	index := -1
	return scanRecords(ctx, reader, func(record *producer.Row) error {
		index++
		if record.Invalid != "" {
			d.log.Warn().Int("index", index).Str("error", record.Invalid).Msg("no picture of an invalid record")
			d.unanswered = true
			return nil
		}
		return d.draw(ctx, record.Instance, filepath.Join(d.path, fmt.Sprintf("%06d.%s", index, d.image)))
	})
}

// draw opens the file last, so that a failure leaves none behind.
func (d *drawing) draw(ctx context.Context, in solver.Instance, path string) error {
	story, err := d.tell(ctx, in)
	if err := cmp.Or(ctx.Err(), err); err != nil {
		return err
	}
	picture, err := interruptibly(ctx, func() ([]byte, error) { return d.render(story) })
	if err != nil {
		return err
	}
	file, err := outfile.Open(outfile.Config{Path: path, Stdout: os.Stdout, Stdin: os.Stdin, Inputs: d.inputs}, nil)
	if err != nil {
		return err
	}
	if _, err := file.Write(picture); err != nil {
		file.Abandon()
		return err
	}
	return file.Commit()
}

func (d *drawing) render(story *draw.Story) ([]byte, error) {
	switch d.image {
	case "png":
		var picture bytes.Buffer
		err := story.PNG(&picture)
		return picture.Bytes(), err
	case "svg":
		return []byte(story.SVG()), nil
	}
	return []byte(story.Text(d.terminal())), nil
}

func (d *drawing) tell(ctx context.Context, in solver.Instance) (*draw.Story, error) {
	picture := games.Of(in.Kind).Picture
	if d.startOnly {
		return draw.Start(in, picture), nil
	}
	in.BestEffort = d.bestEffort
	stop := d.progress.Watch(nil)
	result := d.solver.Solve(ctx, in, d.limit)
	stop()
	if !result.Status.Answered() && ctx.Err() == nil {
		d.log.Warn().Str("error", result.Error).Msg("gave up on the board")
		d.unanswered = true
	}
	return draw.Tell(in, result, picture, in.Kind.Notation(d.notation))
}

func (f *showFlags) terminal() draw.Terminal {
	const usualWidth = 80
	width, _, _ := term.GetSize(int(os.Stdout.Fd())) // 0 if it is no terminal
	return draw.Terminal{
		Width:  cmp.Or(width, usualWidth),
		Colour: f.colour == "always" || f.colour == "auto" && report.WantsColour(os.Stdout),
	}
}
