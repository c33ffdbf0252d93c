package grading_test

import (
	"context"
	"fmt"
	"log"

	"github.com/fewest/fewest/grading"
	"github.com/fewest/fewest/parse"
	"github.com/fewest/fewest/solver"
)

func ExampleGrade() {
	board, err := parse.Board("103/425/786")
	if err != nil {
		log.Fatal(err)
	}
	for _, reply := range []string{
		"1. Slide tile 2 up\n2. Slide tile 5 left\n3. Slide tile 6 up",
		"Let me try R, D. That fails.\n\n**Answer:** left, right, down, right, down",
		"No solution comes to mind.",
	} {
		mark, err := grading.Grade(context.Background(), solver.Instance{Board: board}, reply, grading.Options{})
		if err != nil {
			log.Fatal(err)
		}
		fmt.Printf("%v %q %v\n", mark.Verdict, mark.Answer, mark.Score)
	}
	// Output:
	// optimal "DRD" 1
	// longer "LRDRD" 0.6
	// unreadable "" 0
}

func ExampleReplay() {
	board, err := parse.Board("103/425/786")
	if err != nil {
		log.Fatal(err)
	}
	attempt := grading.Replay(solver.Instance{Board: board}, "↓ → ↓", grading.Options{Notation: "numbers"})
	fmt.Println(attempt.Answer, attempt.Solves, attempt.NeedsSearch())
	// Output: 2 5 6 true true
}
