//go:build unix

package main

import (
	"context"
	"fmt"
	"io"
	"slices"
	"sync/atomic"
	"time"

	"github.com/nats-io/nats.go"

	"github.com/fewest/fewest/internal/sample"
	"github.com/fewest/fewest/producer"
	"github.com/fewest/fewest/solver"
)

// endless yields boards that no search finishes, so that each takes just its timeout.
type endless struct {
	random sample.Source
	left   int
}

func (e *endless) Read(row *producer.Row) error {
	e.left--
	if e.left < 0 {
		return io.EOF
	}
	*row = producer.Row{Instance: e.random.Solvable(8, 8)}
	return nil
}

// A sharedFleet is a broker, to which batches are submitted before its worker starts.
type sharedFleet struct {
	*bench
	hub  server
	conn *nats.Conn
}

func (b *bench) sharedFleet() sharedFleet {
	hub := b.broker()
	conn, err := nats.Connect(hub.url)
	must(err)
	return sharedFleet{b, hub, conn}
}

func (f sharedFleet) producer(config producer.Config) *producer.Producer {
	p, err := producer.New(context.Background(), f.conn, config)
	must(err)
	return p
}

func submitEndless(p *producer.Producer, boards int) string {
	id, err := p.Submit(context.Background(), &endless{sample.New(1), boards}, nil)
	must(err)
	return id
}

func (f sharedFleet) worker() server {
	return f.serve(f.path("fewest"), "worker", "--workers", "1", "--log-results=false", "--server", f.hub.url)
}

func (f sharedFleet) stop() cost {
	f.conn.Close()
	return f.hub.stop()
}

func (b *bench) sharing() []row {
	b.fewest("tables", "build")()
	small := b.boards("fifteen", 20)
	heavy := func(timeout time.Duration, priority producer.Priority) producer.Config {
		return producer.Config{Timeout: timeout, Priority: priority}
	}
	const short, long = 50 * time.Millisecond, 200 * time.Millisecond
	c := b.compare(
		func() cost {
			f := b.sharedFleet()
			defer f.stop()
			submitEndless(f.producer(heavy(2*time.Second, producer.Normal)), 30)
			defer f.worker().stop()
			return b.fewest("solve", "--server", f.hub.url, small)()
		},
		b.searchTimeRatio(heavy(short, producer.Normal), heavy(long, producer.Normal)),
		b.searchTimeRatio(heavy(short, producer.High), heavy(long, producer.Normal)))
	const from = "boards of 50 ms against boards of 200 ms, one thread"
	return []row{
		{"20 `fifteen` boards beside 30 boards of 2 s, one thread", fmt.Sprintf("%.3g s", c[0].seconds), "whole process"},
		{"Search time of two heavy batches of one priority", fmt.Sprintf("%.2f to 1", c[1].said), from},
		{"The same, `high` against `normal`", fmt.Sprintf("%.2f to 1", c[2].said), from},
	}
}

// searchTimeRatio says how much search time the second batch to be submitted
// gets in 15 seconds, for each second of the first's.
func (b *bench) searchTimeRatio(second, first producer.Config) side {
	return func() cost {
		f := b.sharedFleet()
		defer f.stop()
		configs := []producer.Config{first, second}
		var ids []string
		for _, config := range configs {
			ids = append(ids, submitEndless(f.producer(config), 1000))
		}
		searched := func(after time.Duration) (seconds [2]float64) {
			time.Sleep(after)
			for i, id := range ids {
				status, err := f.producer(producer.Config{}).Batch(context.Background(), id)
				must(err)
				seconds[i] = float64(status.Answered) * configs[i].Timeout.Seconds()
			}
			return seconds
		}
		defer f.worker().stop()
		// The first search also prepares the worker's solver, which is no search time.
		start, end := searched(2*time.Second), searched(15*time.Second)
		return cost{said: (end[1] - start[1]) / (end[0] - start[0])}
	}
}

// waitingBatches gives the same 20,000 boards to a worker as few batches and as many.
func (b *bench) waitingBatches() []row {
	const boards = 20_000
	peaks := func(batches int) side {
		return func() cost {
			f := b.sharedFleet()
			p := f.producer(producer.Config{Timeout: 10 * time.Millisecond})
			for range batches {
				submitEndless(p, boards/batches)
			}
			w := f.worker()
			time.Sleep(10 * time.Second)
			return cost{megabytes: w.stop().megabytes, said: f.stop().megabytes}
		}
	}
	c := b.compare(peaks(1000), peaks(10))
	return []row{
		asMuch("Peak memory of a worker with 1,000 batches waiting, against 10", c[0].megabytes, c[1].megabytes),
		asMuch("The same of the broker", c[0].said, c[1].said),
	}
}

// idleWorker counts all that a worker publishes in a minute, which is longer than any of its polls.
func (b *bench) idleWorker() []row {
	c := b.compare(func() cost {
		f := b.sharedFleet()
		defer f.stop()
		defer f.worker().stop()
		time.Sleep(2 * time.Second) // for it to make its consumers
		var requests atomic.Int64
		for _, subject := range []string{"$JS.API.>", "$JS.ACK.>", "fewest.>"} {
			_, err := f.conn.Subscribe(subject, func(*nats.Msg) { requests.Add(1) })
			must(err)
		}
		time.Sleep(time.Minute)
		return cost{said: float64(requests.Load())}
	})[0]
	return []row{{"Requests of an idle worker that is alone", fmt.Sprintf("%.2f a second", c.said/60), fmt.Sprintf("%.0f in a minute", c.said)}}
}

func asMuch(what string, a, b float64) row {
	return row{what, fmt.Sprintf("%.2f times as much", a/b), fmt.Sprintf("%.0f MB against %.0f MB", a, b)}
}

// largeFleetBoard is how long each board takes a simulated worker of a large fleet.
const largeFleetBoard = 100 * time.Millisecond

// largeFleets gives each simulated worker half a minute of boards.
func (b *bench) largeFleets() (rows []row) {
	for _, workers := range []int{500, 1000} {
		count := workers * int(30*time.Second/largeFleetBoard)
		boards := b.file(fmt.Sprintf("tenth-second-%d.jsonl", count), func(w io.Writer) {
			// The producer forecasts these within a factor of two.
			var some []solver.Instance
			for random := sample.New(1); len(some) < 100; {
				board := random.Walk(5, 5, 150)
				if expected, _ := board.Effort(); expected > largeFleetBoard/2 && expected < 2*largeFleetBoard {
					some = append(some, board)
				}
			}
			_, err := w.Write(slices.Repeat(sample.Lines(some...), count/len(some)))
			must(err)
		})
		c := b.compare(func() cost { return b.onFleet(boards, 1, self(), fmt.Sprint("simulate", workers)) })[0]
		rows = append(rows, row{
			fmt.Sprintf("%d boards of 100 ms, %d simulated workers: share of their time in searches", count, workers),
			fmt.Sprintf("%.1f%%", 100*float64(count)*largeFleetBoard.Seconds()/(float64(workers)*c.seconds)),
			fmt.Sprintf("%.3g s", c.seconds),
		})
	}
	return rows
}
