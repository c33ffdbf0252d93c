package marble

import (
	"bytes"
	"errors"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"

	"github.com/fewest/fewest/solver/internal/game"
)

// naive tries every sequence of up to MaxMoves tilts with Rules.Move, one length after another.
func naive(t game.Task) (answer game.Answer, err error) {
	for length := 1; length <= t.MaxMoves; length++ {
		answer.Solutions, _ = ways(t, length)
		if answer.Solutions == 0 {
			continue
		}
		t.Cells = bytes.Clone(t.Cells)
		for left := length; left > 0; left-- {
			_, best := ways(t, left)
			d := game.Direction(0)
			for best>>d&1 == 0 {
				d++
			}
			answer.Moves, answer.Best = append(answer.Moves, game.Letters[d]), append(answer.Best, best)
			err = errors.Join(err, Rules{}.Move(t, d))
		}
		return answer, err
	}
	return answer, game.ErrOverLimit
}

// ways counts the solutions of this length, and returns the moves that begin them.
func ways(t game.Task, length int) (solutions int64, best game.DirectionSet) {
	if length == 0 {
		return int64(bit(Rules{}.Solved(t))), 0
	}
	for d := range game.Direction(4) {
		next := t
		next.Cells = bytes.Clone(t.Cells)
		if err := (Rules{}).Move(next, d); err != nil || bytes.Equal(next.Cells, t.Cells) {
			continue
		}
		if n, _ := ways(next, length-1); n > 0 {
			solutions, best = solutions+n, best|1<<d
		}
	}
	return solutions, best
}

// scatter puts walls and pieces on a board, and a ring of walls of this width around it.
func scatter(random *rand.Rand, rows, cols, ring int, pieces string) game.Task {
	t := game.Task{Rows: rows + 2*ring, Cols: cols + 2*ring, MaxMoves: 5, Options: game.Options{Analyze: true}}
	t.Cells = bytes.Repeat([]byte{Wall}, t.Rows*t.Cols)
	for i, cell := range random.Perm(rows * cols) {
		content := "#...."[random.IntN(5)]
		if i < len(pieces) {
			content = pieces[i]
		}
		t.Cells[(cell/cols+ring)*t.Cols+cell%cols+ring] = content
	}
	return t
}

func agrees(t *testing.T, task game.Task, search func(*game.Task, *game.Budget, *game.Answer) error) (solved bool) {
	t.Helper()
	var got game.Answer
	err := search(&task, &game.Budget{Context: t.Context(), Memory: 1 << 24}, &got)
	if errors.Is(err, game.ErrUnsolvable) {
		err = game.ErrOverLimit
	}
	got.Nodes = 0 // each search has its own
	if want, wantErr := naive(task); !errors.Is(err, wantErr) || !reflect.DeepEqual(got, want) {
		t.Fatalf("%s in %d columns: got %+v (%v), want %+v (%v)", task.Cells, task.Cols, got, err, want, wantErr)
	}
	return err == nil
}

func TestEachSearchAgreesWithTryingEverySequence(t *testing.T) {
	t.Parallel()
	var s Searcher
	random, solved := rand.New(rand.NewPCG(1, 1)), 0
	for range 1000 {
		rows, cols := 1+random.IntN(10), 1+random.IntN(10)
		pieces := []string{"RBO", "RBOOO", "RRO", "RO", "RRBOO"}[random.IntN(5)]
		if rows*cols < len(pieces) {
			continue
		}
		task := scatter(random, rows, cols, min(random.IntN(3), 1), pieces)
		solved += int(bit(agrees(t, task, s.search)))
		agrees(t, task, s.searchCrowd)
		if strings.HasPrefix(pieces, "RB") {
			agrees(t, task, s.pair.solve)
		}
	}
	if solved < 200 {
		t.Errorf("only %d boards had a solution", solved)
	}
}

// More marbles and more runways need more words. Many holes keep the solutions short.
func TestStatesOfEveryWidthHoldTheirMarbles(t *testing.T) {
	t.Parallel()
	random := rand.New(rand.NewPCG(2, 2))
	for _, side := range []int{9, 24, MaxSide} {
		for blues := range MaxMarbles {
			task := scatter(random, side, side, 0, strings.Repeat("B", blues)+"R"+strings.Repeat("O", side*side/40))
			if blues%2 == 0 {
				task = scatter(random, side, side, 0, strings.Repeat("R", blues+1)+strings.Repeat("O", side*side/2))
			}
			task.MaxMoves = 3
			agrees(t, task, new(Searcher).search)
		}
	}
}

func TestCensusesAgree(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 3))
	for size := range 300 {
		cells := make([]byte, size)
		for i := range cells {
			cells[i] = "#.ORBx\x00"[random.IntN(7)]
		}
		tally := func(letter byte) census { return census(bytes.Count(cells, []byte{letter})) }
		want := tally(Red)*oneRed + tally(Blue)*oneBlue + tally(Hole)*oneHole + (tally(Wall)+tally(Floor))*oneOther
		if count(cells) != want || countPortably(cells) != want {
			t.Fatalf("%q counts as %x and %x, want %x", cells, count(cells), countPortably(cells), want)
		}
	}
}
