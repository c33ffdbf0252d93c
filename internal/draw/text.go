package draw

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/fewest/fewest/solver"
)

// A Terminal is where text is drawn.
type Terminal struct {
	Width  int // in characters
	Colour bool
}

// Styles set both colours from the 256 that do not depend on a terminal's theme.
var (
	tileStyles = [...]string{astray: "38;5;235;48;5;252", home: "38;5;235;48;5;151", justMoved: "1;38;5;235;48;5;214"}
	cellStyles = map[byte]struct{ glyph, style string }{
		solver.Wall:  {"  ", "48;5;241"},
		solver.Floor: {"· ", "38;5;249;48;5;254"},
		solver.Hole:  {"()", "1;38;5;254;48;5;16"},
		solver.Red:   {"R ", "1;38;5;231;48;5;160"},
		solver.Blue:  {"B ", "1;38;5;231;48;5;26"},
	}
	trailStyles = map[byte]string{solver.Red: "38;5;160;48;5;224", solver.Blue: "38;5;26;48;5;189"}
)

// Text draws the frames side by side, as many to a row as the terminal has room for.
func (s *Story) Text(t Terminal) string {
	const gap = 2
	var text strings.Builder
	fmt.Fprintln(&text, t.paint("1", s.title))
	if s.subtitle != "" {
		fmt.Fprintln(&text, s.subtitle)
	}
	boxWidth := s.innerWidth(t) + len("||")
	width := boxWidth
	for _, f := range s.frames {
		width = max(width, len(f.caption))
	}
	for frames := range slices.Chunk(s.frames, max(1, (t.Width+gap)/(width+gap))) {
		lines := make([]string, 1+frames[0].Rows+2)
		for _, f := range frames {
			lines[0] += fmt.Sprintf("%-*s", width+gap, f.caption)
			for i, line := range s.box(t, &f) {
				lines[1+i] += line + strings.Repeat(" ", width+gap-boxWidth)
			}
		}
		text.WriteByte('\n')
		for _, line := range lines {
			fmt.Fprintln(&text, strings.TrimRight(line, " "))
		}
	}
	return text.String()
}

func (s *Story) innerWidth(t Terminal) int {
	switch f := &s.frames[0]; {
	case f.Kind == solver.Puzzle:
		return f.Cols * (f.digits() + 2)
	case t.Colour:
		return 2 * f.Cols
	default:
		return 2*f.Cols + 1
	}
}

// digits returns the width of a puzzle's highest tile.
func (f *frame) digits() int { return len(strconv.Itoa(len(f.Cells) - 1)) }

// box returns the lines of a frame's board, with a border.
func (s *Story) box(t Terminal, f *frame) []string {
	var cells []string
	if f.Kind == solver.Puzzle {
		cells = s.tileTexts(t, f)
	} else {
		cells = marbleTexts(t, f)
	}
	edge := strings.Repeat("─", s.innerWidth(t))
	lines := []string{"┌" + edge + "┐"}
	for row := range slices.Chunk(cells, f.Cols) {
		lines = append(lines, "│"+strings.Join(row, "")+"│")
	}
	return append(lines, "└"+edge+"┘")
}

// tileTexts marks the tile that has just moved by colour, or else by brackets.
func (s *Story) tileTexts(t Terminal, f *frame) (texts []string) {
	for cell, tile := range f.Cells {
		switch standing := s.standing(f, cell); {
		case tile == 0:
			texts = append(texts, strings.Repeat(" ", f.digits()+2))
		case standing == justMoved && !t.Colour:
			texts = append(texts, fmt.Sprintf("[%*d]", f.digits(), tile))
		default:
			texts = append(texts, t.paint(tileStyles[standing], fmt.Sprintf(" %*d ", f.digits(), tile)))
		}
	}
	return texts
}

// marbleTexts spells the cells as a file does or, in colour, adds the marbles' trails.
func marbleTexts(t Terminal, f *frame) []string {
	texts := make([]string, len(f.Cells))
	for at, cell := range f.Cells {
		switch {
		case t.Colour:
			texts[at] = t.paint(cellStyles[cell].style, cellStyles[cell].glyph)
		case at%f.Cols == 0:
			texts[at] = fmt.Sprintf(" %c ", cell)
		default:
			texts[at] = fmt.Sprintf("%c ", cell)
		}
	}
	if !t.Colour {
		return texts
	}
	step := offsets[f.move]
	for _, r := range f.rolls() {
		for at := r.from; at != r.to; at += step.row*f.Cols + step.col {
			if f.Cells[at] == solver.Floor {
				texts[at] = t.paint(trailStyles[r.marble], cellStyles[solver.Floor].glyph)
			}
		}
	}
	return texts
}

func (t Terminal) paint(style, text string) string {
	if !t.Colour {
		return text
	}
	return "\x1b[" + style + "m" + text + "\x1b[0m"
}
