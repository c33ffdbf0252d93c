package draw

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"
)

// A Terminal is where text is drawn.
type Terminal struct {
	Width  int // in characters
	Colour bool
}

// Text draws the frames side by side, as many to a row as the terminal has room for.
func (s *Story) Text(t Terminal) string {
	const gap = 2
	if f := &s.frames[0]; f.Plain {
		return strings.Join(s.box(t, f, s.innerWidth(t)), "\n") + "\n"
	}
	var text strings.Builder
	fmt.Fprintln(&text, t.paint("1", s.title))
	if s.subtitle != "" {
		fmt.Fprintln(&text, s.subtitle)
	}
	inner := s.innerWidth(t)
	boxWidth := inner + len("||")
	width := boxWidth
	for _, f := range s.frames {
		width = max(width, len(f.caption))
	}
	for frames := range slices.Chunk(s.frames, max(1, (t.Width+gap)/(width+gap))) {
		lines := make([]string, 1+frames[0].Rows+2)
		for _, f := range frames {
			lines[0] += fmt.Sprintf("%-*s", width+gap, f.caption)
			for i, line := range s.box(t, &f, inner) {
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

func (s *Story) innerWidth(t Terminal) (width int) {
	first := &s.frames[0]
	for _, glyph := range s.picture.Glyphs(first, t.Colour)[:first.Cols] {
		width += utf8.RuneCountInString(glyph.Text)
	}
	return width
}

// box returns the lines of a frame's board, with a border.
func (s *Story) box(t Terminal, f *Frame, innerWidth int) []string {
	edge := strings.Repeat("─", innerWidth)
	lines := []string{"┌" + edge + "┐"}
	for row := range slices.Chunk(s.picture.Glyphs(f, t.Colour), f.Cols) {
		var line strings.Builder
		for _, glyph := range row {
			line.WriteString(t.paint(glyph.Style, glyph.Text))
		}
		lines = append(lines, "│"+line.String()+"│")
	}
	return append(lines, "└"+edge+"┘")
}

func (t Terminal) paint(style, text string) string {
	if !t.Colour || style == "" {
		return text
	}
	return "\x1b[" + style + "m" + text + "\x1b[0m"
}
