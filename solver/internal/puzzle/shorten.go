package puzzle

import (
	"github.com/fewest/fewest/solver/internal/game"
	"github.com/fewest/fewest/solver/internal/proof"
	"github.com/fewest/fewest/solver/internal/shorten"
)

// shortenFor runs a part's Shortener for its Slice. The finding holds even if there is an error.
func shortenFor(part proof.Part, budget *game.Budget) (proof.Finding, error) {
	before := budget.Spent()
	var err error
	part.Shortener.Run(shorten.Limits{Time: part.Allowance, Memory: budget.MemoryLimit(), Least: part.Bound}, func() bool {
		err = budget.Check()
		return err != nil || budget.Spent()-before >= part.Slice
	})
	return proof.Finding{Reached: proof.End, Found: proof.One(part.Shortener.Moves()), Spent: budget.Spent() - before}, err
}
