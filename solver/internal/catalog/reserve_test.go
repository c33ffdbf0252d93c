package catalog

import (
	"errors"
	"strings"
	"testing"

	"github.com/fewest/fewest/solver/internal/automaton"
	"github.com/fewest/fewest/solver/internal/game"
)

func TestAReserveFindsOnlySolutionsAndLeavesNoTrace(t *testing.T) {
	t.Parallel()
	tables := build(t, 4, 2, Size{Tiles: 2, Tables: 8})
	states, distance := distances(tables, 0, 20_160)
	s := &Search{Poller: &game.Poller{Poll: func() error { return nil }, Every: game.PollEvery}}
	outcomes := map[bool]int{}
	for i := len(states) - 1; i > 0; i -= 100 {
		_, err := s.Start(tables, states[i].board, 0, unturned, nil)
		for reserve := 3; reserve >= 0; reserve-- {
			s.Reserve(reserve)
			got, stopped := s.Within("", distance[states[i]], automaton.Long())
			end := states[i]
			for _, letter := range []byte(got.Path) {
				end, _ = end.move(tables.shape, game.Direction(strings.IndexByte(game.Letters, letter)))
			}
			if err := errors.Join(err, stopped); err != nil || got.Found && distance[end] != 0 ||
				reserve == 0 && got.Path != firstSolution(tables.shape, states[i], distance) {
				t.Fatalf("%v with %d in reserve: got %+v (%v)", states[i].board, reserve, got, err)
			}
			if reserve > 0 {
				outcomes[got.Found]++
			}
		}
	}
	if min(outcomes[true], outcomes[false]) < 20 {
		t.Errorf("a reserve should find some solutions and miss others, but the outcomes are %v", outcomes)
	}
}
