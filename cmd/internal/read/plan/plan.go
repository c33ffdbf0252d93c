// Package plan holds the one value that says how a file is read. Flags fill in
// some of it, package detect the rest, and the readers follow it.
package plan

import (
	"cmp"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/fewest/fewest/internal/lazy"
)

// The fields that count by name, in any record.
const (
	Board = "board"
	ID    = "id"
	Goal  = "goal"
	Limit = "max_moves"
)

// SecondGrid is the GoalField that makes every second board of a text a goal.
const SecondGrid = "2"

// The formats that every game shares. Binary formats, and those of one game, have names of their own.
const (
	JSONLines    = "jsonl"         // a value on each line
	JSONValues   = "json-values"   // values of any number of lines
	JSONDocument = "json-document" // an array of records, or an object that holds some
	Table        = "csv"           // with any Delimiter
	Grids        = "grids"         // boards of any number of lines, with or without their sizes
	Lines        = "lines"         // a board on each line
	Numbered     = "numbered"      // an id and a board on each line
	Sized        = "sized"         // a side, the tiles and perhaps their goal on each line
	Matches      = "matches"       // whatever BoardPattern finds

	// These only narrow the choice.
	JSON = "json"
	Text = "text"
	TSV  = "tsv"
)

// The values of Plan.Header.
const (
	Yes = "yes"
	No  = "no"
)

// A Plan has each value as its flag spells it. An empty one is left to detection.
type Plan struct {
	Format string
	// Delimiter is one character, "tab", or "space" for any run of spaces and tabs.
	Delimiter string
	Header    string
	// Skip is the number of lines above the header, or else above the first record.
	Skip string
	// Blank is how the blank is written, besides the usual ways.
	Blank string
	// Shape is the size, as RxC, of boards that have no rows of their own.
	Shape string
	// Encoding is the WHATWG label of text without a byte order mark.
	Encoding string
	// Game is that of every board, and Symbols replaces its usual characters.
	Game, Symbols string
	// BoardPattern is a regular expression that finds the boards in a text, or the board in its field.
	BoardPattern string
	// Sheet names the sheet of a workbook.
	Sheet string
	// BoardField, GoalField and IDField are names, column numbers or dotted paths.
	// The first two may be a range of columns, such as 2..10 or 2..-1.
	BoardField, GoalField, IDField string
	// Goal is a layout or a board, for rows without a goal of their own. GoalFile holds one.
	Goal, GoalFile string
}

// Flags returns the arguments that give the plan.
func (p Plan) Flags() []string {
	flags := []string{}
	for _, flag := range [...][2]string{
		{"--format", p.Format},
		{"--encoding", p.Encoding},
		{"--sheet", p.Sheet},
		{"--delimiter", p.Delimiter},
		{"--header", p.Header},
		{"--skip", p.Skip},
		{"--game", p.Game},
		{"--symbols", p.Symbols},
		{"--blank", p.Blank},
		{"--shape", p.Shape},
		{"--board-field", p.BoardField},
		{"--board-pattern", p.BoardPattern},
		{"--goal-field", p.GoalField},
		{"--id-field", p.IDField},
		{"--goal", p.Goal},
		{"--goal-file", p.GoalFile},
	} {
		if flag[1] != "" {
			flags = append(flags, flag[:]...)
		}
	}
	return flags
}

// plainWord matches what a shell takes as it stands.
var plainWord = lazy.Regexp(`^[\pL\w.,/:=+-]+$`)

// String returns the plan's flags as they are typed in a shell.
func (p Plan) String() string {
	flags := p.Flags()
	for i, flag := range flags {
		if !plainWord().MatchString(flag) {
			flags[i] = "'" + strings.ReplaceAll(flag, "'", `'\''`) + "'"
		}
	}
	return strings.Join(flags, " ")
}

var goalName = lazy.Regexp(`(?i)goal|target|(^|\.)(solved|final|end)[ _]?(state|board|grid)$`)

// HintsAtGoal reports whether a field's name suggests that it holds a goal.
func HintsAtGoal(name string) bool { return goalName().MatchString(name) }

// IsOutput reports whether this program writes a field of this name beside a board.
func IsOutput(name string) bool {
	return name == "moves" || name == "states" || strings.Contains(name, "fewest_")
}

// BoardName returns the name that marks the board's field for certain.
func (p Plan) BoardName() string { return cmp.Or(p.BoardField, Board) }

// Normal checks the plan, and spells a table's dialect in its own fields.
func (p Plan) Normal() (Plan, error) {
	p.Delimiter = cmp.Or(delimiterNames[p.Delimiter], p.Delimiter)
	if p.Format == TSV && cmp.Or(p.Delimiter, "tab") == "tab" {
		p.Format, p.Delimiter = Table, "tab"
	}
	isTable := p.Format == Table || p.Delimiter != "" && (p.Format == "" || p.Format == Text)
	switch lines, err := strconv.Atoi(p.Skip); {
	case p.Skip != "" && (err != nil || lines < 0):
		return p, fmt.Errorf("--skip %q is not a number of lines", p.Skip)
	case p.Header != "" && p.Header != Yes && p.Header != No:
		return p, fmt.Errorf("--header is yes or no, not %q", p.Header)
	case p.Delimiter != "tab" && p.Delimiter != "space" && (len(p.Delimiter) > 1 || strings.ContainsAny(p.Delimiter, "\"\r\n")):
		return p, fmt.Errorf("--delimiter %q is not tab, space or one ASCII character other than a quote", p.Delimiter)
	case !isTable && p.Format != "" && p.Format != Text && (p.Delimiter != "" || p.Header == Yes):
		return p, fmt.Errorf("--format %s does not go with this --delimiter or --header", p.Format)
	case p.Goal != "" && p.GoalFile != "":
		return p, errors.New("give --goal or --goal-file, not both")
	}
	if isTable || p.Header == Yes {
		p.Format = Table
	}
	return p, nil
}

var delimiterNames = map[string]string{"\t": "tab", `\t`: "tab", " ": "space"}

// DelimiterName spells a delimiter for Plan.Delimiter.
func DelimiterName(delimiter byte) string {
	return cmp.Or(delimiterNames[string(delimiter)], string(delimiter))
}

// DelimiterByte returns the delimiter of a normal plan that has one.
func (p Plan) DelimiterByte() byte {
	switch p.Delimiter {
	case "tab":
		return '\t'
	case "space":
		return ' '
	}
	return p.Delimiter[0]
}

// SkippedLines returns Skip as a number.
func (p Plan) SkippedLines() int64 {
	lines, _ := strconv.ParseInt(p.Skip, 10, 64) // Normal has checked it, and "" is 0
	return lines
}
