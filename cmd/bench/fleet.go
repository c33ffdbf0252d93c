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
	kill func() cost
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
	}, func() cost {
		must(cmd.Process.Kill())
		_ = cmd.Wait() // it says that it was killed
		return costOf(cmd.ProcessState)
	}}
}

func (b *bench) broker() server {
	must(os.RemoveAll(b.path("store")))
	return b.serve(b.path("fewest"), "broker", "--listen", "127.0.0.1:0", "--store", b.path("store"))
}

// onFleet solves a file on a broker with n worker processes, each a program
// whose last argument is the broker's URL. It returns the producer's cost, with the others' beside it.
func (b *bench) onFleet(boards string, n int, program string, args ...string) (c cost) {
	hub := b.broker()
	defer func() { c.brokerCPU = hub.stop().cpu }()
	for range n {
		w := b.serve(program, append(args, hub.url)...)
		defer func() {
			spent := w.stop()
			c.workersCPU, c.said = c.workersCPU+spent.cpu, c.said+spent.said
		}()
	}
	return b.fewest("solve", "--server", hub.url, boards)()
}

// withWorkers is onFleet with real workers of one thread.
func (b *bench) withWorkers(boards string, n int) side {
	return func() cost {
		return b.onFleet(boards, n, b.path("fewest"), "worker", "--workers", "1", "--log-results=false", "--server")
	}
}

func (b *bench) twoProcesses() []row {
	b.fewest("tables", "build")()
	boards := b.boards("fifteen", 10_000)
	c := b.compare(b.withWorkers(boards, 2), b.withWorkers(boards, 1))
	return []row{faster("10,000 `fifteen` boards, two one-thread worker processes against one", c[0].seconds, c[1].seconds)}
}

func perRow(c cost, rows int) string {
	microseconds := 1e6 / float64(rows)
	return fmt.Sprintf("producer %.3g µs, broker %.3g µs", c.cpu*microseconds, c.brokerCPU*microseconds)
}

func (b *bench) rowCosts() (rows []row) {
	b.fewest("tables", "build")()
	for _, batch := range []struct {
		family string
		rows   int
	}{{"eight", million}, {"marble", million}, {"fifteen", 10_000}} {
		c := b.compare(b.withWorkers(b.boards(batch.family, batch.rows), 2))[0]
		rows = append(rows, row{
			fmt.Sprintf("Processor time of one `%s` row", batch.family),
			fmt.Sprintf("%s, workers %.3g µs", perRow(c, batch.rows), c.workersCPU*1e6/float64(batch.rows)),
			fmt.Sprintf("%d rows, file store, two worker processes", batch.rows),
		})
	}
	return rows
}

func (b *bench) simulatedFleet() []row {
	boards := b.boards("fifteen", million)
	c := b.compare(func() cost { return b.onFleet(boards, 1, self(), "simulate") })[0]
	return []row{{
		fmt.Sprintf("1,000,000 `fifteen` boards, %d simulated workers: share of their time in searches", simulatedWorkers),
		fmt.Sprintf("%.1f%%", 100*c.said/(simulatedWorkers*c.seconds)), fmt.Sprintf("%.3g s; a row: %s", c.seconds, perRow(c, million)),
	}}
}
