package report

import (
	"fmt"
	"strings"

	"github.com/fewest/fewest/solver"
)

// goalSample is enough unsolvable boards to tell a wrong goal from chance.
const goalSample = 1000

// leastEvidence is how many must be: half of all boards are unsolvable, so this many
// in a row are chance once in 32 times.
const leastEvidence = 5

// A goalCheck notices a data set that was meant for another goal.
type goalCheck struct {
	kind                solver.Kind // of the boards, whose game has goals
	puzzles, unsolvable int64
	// suited counts the sampled unsolvable boards that each layout would suit.
	suited map[solver.Layout]int64
}

func (g *goalCheck) add(in *solver.Instance, status solver.Status) {
	g.kind = in.Kind
	g.puzzles++
	if status != solver.Unsolvable {
		return
	}
	g.unsolvable++
	if g.unsolvable > goalSample {
		return
	}
	if g.suited == nil {
		g.suited = map[solver.Layout]int64{}
	}
	for _, layout := range solver.Layouts() {
		if solvable, _ := (solver.Instance{Board: in.Board, Goal: layout.Tiles(in.Rows, in.Cols)}).Solvable(); solvable {
			g.suited[layout]++
		}
	}
}

func (g *goalCheck) hint() string {
	nearlyAll := func(part, whole int64) bool { return whole > 0 && 10*part >= 9*whole }
	var flags []string
	for _, layout := range solver.Layouts() {
		if nearlyAll(g.suited[layout], min(g.unsolvable, goalSample)) {
			flags = append(flags, "--goal "+string(layout))
		}
	}
	if g.unsolvable < leastEvidence || !nearlyAll(g.unsolvable, g.puzzles) || len(flags) == 0 {
		return ""
	}
	return fmt.Sprintf("%d of %d puzzles are unsolvable, but would be solvable with %s",
		g.unsolvable, g.puzzles, strings.Join(flags, " or "))
}
