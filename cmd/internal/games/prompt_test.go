package games_test

import (
	"bytes"
	"fmt"
	"image/color"
	"image/png"
	"math/rand/v2"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/fewest/fewest/cmd/internal/draw"
	"github.com/fewest/fewest/cmd/internal/games"
	"github.com/fewest/fewest/grading"
	"github.com/fewest/fewest/internal/sample"
	"github.com/fewest/fewest/parse"
	"github.com/fewest/fewest/solver"
)

// thoughts are what may come before the last line of a reply.
var thoughts = []string{
	"Let me try U, U, L.", "1. Up\n2. Left\n3.", "```\nR R D", "It is unsolvable.", "Answer: L L", "I give up.", "Option A: RD\nOption B: DR",
	"<think>Answer: U</think>", "- left\n- right", "1 2 3\n4 0 5", "Legal moves:", `{"moves": ["U"]}`, "| Step | Move |\n| 1 | Up |", "Then", "",
}

// spell writes a result as the prompt asks for it.
func spell(in solver.Instance, result solver.Result, notation solver.Notation) string {
	if result.Length() <= 0 {
		return map[int]string{-1: "unsolvable", 0: "none"}[result.Length()]
	}
	in = in.Copy()
	var words []string
	for _, move := range []byte(result.Moves) {
		piece, _ := in.Piece(move)
		cased := in.Cased(string(move))
		_ = in.Move(move) // grading checks that it is legal
		switch {
		case notation.Numbered:
			words = append(words, strconv.Itoa(piece))
		case notation.Cased:
			words = append(words, cased)
		case notation.Reversed:
			words = append(words, string(solver.Opposite(move)))
		default:
			words = append(words, string(move))
		}
	}
	if notation.Numbered {
		return "[" + strings.Join(words, ", ") + "]"
	}
	return strings.Join(words, " ")
}

func TestAReplyInTheFormOfThePromptIsRead(t *testing.T) {
	random, shown := rand.New(rand.NewPCG(1, 1)), regexp.MustCompile(`(?s)Board:\n(.*?)\n\n`)
	instances := sample.New(1).Mixed(1000)
	for levels, i := sample.New(2), 0; i < 200; i++ {
		instances = append(instances, levels.Boxoban(), levels.Sokoban(3, 5, 1, 20))
	}
	for _, text := range []string{"123456780", "123456708", "1230", "1203", "R.O/..."} {
		board, err := parse.Board(text)
		if err != nil {
			t.Fatal(err)
		}
		for range 100 {
			instances = append(instances, solver.Instance{Board: board})
		}
	}
	for _, in := range instances {
		notations := in.Kind.Notations()
		notation := notations[random.IntN(len(notations))]
		prompt := games.Prompt(in, notation.Name)
		if board, err := parse.Board(shown.FindStringSubmatch(prompt)[1]); err != nil || !bytes.Equal(board.Cells, in.Cells) {
			t.Fatalf("the prompt for %v shows %v (%v):\n%s", in.Cells, board.Cells, err, prompt)
		}
		var reply strings.Builder
		for range random.IntN(5) {
			fmt.Fprintln(&reply, append(thoughts, prompt)[random.IntN(len(thoughts)+1)])
		}
		fmt.Fprint(&reply, "Answer: ", spell(in, solver.Solve(t.Context(), in), notation))
		if m, err := grading.Grade(t.Context(), in, reply.String(), grading.Options{Notation: notation.Name}); m.Verdict != grading.Optimal {
			t.Fatalf("on %v, this is %v (%v):\n%s", in.Cells, m.Verdict, err, &reply)
		}
	}
}

func TestAPNGHasEachCellInItsPlace(t *testing.T) {
	board, err := solver.NewMarble("R.#", ".OB")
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
	const scale, edge, side = 4, 8, 20
	for cell, want := range []string{"e12d39", "eef1f5", "3e4c59", "eef1f5", "eef1f5", "2680eb"} {
		c := color.RGBAModel.Convert(picture.At(scale*(edge+cell%3*side+side/2), scale*(edge+cell/3*side+side/2))).(color.RGBA)
		if got := fmt.Sprintf("%02x%02x%02x", c.R, c.G, c.B); got != want {
			t.Errorf("cell %d is #%s, want #%s", cell, got, want)
		}
	}
}
