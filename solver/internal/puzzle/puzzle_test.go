package puzzle

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/fewest/fewest/solver/internal/automaton"
	"github.com/fewest/fewest/solver/internal/cache"
	"github.com/fewest/fewest/solver/internal/game"
	"github.com/fewest/fewest/solver/internal/proof"
)

func newSearcher(t *testing.T) (*Searcher, *game.Budget) {
	t.Helper()
	library := NewLibrary(LibraryConfig{
		Cache: cache.Dir{Path: t.TempDir(), Limit: 1 << 30}, Memory: 1 << 30, Threads: 2,
		Progress: func(string, float64) {}, Trouble: func(name string, err error) { t.Error(name, err) },
	})
	t.Cleanup(library.Close)
	return NewSearcher(library), &game.Budget{Context: t.Context()}
}

// permute calls visit with every order of tiles[from:].
func permute(tiles []byte, from int, visit func()) {
	if from == len(tiles) {
		visit()
	}
	for i := from; i < len(tiles); i++ {
		tiles[from], tiles[i] = tiles[i], tiles[from]
		permute(tiles, from+1, visit)
		tiles[from], tiles[i] = tiles[i], tiles[from]
	}
}

// The counts are OEIS A090034 to A090036.
func TestPublishedDepthHistograms(t *testing.T) {
	if testing.Short() {
		t.Skip("too slow under an emulator")
	}
	for cols, want := range map[int][]int{
		3: {1, 2, 3, 5, 6, 7, 10, 12, 12, 16, 23, 25, 28, 39, 44, 40, 29, 21, 18, 12, 6, 1},
		4: {
			1, 2, 3, 6, 10, 14, 19, 28, 42, 61, 85, 119, 161, 215, 293, 396, 506, 632, 788, 985, 1194, 1414, 1664, 1884,
			1999, 1958, 1770, 1463, 1076, 667, 361, 190, 88, 39, 19, 7, 1,
		},
		5: {
			1, 2, 3, 6, 11, 19, 30, 44, 68, 112, 176, 271, 411, 602, 851, 1232, 1783, 2530, 3567, 4996, 6838, 9279, 12463,
			16597, 21848, 28227, 35682, 44464, 54597, 65966, 78433, 91725, 104896, 116966, 126335, 131998, 133107, 128720,
			119332, 106335, 91545, 75742, 60119, 45840, 33422, 23223, 15140, 9094, 5073, 2605, 1224, 528, 225, 75, 20, 2,
		},
	} {
		t.Run(fmt.Sprint("2x", cols), func(t *testing.T) {
			t.Parallel()
			s, budget := newSearcher(t)
			task := game.Task{Rows: 2, Cols: cols, Cells: Last(2 * cols), MaxMoves: game.Unlimited}
			got, answer := make([]int, len(want)), new(game.Answer)
			permute(task.Cells, 0, func() {
				answer.Moves = answer.Moves[:0]
				if s.Search(task, budget, answer) == nil {
					got[len(answer.Moves)]++
				}
			})
			if !slices.Equal(got, want) {
				t.Errorf("got %v", got)
			}
		})
	}
}

func TestPlainEstimateNeverOverestimates(t *testing.T) {
	t.Parallel()
	for _, goal := range []game.Task{
		{Rows: 3, Cols: 3, Goal: Snail(3, 3)}, {Rows: 2, Cols: 4, Goal: Last(8)}, {Rows: 4, Cols: 2, Goal: []byte{3, 1, 0, 7, 2, 6, 5, 4}},
	} {
		var p, afresh plain
		distances := map[string]int{string(goal.Goal): 0}
		for queue := []string{string(goal.Goal)}; len(queue) > 0; queue = queue[1:] {
			task, distance := goal, distances[queue[0]]
			task.Cells = []byte(queue[0])
			estimate := p.load(task)
			if estimate > distance || (distance-estimate)%2 != 0 {
				t.Fatalf("%v is %d moves away, and estimated at %d", task.Cells, distance, estimate)
			}
			blank := blankCell(task.Cells)
			for d := range game.Direction(4) {
				from, ok := d.Step(blank, task.Rows, task.Cols)
				if !ok {
					continue
				}
				change, moved := p.slide(from, blank, p.goalLine(from, d)), goal
				moved.Cells = p.tiles[:len(task.Cells)]
				if want := afresh.load(moved) - estimate; change != want || p.position != afresh.position {
					t.Fatalf("%v: a slide changes the estimate by %d to %v, want by %d to %v", task.Cells, change, p.position, want, afresh.position)
				}
				if _, seen := distances[string(moved.Cells)]; !seen {
					queue = append(queue, string(moved.Cells))
					distances[queue[len(queue)-1]] = distance + 1
				}
				p.position = p.start
			}
		}
	}
}

// Tables are built in a turned frame, and must still give the user's first solution.
func TestEveryTierGivesTheSameMoves(t *testing.T) {
	for _, shape := range [][3]int{{2, 4, 200}, {3, 3, 200}, {3, 4, 70}, {4, 3, 70}, {2, 6, 70}, {4, 4, 70}, {5, 5, 80}, {4, 5, 80}, {3, 7, 70}, {9, 2, 70}} {
		t.Run(fmt.Sprintf("%dx%d", shape[0], shape[1]), func(t *testing.T) {
			t.Parallel()
			s, budget := newSearcher(t)
			random := rand.New(rand.NewPCG(1, 1))
			for i := range 3 * shape[0] * shape[1] {
				task := walk(random, shape[0], shape[1], i/3, shape[2])
				want := searchPlainly(task)
				stock(t, s, task)
				if got, err := searchWithTables(s, task, budget, false); err != nil || !bytes.Equal(got, want) {
					t.Fatalf("%v to %v: %s (%v), want %s", task.Cells, task.Goal, got, err, want)
				}
			}
			if goals, tables := shape[0]*shape[1], len(s.library.shelves); tables > (goals+2)/2 {
				t.Errorf("%d sets of tables serve %d places of the blank", tables, goals)
			}
		})
	}
}

// searchPlainly is IDA* at its simplest, with no tables and no proof.
func searchPlainly(task game.Task) []byte {
	p := plain{poller: &game.Poller{Every: math.MaxInt}}
	for bound := p.load(task); ; bound += 2 {
		if outcome, _ := p.Within("", bound, automaton.Short()); outcome.Found {
			return []byte(outcome.Path)
		}
	}
}

// searchWithTables leaves out the plain search that Search may try first, and
// can make every plan say to search backwards.
func searchWithTables(s *Searcher, task game.Task, budget *game.Budget, reverse bool) ([]byte, error) {
	var answer game.Answer
	if s.needsNoSearch(task) {
		err := s.lookUp(task, &answer)
		return answer.Moves, err
	}
	p := new(proof.Proof)
	for p.Begin(Rules{}, task, 0); !p.Done(); {
		part := p.Next()
		if part.Mode == proof.Tune {
			part.Advice.Nodes = proof.WorthTuning
		}
		finding, err := s.work(task, part, budget)
		if err != nil && !errors.Is(err, errOutgrown) {
			return nil, err
		}
		finding.Plan.Reverse = reverse
		p.Record(part, finding)
	}
	err := p.Answer(&answer)
	return answer.Moves, err
}

func TestSearchingBackwardsKeepsTheAnswer(t *testing.T) {
	t.Parallel()
	s, budget := newSearcher(t)
	for _, shape := range [][2]int{{3, 4}, {3, 6}} {
		random, others := rand.New(rand.NewPCG(2, 2)), 0
		for range 60 {
			task := walk(random, shape[0], shape[1], 0, 150)
			stock(t, s, task)
			want := searchPlainly(task)
			for task.MaxMoves = len(want) + 2; task.MaxMoves >= len(want)-2; task.MaxMoves -= 2 {
				got, err := searchWithTables(s, task, budget, true)
				if over := task.MaxMoves < len(want); over != errors.Is(err, game.ErrOverLimit) || !over && !bytes.Equal(got, want) {
					t.Fatalf("%v within %d: %s (%v), want %s", task.Cells, task.MaxMoves, got, err, want)
				}
			}
			task.MaxMoves, task.LengthOnly = game.Unlimited, true
			got, err := searchWithTables(s, task, budget, true)
			if err != nil || len(got) != len(want) || !solves(task, got) {
				t.Fatalf("%v: %s (%v) is no solution of %d moves", task.Cells, got, err, len(want))
			}
			if !bytes.Equal(got, want) {
				others++
			}
		}
		if others == 0 {
			t.Errorf("%v: no search for the length alone went backwards", shape)
		}
	}
}

func solves(task game.Task, moves []byte) bool {
	task.Cells = slices.Clone(task.Cells)
	for _, letter := range moves {
		if (Rules{}).Move(task, game.Direction(strings.IndexByte(game.Letters, letter))) != nil {
			return false
		}
	}
	return Rules{}.Solved(task)
}

// walk returns a board some steps from a random goal that has its blank at this cell.
func walk(random *rand.Rand, rows, cols, blank, steps int) game.Task {
	task := game.Task{Rows: rows, Cols: cols, Goal: First(rows * cols), MaxMoves: game.Unlimited}
	random.Shuffle(len(task.Goal), func(i, j int) { task.Goal[i], task.Goal[j] = task.Goal[j], task.Goal[i] })
	task.Goal[blankCell(task.Goal)], task.Goal[blank] = task.Goal[blank], 0
	task.Cells = slices.Clone(task.Goal)
	for range steps {
		_ = Rules{}.Move(task, game.Direction(random.IntN(4))) // a move off the board is just lost
	}
	return task
}

// stock gives a task's shelf its first tables.
func stock(t *testing.T, s *Searcher, task game.Task) {
	t.Helper()
	shelf := s.setting(task).shelf
	if *shelf.best.Load() == (tier{}) {
		shelf.due.Store(0)
		s.library.startUpgrade(shelf)
		s.library.upgrades.Wait()
		if *shelf.best.Load() == (tier{}) {
			t.Fatalf("no tables for %v", shelf.grid)
		}
	}
}
