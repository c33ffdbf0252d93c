package proof

import (
	"errors"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/fewest/fewest/solver/internal/game"
)

// paths lists every path of a tree that has this many moves.
func paths(t Tree, moves int) []string {
	if moves == 0 {
		return []string{""}
	}
	var all []string
	for d := range game.Direction(4) {
		if next, legal := d.Step(t.Blank, t.Rows, t.Cols); legal {
			for _, rest := range paths(Tree{t.Rows, t.Cols, next}, moves-1) {
				if rest == "" || rest[0] != game.Letters[d.Opposite()] {
					all = append(all, game.Letters[d:d+1]+rest)
				}
			}
		}
	}
	return all
}

func TestCoverAndCutHoldEachPathOfASpanOnce(t *testing.T) {
	const moves = 6
	random, tree := rand.New(rand.NewPCG(1, 1)), Tree{3, 4, 5}
	all := paths(tree, moves)
	place := func() string {
		path := all[random.IntN(len(all))][:random.IntN(moves+1)]
		return []string{path, After(path)}[random.IntN(2)]
	}
	for range 500 {
		span := Span{place(), place()}
		if !span.valid(moves) {
			continue
		}
		prefixes, spans := slices.Collect(tree.Cover(span)), tree.cut(span, 1+random.IntN(5))
		for _, path := range all {
			under := slices.DeleteFunc(slices.Clone(prefixes), func(prefix string) bool { return !strings.HasPrefix(path, prefix) })
			in := slices.DeleteFunc(slices.Clone(spans), func(s Span) bool { return !s.holds(path) })
			if want := span.holds(path); len(under) > 1 || len(in) != len(under) || want != (len(under) == 1) || !slices.IsSorted(prefixes) {
				t.Fatalf("%v has %s under %v and in %v", span, path, under, in)
			}
		}
	}
}

func TestTalliesAddUpInAnyOrder(t *testing.T) {
	random, all := rand.New(rand.NewPCG(2, 2)), paths(Tree{3, 3, 4}, 5)
	for range 200 {
		random.Shuffle(len(all), func(i, j int) { all[i], all[j] = all[j], all[i] })
		chosen := all[:1+random.IntN(12)]
		var halves [2]Tally
		for _, path := range chosen {
			halves[random.IntN(2)].Add(One(path))
		}
		halves[0].Add(halves[1])

		first, want := slices.Min(chosen), make([]game.DirectionSet, 5)
		for _, path := range chosen {
			for i := 0; i < len(path) && path[:i] == first[:i]; i++ {
				want[i] |= 1 << strings.IndexByte(game.Letters, path[i])
			}
		}
		if got := halves[0]; got.Count != int64(len(chosen)) || got.First != first || !slices.Equal(got.sets(), want) {
			t.Fatalf("%v add up to %+v, want %v", chosen, got, want)
		}
	}
}

func TestForecastFollowsTheGrowthOfBounds(t *testing.T) {
	// Bounds of 1e6 and 8e6 nodes make the next 64e6, and 1e6 take 30 seconds.
	p := Proof{task: game.Task{MaxMoves: game.Unlimited}, state: state{Bound: 94}}
	for _, nodes := range []float64{1e6, 8e6, 1e6} {
		p.Forecast.nextBound()
		p.Forecast.add(int64(nodes), time.Duration(nodes)*30*time.Microsecond)
	}
	if share := p.Forecast.share(); share != 1.0/64 {
		t.Errorf("the share is %g", share)
	}
	for found, want := range map[int]string{0: "at least 32 minutes", 94: "about 32 minutes", 96: "about 32 minutes", 98: "about 4 hours"} {
		p.Shortest = strings.Repeat("D", found)
		if got := p.need().String(); !strings.Contains(got, want) {
			t.Errorf("with a solution of %d moves, %s; want %s", found, got, want)
		}
	}
}

func TestProfileCutsWhereTheWorkWas(t *testing.T) {
	var p profile
	for _, path := range slices.Backward(paths(Tree{4, 4, 5}, 11)) {
		p.add(Part{Span: Span{From: path}}, Finding{Nodes: map[bool]int64{true: 1e6, false: 1}[path >= "U"], Spent: 1})
	}
	p.merge()
	if len(p.entries) > mostEntries+1 || p.share(Span{To: "U"}) > 0.001 {
		t.Fatalf("%d entries, with %v before U", len(p.entries), p.share(Span{To: "U"}))
	}
	const share = 0.01
	for span, first := (Span{"DD", "UR"}), true; span.From != span.To; first = false {
		cut := p.cut(span, share)
		if got := p.share(Span{span.From, cut}); cut <= span.From || cut > span.To || first && cut < "U" || got > 1.1*share || cut != span.To && got < share {
			t.Fatalf("%v is cut at %s, after %v", span, cut, got)
		}
		span.From = cut
	}
}

// A mark becomes the end of a span, so one that is no path would make a part that every thread refuses.
func TestProfileTakesOnlyMarksThatCanEndASpan(t *testing.T) {
	var p profile
	part := Part{Bound: 3, Span: Span{"DL", "R"}}
	p.add(part, Finding{Reached: "LU", Nodes: 950, Spent: 1, Marks: []string{"D", "DL", "DR", "DLU", "DX", "DRRU", "L", "LU", End}})
	if want := []entry{{from: "DL", nodes: 300}, {from: "DR", nodes: 400}, {from: "L", nodes: 250}}; !slices.Equal(p.entries, want) {
		t.Errorf("got %v, want %v", p.entries, want)
	}
}

// A checkpoint joins spans when there are many. It must lose no path, and bring none back.
func TestACheckpointHoldsJustTheOpenPaths(t *testing.T) {
	random, all := rand.New(rand.NewPCG(3, 3)), paths(Tree{3, 3, 4}, 10)
	task := game.Task{Rows: 3, Cols: 3, Cells: []byte{1, 2, 3, 4, 0, 5, 6, 7, 8}, MaxMoves: game.Unlimited, Options: game.Options{KnownBound: 10}}
	task.Goal = task.Cells
	var p, restored Proof
	p.Begin(nil, task, 0)
	p.open = nil
	for i := range len(all) - 1 {
		if random.IntN(10) > 0 {
			p.open = append(p.open, slot{Span: Span{all[i], all[i+1]}})
		}
	}
	data, err := p.Checkpoint()
	restored.Begin(nil, task, 0)
	if err := errors.Join(err, restored.Restore(data)); err != nil || len(restored.open) >= len(p.open) {
		t.Fatalf("%d spans came back as %d: %v", len(p.open), len(restored.open), err)
	}
	for _, path := range all {
		holds := func(s slot) bool { return s.holds(path) }
		if want := slices.ContainsFunc(p.open, holds); slices.ContainsFunc(restored.open, holds) != want {
			t.Fatalf("%s was open: %t", path, want)
		}
	}
}
