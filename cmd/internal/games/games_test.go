package games_test

import (
	"testing"

	"github.com/fewest/fewest/cmd/internal/games"
	"github.com/fewest/fewest/solver"
)

func TestEveryKindIsListed(t *testing.T) {
	for _, kind := range solver.Kinds() {
		if games.Of(kind).Picture == nil {
			t.Errorf("a %s board has no picture", kind)
		}
	}
}
