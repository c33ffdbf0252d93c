package producer_test

import (
	"context"
	"fmt"
	"log"

	"github.com/fewest/fewest/local"
	"github.com/fewest/fewest/producer"
	"github.com/fewest/fewest/solver"
	"github.com/fewest/fewest/worker"
)

// This brings its own server and worker. To use a fleet, pass New a connection from connect.Dial.
func Example() {
	ctx := context.Background()
	puzzle, _ := solver.NewPuzzle([]byte{1, 0, 3}, []byte{4, 2, 5}, []byte{7, 8, 6})
	marble, _ := solver.NewMarble("B..R", "#O##")

	fleet, err := local.Start(ctx, worker.Config{})
	if err != nil {
		log.Panic(err)
	}
	defer fleet.Close()
	p, err := producer.New(ctx, fleet.Conn(), producer.Config{})
	if err != nil {
		log.Panic(err)
	}
	results, err := p.Solve(ctx, solver.Instance{Board: puzzle}, solver.Instance{Board: marble})
	if err != nil {
		log.Panic(err)
	}
	for _, result := range results {
		fmt.Println(result.Status, result.Moves)
	}
	// Output:
	// solved DRD
	// solved LD
}
