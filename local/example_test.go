package local_test

import (
	"context"
	"fmt"
	"log"

	"github.com/fewest/fewest/local"
	"github.com/fewest/fewest/producer"
	"github.com/fewest/fewest/solver"
	"github.com/fewest/fewest/worker"
)

func ExampleStart() {
	ctx := context.Background()
	fleet, err := local.Start(ctx, worker.Config{Threads: 2})
	if err != nil {
		log.Panic(err)
	}
	defer fleet.Close()

	p, err := producer.New(ctx, fleet.Conn(), producer.Config{})
	if err != nil {
		log.Panic(err)
	}
	level, _ := solver.NewSokoban("#@ $.#")
	results, err := p.Solve(ctx, solver.Instance{Board: level})
	if err != nil {
		log.Panic(err)
	}
	fmt.Println(results[0].Status, results[0].Moves)
	// Output: solved RR
}
