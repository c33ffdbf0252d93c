package options

import (
	"strings"

	"github.com/spf13/pflag"

	"github.com/fewest/fewest/cmd/internal/grade"
	"github.com/fewest/fewest/cmd/internal/read"
	"github.com/fewest/fewest/cmd/internal/write"
	"github.com/fewest/fewest/producer"
	"github.com/fewest/fewest/solver"
)

// Sets of commands that the table uses often.
const (
	reading   = Solve | Grade | Submit | Look
	searching = Solve | Grade | Gen | Submit
	writing   = searching | Results
)

// defineAll is the table of options. Each section says under which heading of the
// help its options stand, which commands take them, and what else is true of them.
// Flags, query strings, fewest.solve, resume files and manifests all follow from it.
func (d *Description) defineAll() {
	in, out, search, g := &d.Input, &d.Output, &d.Search, &d.Grade

	d.define(Common, Grade|remote|recorded, func(f *pflag.FlagSet) {
		f.StringVar(&g.MovesField, "moves-field", "", "`field` that holds each proposed solution")
		f.StringVar(&g.LengthField, "length-field", "", "`field` that holds each proposed shortest length")
		f.StringVar(&g.Reader, "reader", grade.Flexible, "`strict|flexible`: take only an answer that ends the reply in a set form, or find one in any style")
		f.StringVar(&g.Pattern, "answer-pattern", "", "`regex` whose last match has the answer in its first group")
		f.BoolVar(&g.Score, "score", false, "add the answer that was read, its length, whether it solves the board, and its score")
		f.BoolVar(&g.Lazy, "lazy", false, "--score, but search only the boards whose verdict depends on it")
		f.BoolVar(&g.NoSearch, "no-search", false, "--score, but only replay the answers")
		f.StringVar(&g.ShortestField, "shortest-field", "", "`field` to trust as the shortest length, in place of a search")
		f.BoolVar(&g.EndState, "end-state", false, "add the board that the answer's legal moves lead to, and whether it is a dead end")
		f.IntVar(&g.Judge, "judge", 0, "apply this Baekjoon `problem`'s limit and goal, and read answers as its programs print them")
	})
	d.define(Common, Grade, func(f *pflag.FlagSet) {
		f.StringVar(&g.Answers, "answers", "", "`file` that holds the answers, joined by id or else by order")
		f.StringSliceVar(&g.GroupBy, "group-by", nil, "`fields` by whose values the summary is split")
	})

	d.define(Common, Solve|Grade|Submit|remote|recorded|notWithJudge, func(f *pflag.FlagSet) {
		f.BoolVar(&in.Keep, "keep", false, "return each input record whole, with the result's fields added")
	})
	d.define(Common, reading|remote|recorded, func(f *pflag.FlagSet) {
		f.StringVar(&in.Goal, "goal", "", "puzzles' `goal`: last, first, snail or a board (default last); a row's own wins")
		f.Var(limitValue{&in.Limit}, "max-moves", "the most moves allowed (default: no limit); a row's own wins")
	})
	d.define(Reading, reading|remote|recorded, func(f *pflag.FlagSet) {
		f.StringVar(&in.Format, "format", "", "input `format`: "+strings.Join(read.Formats(), ", ")+" (default: by content)")
		f.StringVar(&in.Game, "game", "", "the `game` of every board: puzzle, marble or sokoban (default: by content)")
		f.StringVar(&in.Symbols, "symbols", "", "Sokoban's seven `characters` for wall, floor, goal, box, box on a goal, player, player on a goal")
		f.StringVar(&in.Sheet, "sheet", "", "`name` of the workbook's sheet to read (default: the only one with boards)")
		f.StringVar(&in.Delimiter, "delimiter", "", "the `character` between a table's cells, or tab or space (default: by content)")
		f.StringVar(&in.Header, "header", "", "`yes|no`: whether a table's first row names its columns (default: by content)")
		f.StringVar(&in.Skip, "skip", "", "`lines` to pass over at the start of each file (default: its titles)")
		f.StringVar(&in.Blank, "blank", "", "`text` that stands for the blank, besides the usual ones; a space for a gap")
		f.StringVar(&in.Shape, "shape", "", "shape of flat boards, as `RxC` (default: square)")
		f.StringVar(&in.BoardField, "board-field", "", "`field` that holds the board, such as meta.question, or the columns t1..t9")
		f.StringVar(&in.BoardPattern, "board-pattern", "", "`regexp` whose every match, or its first group, is a board; in --board-field, the first match")
		f.StringVar(&in.GoalField, "goal-field", "", "`field` that holds each row's goal; in plain text, 2 for every second board")
		f.StringVar(&in.IDField, "id-field", "", "`field` that holds each row's id")
	})
	// An earlier release guessed the encoding, so a run that it began may need this one to go on.
	d.define(Reading, reading|remote, func(f *pflag.FlagSet) {
		f.StringVar(&in.Encoding, "encoding", "", "`name` of the text's encoding, such as windows-1252 or euc-kr (default: UTF-8)")
	})
	d.define(Reading, reading, func(f *pflag.FlagSet) {
		f.BoolVar(&in.Independent, "independent", false, "the rows are separate requests: hold none against another, and stop for none")
		f.StringVar(&in.GoalFile, "goal-file", "", "`file` whose one board is the goal, as with --goal")
	})

	d.define(Result, writing|remote|recorded, func(f *pflag.FlagSet) {
		f.StringVar(&out.Notation, "notation", "blank", "`spelling` of moves: for puzzles blank (the way the blank goes), "+
			"tile (the way the tile goes) or numbers; for Sokoban player or lurd (walks in lower case)")
	})
	d.define(Result, writing|remote|recorded|notWithJudge, func(f *pflag.FlagSet) {
		f.BoolVar(&out.States, "states", false, "add the board at the start and after each move")
	})
	d.define(Result, writing|OneRow|remote|recorded, func(f *pflag.FlagSet) {
		f.BoolVar(&search.LengthOnly, "length-only", false, "give the proved length without the moves, which is quicker to find")
	})
	d.define(Result, Solve|Grade|Submit|Results|OneRow|remote|recorded|submitted, func(f *pflag.FlagSet) {
		f.BoolVar(&search.AnyShortest, "any-shortest", false, "give any shortest solution, not the alphabetically first; a hard puzzle is proved sooner")
	})
	d.define(Result, writing|OneRow|remote|recorded|submitted|notWithJudge, func(f *pflag.FlagSet) {
		f.BoolVar(&search.Analyze, "analyze", false, "add every first move of a shortest solution, and the number of shortest solutions")
	})
	d.define(Result, Solve|Submit|Results|OneRow|remote|recorded|submitted|notWithJudge, func(f *pflag.FlagSet) {
		f.BoolVar(&search.BestEffort, "best-effort", false, "add the shortest solution found in the time to a row that gave up")
		f.BoolVar(&search.Stats, "stats", false, "add the nodes and the seconds of each row's search")
	})
	d.define(Result, Solve|Grade|Gen|remote|recorded|notWithJudge, func(f *pflag.FlagSet) {
		f.BoolVar(&d.Prompt, "prompt", false, "add the rules, board, goal and answer format in plain English")
	})
	d.define(Result, Solve|Submit|Results|remote|recorded|submitted, func(f *pflag.FlagSet) {
		f.IntVar(&out.Judge, "judge", 0, "print just what this Baekjoon `problem` asks: 1525, 13459, 13460, 15644 or 15653")
	})

	d.define(Result, Solve|Grade|Submit|Results|recorded|notWithJudge, func(f *pflag.FlagSet) {
		f.BoolVar(&out.WithSource, "with-source", false, "add the file and line of its record to every row")
	})

	d.define(Writing, writing|remote|recorded, func(f *pflag.FlagSet) {
		f.StringVar(&out.Format, "output-format", "", "`format` to write: jsonl, json (one array), csv, tsv, parquet or npz (default: by the ending of -o, else jsonl)")
		f.BoolVar(&out.RawCSV, "raw-csv", false, "leave CSV cells alone that a spreadsheet would run as formulas")
	})
	d.define(Writing, Solve|Grade|Submit|Results|remote|recorded|notWithJudge, func(f *pflag.FlagSet) {
		f.BoolVar(&out.Pushes, "pushes", false, "give a table the column pushes (default: if a Sokoban level is among the first records)")
	})

	d.define(Common, searching|remote, func(f *pflag.FlagSet) {
		f.DurationVar(&d.Timeout, "timeout", producer.DefaultTimeout, "how long to search one instance before giving up; 0 for no limit")
	})
	d.define(Sharing, searching|remote, func(f *pflag.FlagSet) {
		f.StringVar(&d.Name, "name", "", "`text` that names the batch in status (default: its first file's name)")
		f.TextVar(&d.Priority, "priority", producer.Normal, "the batch's `share` of a busy fleet: low, normal or high, as 1 : 4 : 16")
	})
	d.define(Sharing, searching, func(f *pflag.FlagSet) {
		f.StringVar(&d.Owner, "owner", "", "`text` that says whose batch it is (default: user@host)")
	})
}

// Choices returns the values that a shell offers for an option.
func Choices(name string) (values []string) {
	switch name {
	case "goal":
		for _, layout := range solver.Layouts() {
			values = append(values, string(layout))
		}
	case "game":
		for _, kind := range solver.Kinds() {
			values = append(values, kind.String())
		}
	case "format":
		return read.Formats()
	case "reader":
		return []string{grade.Strict, grade.Flexible}
	case "header":
		return []string{"yes", "no"}
	case "notation":
		return write.Notations()
	case "judge":
		return []string{"1525", "13459", "13460", "15644", "15653"}
	case "output-format":
		return write.Formats()
	case "priority":
		return []string{"low", "normal", "high"}
	}
	return values
}
