package solver

import (
	"github.com/fewest/fewest/solver/internal/game"
	"github.com/fewest/fewest/solver/internal/marble"
	"github.com/fewest/fewest/solver/internal/puzzle"
	"github.com/fewest/fewest/solver/internal/sokoban"
)

// A Kind is a game. Its number is stored in batches, so it never changes.
type Kind uint8

// The games.
const (
	Puzzle Kind = iota + 1
	Marble
	Sokoban
)

var games = [...]struct {
	name     string
	hasGoal  bool
	rules    game.Rules
	spelling game.Spelling
	searcher func(*Tables) game.Searcher
}{
	Puzzle:  {"puzzle", true, puzzle.Rules{}, puzzle.Spelling{}, func(t *Tables) game.Searcher { return puzzle.NewSearcher(t.library) }},
	Marble:  {"marble", false, marble.Rules{}, marble.Spelling{}, func(*Tables) game.Searcher { return new(marble.Searcher) }},
	Sokoban: {"sokoban", false, sokoban.Rules{}, sokoban.Spelling{}, func(*Tables) game.Searcher { return new(sokoban.Searcher) }},
}

// Kinds lists every game.
func Kinds() []Kind {
	kinds := make([]Kind, len(games)-1)
	for i := range kinds {
		kinds[i] = Kind(i + 1)
	}
	return kinds
}

func (k Kind) known() bool { return k > 0 && int(k) < len(games) }

// String returns the game's name, or "" if there is no such game.
func (k Kind) String() string {
	if !k.known() {
		return ""
	}
	return games[k].name
}

// HasGoal reports whether the game's boards are solved towards an Instance's Goal.
func (k Kind) HasGoal() bool { return k.known() && games[k].hasGoal }
