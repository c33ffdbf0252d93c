package solver_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/fewest/fewest/internal/sample"
	"github.com/fewest/fewest/solver"
)

// tiny is a slice of a few dozen nodes.
const tiny = 300 * time.Nanosecond

// varied returns a puzzle of some shape, goal, limit and depth.
func varied(random sample.Source, steps int) solver.Instance {
	shape := [][2]int{{3, 4}, {4, 4}, {2, 7}, {5, 5}, {3, 6}, {6, 6}, {9, 4}}[random.IntN(7)]
	in := random.Walk(shape[0], shape[1], steps/2+random.IntN(steps))
	if random.IntN(4) == 0 {
		in.Limit = solver.AtMost(random.IntN(30))
	}
	in.Analyze = random.IntN(4) == 0
	return in
}

// A courier carries parts and findings as JSON, and may lose, repeat and reorder them.
type courier struct {
	t        *testing.T
	splitter *solver.Splitter
	random   sample.Source
	faulty   bool
	parts    int
}

func throughJSON[T any](t *testing.T, value T) (copied T) {
	t.Helper()
	text, err := json.Marshal(value)
	if err := errors.Join(err, json.Unmarshal(text, &copied)); err != nil {
		t.Fatal(err)
	}
	return copied
}

// solve splits a search among a few imagined threads. Its bound must never pass most.
func (c *courier) solve(in solver.Instance, most int) solver.Result {
	result, proof := c.splitter.Begin(c.t.Context(), in, 0, tiny)
	var out []solver.Part
	for now, done := time.Now(), proof == nil; !done; result, done = proof.Result() {
		if part, dealt := proof.Deal(now); dealt {
			out = append(out, part)
			if len(out) < 5 {
				continue
			}
		} else if len(out) == 0 {
			now = now.Add(time.Minute) // so that the lost ones are dealt again
			continue
		}
		at, fault := c.random.IntN(len(out)), c.random.IntN(12)
		part := out[at]
		if !c.faulty || fault != 0 { // else it is repeated
			out = append(out[:at], out[at+1:]...)
		}
		switch {
		case c.faulty && fault == 1: // lost
		case c.faulty && fault == 2:
			proof.Release(part)
		case c.faulty && fault == 3:
			proof = c.takeOver(proof)
		default:
			c.do(proof, part)
		}
		if bound := proof.Progress(now).Bound; bound > most {
			c.t.Fatalf("%s has the bound %d, and a solution of %d moves", sample.Lines(in), bound, most)
		}
	}
	return result
}

func (c *courier) do(proof *solver.Proof, part solver.Part) {
	c.parts++
	part.Slice = min(part.Slice, tiny)
	finding, err := c.splitter.Search(c.t.Context(), proof.Instance(), throughJSON(c.t, part))
	if err := errors.Join(err, proof.Record(part, throughJSON(c.t, finding))); err != nil {
		c.t.Fatal(err)
	}
}

// takeOver goes on from a checkpoint, as the next holder of a dead leader's job does.
func (c *courier) takeOver(dead *solver.Proof) *solver.Proof {
	_, next := c.splitter.Begin(c.t.Context(), dead.Instance(), 0, tiny)
	if next == nil {
		return dead
	}
	checkpoint, err := dead.Checkpoint()
	if err := errors.Join(err, next.Restore(checkpoint)); err != nil {
		c.t.Fatal(err)
	}
	return next
}

func TestSplitSearchGivesTheSameResult(t *testing.T) {
	for name, c := range map[string]struct {
		boards, steps int
		faulty        bool
	}{"in tiny slices": {10_000, 50, false}, "with lost, repeated and late parts": {600, 70, true}} {
		t.Run(name, func(t *testing.T) {
			s := newSolver(t)
			courier, split := &courier{t: t, splitter: (*solver.Splitter)(s), random: sample.New(3), faulty: c.faulty}, 0
			for random, i := sample.New(4), 0; i < c.boards; i++ {
				in := varied(random, c.steps)
				want, before := s.Solve(t.Context(), in, 0), courier.parts
				most := want.Length()
				if want.Status != solver.Solved {
					most = 200
				}
				if got := courier.solve(in, most); got != want {
					t.Fatalf("%s got %+v, want %+v", sample.Lines(in), got, want)
				}
				split += min(courier.parts-before, 1)
			}
			t.Logf("%d boards were split into %d parts", split, courier.parts)
			if split < c.boards/10 {
				t.Error("too few boards were split")
			}
		})
	}
}

// hard returns the proof of a board that no test can finish, and one of its parts.
func hard(t *testing.T, s *solver.Splitter, timeout time.Duration) (*solver.Proof, solver.Part) {
	t.Helper()
	_, proof := s.Begin(t.Context(), sample.New(5).Solvable(6, 6), timeout, time.Millisecond)
	part, dealt := proof.Deal(time.Now())
	if !dealt {
		t.Fatal("no part")
	}
	return proof, part
}

func TestTimeoutIsSummedOverParts(t *testing.T) {
	s := (*solver.Splitter)(newSolver(t))
	proof, part := hard(t, s, time.Hour)
	for parts := 1; ; parts++ {
		if err := proof.Record(part, solver.Finding{Reached: part.From, Spent: 25 * time.Minute}); err != nil {
			t.Fatal(err)
		}
		if result, done := proof.Result(); done {
			if parts != 3 || result.Status != solver.GaveUp || result.LowerBound != part.Bound || !strings.HasPrefix(result.Error, "timed out after 1h") {
				t.Errorf("%d parts end in %+v", parts, result)
			}
			return
		}
		part, _ = proof.Deal(time.Now())
	}
}

func TestNonsenseIsRefused(t *testing.T) {
	s := (*solver.Splitter)(newSolver(t))
	proof, part := hard(t, s, 0)
	for name, spoil := range map[string]func(*solver.Finding){
		"a place before the span":  func(f *solver.Finding) { f.Reached = "A" },
		"a place that is no path":  func(f *solver.Finding) { f.Reached = "UUUX" },
		"a solution that is none":  func(f *solver.Finding) { f.Found.Count, f.Found.First = 1, strings.Repeat("U", part.Bound) },
		"a negative time":          func(f *solver.Finding) { f.Spent = -1 },
		"an estimate beyond reach": func(f *solver.Finding) { f.Estimate = 1 << 40 },
	} {
		finding := solver.Finding{Reached: part.To}
		spoil(&finding)
		if proof.Record(part, finding) == nil || proof.Progress(time.Now()).Bound != part.Bound {
			t.Errorf("%s was accepted", name)
		}
	}
	checkpoint, _ := proof.Checkpoint()
	for old, spoiled := range map[string]string{
		`"version":1`: `"version":2`, `"task":"6x6`: `"task":"4x9`, `"to":"Z"`: `"to":"A"`,
		fmt.Sprint(`"bound":`, part.Bound): fmt.Sprint(`"bound":`, part.Bound+1),
	} {
		if proof.Restore([]byte(strings.Replace(string(checkpoint), old, spoiled, 1))) == nil {
			t.Errorf("a checkpoint with %s was accepted", spoiled)
		}
	}
}

func FuzzPart(f *testing.F) {
	tables := solver.NewTables(solver.TablesConfig{Dir: f.TempDir()})
	f.Cleanup(tables.Close)
	s := (*solver.Splitter)(solver.New(solver.Config{Tables: tables}))
	for i, text := range []string{
		`{"mode":"forward","bound":40,"from":"DD","to":"Z"}`, `{"mode":"count","bound":301,"from":"","to":"UU"}`,
		`{"mode":"tune","bound":0,"to":"Z","advice":{"nodes":1e300}}`, `{"mode":"backward","bound":3,"from":"LLL","to":"Z","advice":{"tier":1,"partitions":[-1,999,2,2]}}`,
	} {
		for shape := range 7 {
			f.Add(uint64(7*i+shape), text)
		}
	}
	f.Fuzz(func(t *testing.T, seed uint64, text string) {
		var part solver.Part
		if json.Unmarshal([]byte(text), &part) != nil {
			return
		}
		part.Slice, part.Spent, part.Timeout = time.Millisecond, 0, 5*time.Millisecond
		finding, err := s.Search(t.Context(), varied(sample.New(seed), 200), part)
		if err == nil && (finding.Reached > "Z" || part.Mode != "tune" && finding.Reached < part.From) {
			t.Errorf("%+v came of %+v", finding, part)
		}
	})
}

func TestASearchStartsAtItsKnownBound(t *testing.T) {
	s, in := newSolver(t), sample.New(6).Solvable(6, 6)
	first := s.Solve(t.Context(), in, 50*time.Millisecond)
	in.KnownBound = first.LowerBound + 20
	if again := s.Solve(t.Context(), in, time.Millisecond); again.LowerBound != in.KnownBound {
		t.Errorf("a search from %d ends in %+v", in.KnownBound, again)
	}
}
