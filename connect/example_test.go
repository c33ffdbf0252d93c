package connect_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"time"

	"github.com/rs/zerolog"

	"github.com/fewest/fewest/connect"
	"github.com/fewest/fewest/producer"
	"github.com/fewest/fewest/solver"
)

// This uses a running fleet, such as that of fewest broker and fewest worker.
func Example() {
	ctx := context.Background()
	conn, err := connect.Dial(ctx, connect.Config{URL: "127.0.0.1:4222", Patience: 10 * time.Second, Log: zerolog.New(os.Stderr)})
	if errors.Is(err, connect.ErrCredentials) {
		log.Panic("set NATS_CREDS, or NATS_USER and NATS_PASSWORD")
	} else if err != nil {
		log.Panic(err)
	}
	defer conn.Close()

	p, err := producer.New(ctx, conn, producer.Config{})
	if err != nil {
		log.Panic(err)
	}
	board, _ := solver.NewPuzzle([]byte{1, 0, 3}, []byte{4, 2, 5}, []byte{7, 8, 6})
	results, err := p.Solve(ctx, solver.Instance{Board: board})
	if err != nil {
		log.Panic(err)
	}
	fmt.Println(results[0].Moves)
}
