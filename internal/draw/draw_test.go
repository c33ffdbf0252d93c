package draw

import (
	"bytes"
	"encoding/xml"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/fewest/fewest/solver"
)

func stories(t *testing.T) (all []*Story) {
	t.Helper()
	puzzle, err := solver.NewPuzzle([]byte{5, 1, 2, 3}, []byte{9, 6, 7, 4}, []byte{0, 10, 11, 8})
	if err != nil {
		t.Fatal(err)
	}
	marble, err := solver.NewMarble("R..#B", ".#...", "..O.#", "#...R")
	if err != nil {
		t.Fatal(err)
	}
	for _, test := range []struct {
		board  solver.Board
		result solver.Result
	}{
		{puzzle, solver.Result{Status: solver.Solved, Moves: "UURRRDD"}},
		{marble, solver.Result{Status: solver.Solved, Moves: "LURD"}},
		{puzzle, solver.Result{Status: solver.GaveUp, Error: "<memory> & time"}},
	} {
		story, err := Tell(solver.Instance{Board: test.board}, test.result, "numbers")
		if err != nil {
			t.Fatal(err)
		}
		all = append(all, story)
	}
	return all
}

func TestTextFitsTheTerminal(t *testing.T) {
	styles := regexp.MustCompile("\x1b\\[[0-9;]*m")
	for _, story := range stories(t) {
		for _, terminal := range []Terminal{{18, false}, {37, true}, {38, false}, {80, true}} {
			_, frames, _ := strings.Cut(styles.ReplaceAllString(story.Text(terminal), ""), "\n\n")
			if got := strings.Count(frames, "┌"); got != len(story.frames) {
				t.Errorf("%+v shows %d of %d frames", terminal, got, len(story.frames))
			}
			var top int
			for line := range strings.SplitSeq(frames, "\n") {
				width := utf8.RuneCountInString(line)
				if strings.HasPrefix(line, "┌") {
					top = width
				}
				if width > terminal.Width || strings.HasPrefix(line, "│") && width != top {
					t.Fatalf("%+v gets a line of %d characters:\n%s", terminal, width, frames)
				}
			}
		}
	}
}

func TestPictureIsXMLWithEveryFrame(t *testing.T) {
	for _, story := range stories(t) {
		var picture struct {
			Title  string `xml:"title"`
			Frames []struct {
				Texts []string `xml:"text"`
			} `xml:"g"`
		}
		if err := xml.Unmarshal([]byte(story.SVG()), &picture); err != nil {
			t.Fatal(err)
		}
		if picture.Title != story.title || len(picture.Frames) != len(story.frames) {
			t.Fatalf("%q has the title %q and %d frames", story.title, picture.Title, len(picture.Frames))
		}
		for i, frame := range picture.Frames {
			if frame.Texts[0] != story.frames[i].caption {
				t.Errorf("frame %d of %q is captioned %q", i, story.title, frame.Texts[0])
			}
		}
	}
}

func TestTrailsEndWhereTheRulesSay(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 2000 {
		in := solver.Instance{Board: solver.Board{Kind: solver.Marble, Rows: 4, Cols: 5, Cells: []byte("RRRRBBO###..........")}}
		random.Shuffle(len(in.Cells), func(i, j int) { in.Cells[i], in.Cells[j] = in.Cells[j], in.Cells[i] })
		f := frame{Board: in.Board, move: "DLRU"[random.IntN(4)], before: bytes.Clone(in.Cells)}
		if in.Move(f.move) != nil {
			continue
		}
		got := bytes.Clone(f.before)
		for _, r := range f.rolls() {
			got[r.from] = solver.Floor
		}
		for _, r := range f.rolls() {
			if got[r.to] != solver.Hole {
				got[r.to] = r.marble
			}
		}
		if !bytes.Equal(got, in.Cells) {
			t.Fatalf("tilting %s %c leaves trails to %s, want %s", f.before, f.move, got, in.Cells)
		}
	}
}
