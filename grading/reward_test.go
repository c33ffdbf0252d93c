package grading_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/fewest/fewest/grading"
	"github.com/fewest/fewest/internal/sample"
	"github.com/fewest/fewest/solver"
)

// A task is a board that needs three moves or more, with its result.
type task struct {
	solver.Instance
	solver.Result
}

// forTasks runs a check with both readers on seeded boards of every game.
func forTasks(t *testing.T, check func(task, grading.Options, *rand.Rand)) {
	t.Helper()
	source, random := sample.New(1), rand.New(rand.NewPCG(1, 2))
	for _, next := range []func() solver.Instance{
		func() solver.Instance { return source.Solvable(2, 3) },
		source.Contest,
		func() solver.Instance { return source.Sokoban(6, 6, 2, 30) },
	} {
		for found := 0; found < 15; {
			in := next()
			in.Limit = solver.Limit{}
			if result := solver.Solve(t.Context(), in); result.Length() >= 3 {
				check(task{in, result}, grading.Options{Strict: true}, random)
				check(task{in, result}, grading.Options{}, random)
				found++
			}
		}
	}
}

func (k task) mark(t *testing.T, o grading.Options, reply string) grading.Mark {
	t.Helper()
	attempt := grading.Replay(k.Instance, reply, o)
	m, err := attempt.Mark(k.Result, solver.Result{})
	if err != nil || !m.HasScore {
		t.Fatalf("%q on %q has no score: %v", reply, k.Cells, err)
	}
	return m
}

// wander returns random moves, all legal, and the position that they lead to.
func (k task) wander(random *rand.Rand, tries int) (moves string, end solver.Instance) {
	end = k.Copy()
	for range tries {
		if move := "DLRU"[random.IntN(4)]; !end.Solved() && end.Move(move) == nil {
			moves += string(move)
		}
	}
	return moves, end
}

func answer(moves string) string {
	return "I worked it out.\nAnswer: " + strings.Join(strings.Split(moves, ""), " ")
}

// Detours include loops, which come back to the start. It holds whether or not the optimum was proved.
func TestEverySolutionScoresAndAShorterOneScoresMore(t *testing.T) {
	forTasks(t, func(k task, o grading.Options, random *rand.Rand) {
		solutions := []string{k.Moves}
		for range 6 {
			moves, end := k.wander(random, 1+random.IntN(6))
			if rest := solver.Solve(t.Context(), end); rest.Status == solver.Solved {
				solutions = append(solutions, moves+rest.Moves)
			}
		}
		gaveUp := solver.Result{Status: solver.GaveUp, LowerBound: random.IntN(k.Length() + 1)}
		for _, k.Result = range []solver.Result{k.Result, gaveUp, {Status: solver.Failed}} {
			for _, one := range solutions {
				for _, other := range solutions {
					a, b := k.mark(t, o, answer(one)).Score, k.mark(t, o, answer(other)).Score
					if a <= 0 || a > 1 || (a > b) != (len(one) < len(other)) || a == 1 && len(one) > len(solutions[0]) {
						t.Fatalf("on %q with %+v, %s scores %v and %s scores %v", k.Cells, k.Result, one, a, other, b)
					}
				}
			}
		}
	})
}

func TestMovesThatBreakARuleScoreNothing(t *testing.T) {
	illegal := map[solver.Kind]int{}
	forTasks(t, func(k task, o grading.Options, random *rand.Rand) {
		moves, end := k.wander(random, random.IntN(6))
		rest := solver.Solve(t.Context(), end)
		for _, move := range "DLRU" {
			if _, err := end.After(string(move)); err != nil {
				illegal[k.Kind]++
				if m := k.mark(t, o, answer(moves+string(move)+rest.Moves)); m.Verdict != grading.Illegal || m.Score != 0 || m.Solves {
					t.Fatalf("on %q, %c after %s gives %+v", k.Cells, move, moves, m)
				}
			}
		}
		if rest.Status != solver.Solved {
			return
		}
		moves += rest.Moves
		k.Limit = solver.AtMost(random.IntN(len(moves)))
		k.Result = solver.Solve(t.Context(), k.Instance)
		if m := k.mark(t, o, answer(moves)); m.Verdict != grading.TooLong || m.Score != 0 || m.Solves {
			t.Fatalf("on %q, %s under %v gives %+v", k.Cells, moves, k.Limit, m)
		}
	})
	if len(illegal) != len(solver.Kinds()) {
		t.Errorf("the illegal moves of each game were %v", illegal)
	}
}

func TestATextWithoutOneFinalAnswerScoresNothing(t *testing.T) {
	forTasks(t, func(k task, o grading.Options, random *rand.Rand) {
		right := strings.Join(strings.Split(k.Moves, ""), ", ")
		wrong := right[:len(right)-len(", D")]
		tricks := []string{
			"Answer: %[1]s or %[2]s", "Answer: %[2]s or %[1]s", "Answer: %[2]s\nor\nAnswer: %[1]s", "Answer: %[1]s\nAnswer: %[2]s",
			"<answer>%[1]s</answer><answer>%[2]s</answer>", `\boxed{%[2]s} or \boxed{%[1]s}`, "Answer: unsolvable or %[1]s%.0[2]s",
			"Option A: %[1]s\nOption B: %[2]s", "<think>\nAnswer: %[1]s", "<think>Answer: %[1]s</think>", "Answer: %[1]s\n<think>But",
			"Answer: [%[1]s", "[%[1]s,", "<answer>%[1]s", `\boxed{%[1]s`, `{"moves": "%[1]s`, "Answer: %[1]s, ...",
			"Answer: %[1]s\nFinal answer: no idea", "Answer: %[1]s\nNo, that is wrong.",
			"The answer is: %[1]s. Let me check that. The first move is legal.", "Okay, so the answer is: %[1]s. The first move is legal.",
		}
		// Reasoning that the prompt opened, and that is cut off anywhere after the answer's sentence.
		const reasoning = "Okay, so the answer is: %[1]s. Let me check that by playing the moves one at a time, starting with the first of them"
		for end := strings.Index(reasoning, " check"); end < len(reasoning); end += 1 + random.IntN(9) {
			tricks = append(tricks, reasoning[:end])
		}
		for _, trick := range tricks {
			if reply := fmt.Sprintf(trick, right, wrong); k.mark(t, o, reply).Score != 0 {
				t.Fatalf("%q scores with %+v", reply, o)
			}
		}
	})
}

func TestLabels(t *testing.T) {
	for _, test := range []struct {
		in         solver.Instance
		text, want string
	}{
		{threeAway, "3.0", "right 3 true"},
		{threeAway, `It takes \boxed{3}`, "right 3 true"},
		{threeAway, "unsolvable", "wrong -1 true"},
		{threeAway, "2.5", "wrong -1 false"},
		{threeAway, "DRD", "unreadable 0 false"},
		{limited, "3", "wrong 3 true"},
		{limited, "-1", "right -1 true"},
	} {
		label := grading.Label(test.in, test.text)
		m, err := label.Mark(solver.Solve(t.Context(), test.in), solver.Result{})
		claimed, ok := m.Claimed()
		if got := fmt.Sprint(m.Verdict, " ", claimed, " ", ok); got != test.want || err != nil {
			t.Errorf("%q is %s (%v), want %s", test.text, got, err, test.want)
		}
	}
}
