package e2e

import (
	"fmt"
	"strings"
	"testing"
)

func TestGenGivesTheSameProvedBoardsOnAnyFleet(t *testing.T) {
	const count = 120
	remote := newFleet(t).startBroker()
	remote.open()
	remote.worker("--workers", "1")
	remote.worker("--workers", "2")
	for _, order := range []string{
		"puzzle --shape 2x4",
		"puzzle --shape 4x4 --length 14-21",
		"puzzle --shape 5x5 --length 18 --goal snail",
		"marble --reds 2 --length 3-6",
	} {
		gen := func(flags string) string {
			return output(t, "", strings.Fields(fmt.Sprintf("gen %s --count %d %s", order, count, flags))...)
		}
		want := gen("--workers 1")
		sameLines(t, gen("--server "+remote.address), want)
		if gen("--seed 1") == want {
			t.Errorf("gen %s makes the same boards from two seeds", order)
		}
		summary := run(t, want, "grade", "--moves-field", "moves").stderr
		if !strings.Contains(summary, fmt.Sprintf(`"optimal":%d,`, count)) || !strings.Contains(summary, `"repeated":0,`) {
			t.Errorf("grading the boards of gen %s gives %s", order, summary)
		}
	}
}
