package draw_test

import (
	"bytes"
	"encoding/xml"
	"image/png"
	"regexp"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/fewest/fewest/cmd/internal/draw"
	"github.com/fewest/fewest/cmd/internal/games"
	"github.com/fewest/fewest/solver"
)

// A story comes with the words that it should have.
type story struct {
	*draw.Story
	title    string
	captions []string
}

func stories(t *testing.T) (all []story) {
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
		board           solver.Board
		result          solver.Result
		title, captions string
	}{
		{puzzle, solver.Result{Status: solver.Solved, Moves: "UURRRDD"}, "Solved in 7 moves: 9 5 1 2 3 4 8", "start,1. tile 9,2. tile 5,3. tile 1,4. tile 2,5. tile 3,6. tile 4,7. tile 8"},
		{marble, solver.Result{Status: solver.Solved, Moves: "LURD"}, "Solved in 4 moves: LURD", "start,1. left,2. up,3. right,4. down"},
		{puzzle, solver.Result{Status: solver.GaveUp, Error: "<memory> & time"}, "Gave up (<memory> & time): no solution has fewer than 0 moves", "start"},
	} {
		kind := test.board.Kind
		told, err := draw.Tell(solver.Instance{Board: test.board}, test.result, games.Of(kind).Picture, kind.Notation("numbers"))
		if err != nil {
			t.Fatal(err)
		}
		all = append(all, story{told, test.title, strings.Split(test.captions, ",")})
	}
	return all
}

func TestTextFitsTheTerminal(t *testing.T) {
	styles := regexp.MustCompile("\x1b\\[[0-9;]*m")
	for _, story := range stories(t) {
		for _, terminal := range []draw.Terminal{{Width: 18}, {Width: 37, Colour: true}, {Width: 38}, {Width: 80, Colour: true}} {
			_, frames, _ := strings.Cut(styles.ReplaceAllString(story.Text(terminal), ""), "\n\n")
			if got := strings.Count(frames, "┌"); got != len(story.captions) {
				t.Errorf("%+v shows %d of %d frames", terminal, got, len(story.captions))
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
		if picture.Title != story.title || len(picture.Frames) != len(story.captions) {
			t.Fatalf("%q has the title %q and %d frames", story.title, picture.Title, len(picture.Frames))
		}
		for i, frame := range picture.Frames {
			if frame.Texts[0] != story.captions[i] {
				t.Errorf("frame %d of %q is captioned %q", i, story.title, frame.Texts[0])
			}
		}
	}
}

func TestAHoleIsNoDisc(t *testing.T) {
	board, err := solver.NewMarble("R.O")
	if err != nil {
		t.Fatal(err)
	}
	var file bytes.Buffer
	if err := draw.Start(solver.Instance{Board: board}, games.Of(board.Kind).Picture).PNG(&file); err != nil {
		t.Fatal(err)
	}
	picture, err := png.Decode(&file)
	if err != nil {
		t.Fatal(err)
	}
	const side = 80 // of a cell
	middle := picture.Bounds().Max.Div(2)
	marble, floor, hole := picture.At(middle.X-side, middle.Y), picture.At(middle.X, middle.Y), picture.At(middle.X+side, middle.Y)
	if rim := picture.At(middle.X+side, middle.Y+32); marble == floor || hole != floor || rim == floor {
		t.Errorf("the floor is %v, a marble %v, and a hole %v with a rim of %v", floor, marble, hole, rim)
	}
}
