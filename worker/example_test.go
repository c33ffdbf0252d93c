package worker_test

import (
	"context"
	"fmt"
	"log"
	"sync"

	"github.com/fewest/fewest/local"
	"github.com/fewest/fewest/producer"
	"github.com/fewest/fewest/solver"
	"github.com/fewest/fewest/worker"
)

// A worker for marble boards joins a fleet that has served only puzzles. To join
// one on another machine, pass New a connection from connect.Dial.
func Example() {
	ctx, stop := context.WithCancel(context.Background())
	fleet, err := local.Start(ctx, worker.Config{Kinds: []solver.Kind{solver.Puzzle}})
	if err != nil {
		log.Panic(err)
	}
	defer fleet.Close()

	w, err := worker.New(ctx, fleet.Conn(), worker.Config{Threads: 1, Kinds: []solver.Kind{solver.Marble}})
	if err != nil {
		log.Panic(err)
	}
	var working sync.WaitGroup
	working.Go(func() {
		if err := w.Run(ctx); err != nil {
			log.Print(err)
		}
	})
	defer working.Wait()
	defer stop() // Run then hands back its unfinished work, and returns

	p, err := producer.New(ctx, fleet.Conn(), producer.Config{})
	if err != nil {
		log.Panic(err)
	}
	board, _ := solver.NewMarble("B..R", "#O##")
	results, err := p.Solve(ctx, solver.Instance{Board: board})
	if err != nil {
		log.Panic(err)
	}
	fmt.Println(results[0].Moves)
	// Output: LD
}
