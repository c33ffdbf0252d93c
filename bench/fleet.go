//go:build unix

package main

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"strconv"
	"syscall"
)

// simulatedWorkers each have a connection of their own.
const simulatedWorkers = 64

// A server is a process that runs until it is told to stop.
type server struct {
	url  string // of a broker
	stop func() cost
}

// serve starts a program and waits until it logs that it is ready.
func (b *bench) serve(program string, args ...string) server {
	cmd := b.command(program, args...)
	stderr, err := cmd.StderrPipe()
	must(err)
	must(cmd.Start())
	lines := bufio.NewReader(stderr)
	var event struct{ Message, URL string }
	for event.Message != "broker ready" && event.Message != "worker ready" {
		line, err := lines.ReadBytes('\n')
		must(err)
		must(json.Unmarshal(line, &event))
	}
	return server{event.URL, func() cost {
		must(cmd.Process.Signal(syscall.SIGTERM))
		last, _ := io.ReadAll(lines) // a broken pipe would show in Wait
		must(cmd.Wait())
		c := costOf(cmd.ProcessState)
		c.said, _ = strconv.ParseFloat(string(last), 64)
		return c
	}}
}

func (b *bench) broker() server {
	must(os.RemoveAll(b.path("store")))
	return b.serve(b.path("fewest"), "broker", "--listen", "127.0.0.1:0", "--store", b.path("store"))
}

// onFleet solves a file with one-thread worker processes, and returns the producer's cost and the broker's.
func (b *bench) onFleet(boards string, workers int) (producer, broker cost) {
	hub := b.broker()
	defer func() { broker = hub.stop() }()
	for range workers {
		defer b.serve(b.path("fewest"), "worker", "--server", hub.url, "--workers", "1", "--log-results=false").stop()
	}
	return b.fewest("solve", "--server", hub.url, boards)(), broker
}

func (b *bench) twoProcesses() []row {
	b.fewest("tables", "build")()
	with := func(workers int) side {
		return func() cost {
			producer, _ := b.onFleet(b.boards("fifteen", 10_000), workers)
			return producer
		}
	}
	c := b.compare(with(2), with(1))
	return []row{faster("10,000 `fifteen` boards, two one-thread worker processes against one", c[0].seconds, c[1].seconds)}
}

func (b *bench) rowCosts() (rows []row) {
	b.fewest("tables", "build")()
	for _, batch := range []struct {
		family string
		rows   int
	}{{"eight", million}, {"marble", million}, {"fifteen", 10_000}} {
		c := b.compare(func() cost {
			producer, broker := b.onFleet(b.boards(batch.family, batch.rows), 2)
			return cost{cpu: producer.cpu, said: broker.cpu}
		})[0]
		perRow := 1e6 / float64(batch.rows)
		rows = append(rows, row{
			fmt.Sprintf("Processor time of one `%s` row", batch.family),
			fmt.Sprintf("producer %.2g µs, broker %.2g µs", c.cpu*perRow, c.said*perRow),
			fmt.Sprintf("%d rows, file store, two worker processes", batch.rows),
		})
	}
	return rows
}

func (b *bench) simulatedFleet() []row {
	const boards = million
	c := b.compare(func() cost {
		hub := b.broker()
		workers := b.serve(self(), "simulate", hub.url)
		c := b.fewest("solve", "--server", hub.url, b.boards("fifteen", boards))()
		c.said = workers.stop().said / (simulatedWorkers * c.seconds)
		c.cpu = hub.stop().cpu
		return c
	})[0]
	return []row{{
		fmt.Sprintf("1,000,000 `fifteen` boards, %d simulated workers: share of their time in searches", simulatedWorkers),
		fmt.Sprintf("%.1f%%", 100*c.said), fmt.Sprintf("%.3g s; broker %.2g µs a row", c.seconds, c.cpu*1e6/boards),
	}}
}
