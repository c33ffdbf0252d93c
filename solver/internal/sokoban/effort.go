package sokoban

import (
	"time"

	"github.com/fewest/fewest/solver/internal/game"
)

// Effort implements game.Rules. A search's time follows the ways to place the boxes on the floor.
func (Rules) Effort(t game.Task) game.Effort {
	const (
		setUp = 20e3 // nanoseconds, like the next two
		// What a search costs for each of the layouts, or positions, of which it meets only some.
		perLayout, perPosition = 2.5, 2
		// Meeting all of so many takes only milliseconds.
		fewLayouts, fewPositions = 650e3, 100e3
		longest                  = float64(time.Hour)
	)
	l := levels.Get().(*level)
	defer levels.Put(l)
	l.load(&t)
	floor, layouts := len(l.squares)-1, 1.0
	for i := range l.boxes {
		layouts *= float64(floor-i) / float64(i+1)
	}
	if _, _, fits := l.corner(); fits && len(l.boxes) > 1 {
		return game.Effort{Expected: time.Duration(min(setUp+perLayout*layouts, longest)), Bounded: layouts <= fewLayouts}
	}
	positions := layouts * float64(floor)
	return game.Effort{Expected: time.Duration(min(setUp+perPosition*positions, longest)), Bounded: positions <= fewPositions}
}
