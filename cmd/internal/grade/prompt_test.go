package grade_test

import (
	"testing"

	"github.com/fewest/fewest/cmd/internal/games"
	"github.com/fewest/fewest/grading"
	"github.com/fewest/fewest/internal/sample"
	"github.com/fewest/fewest/solver"
)

// A prompt has the words "Answer: unsolvable" and "Answer: none", and lists the four moves.
func TestAnEchoedPromptIsNoAnswer(t *testing.T) {
	source := sample.New(1)
	for _, in := range append(source.Mixed(40), source.Walk(3, 3, 0), source.Boxoban()) {
		for _, notation := range in.Kind.Notations() {
			for _, strict := range []bool{false, true} {
				prompt := games.Prompt(in, notation.Name)
				a := grading.Replay(in, prompt, grading.Options{Notation: notation.Name, Strict: strict})
				if m, _ := a.Mark(solver.Result{}, solver.Result{}); m.Verdict != grading.Unreadable {
					t.Fatalf("this is %v, as %q:\n%s", m.Verdict, m.Answer, prompt)
				}
			}
		}
	}
}
