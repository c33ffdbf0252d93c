package main

import (
	"math"
	"strings"
	"testing"
	"time"

	"github.com/fewest/fewest/producer"
)

func busyFleet(batches int) producer.Status {
	status := producer.Status{
		Queue: map[string]uint64{"puzzle.slow": 120}, BacklogSeconds: 1e9, OldestWaitSeconds: 1e6,
		Workers: []producer.WorkerStatus{{
			Name: strings.Repeat("host.", 20), Kinds: []string{"puzzle", "marble", "sokoban"}, Threads: 128, Busy: 128,
			Refusals: []string{strings.Repeat("the server refuses ", 9) + strings.Repeat("x", 100)},
		}},
	}
	for range batches {
		b := producer.BatchStatus{
			Answered: 12_345_678, RowsPerSecond: 1e6, SecondsLeft: new(1e6), Threads: 1024,
			Statuses: map[string]int64{"solved": 12_000_000, "gave_up": 345_678},
			Searches: []producer.Search{{Index: 12_345_679, LowerBound: 116, Share: 0.5, Threads: 1024, Seconds: 1e7}},
		}
		b.ID, b.Name, b.Owner, b.State = "20261225-073116-k3f5x2abcd", strings.Repeat("盤面", 15), "someone@a-host", producer.Running
		b.Rows, b.Expires = 100_000_000, time.Now()
		status.Batches = append(status.Batches, b)
	}
	return status
}

func TestStatusFitsItsTerminal(t *testing.T) {
	for _, c := range []struct {
		batches, room int
		has, lacks    string
	}{
		{2, 80, "12345678/100000000", "someone@a-host"},
		{2, 80, "盤面盤", "345678 gave_up"},
		{1, 80, "owner: someone@a-host", "OWNER"},
		{2, 150, "345678 gave_up", "OWNER"},
		{2, math.MaxInt, "someone@a-host", "…"},
	} {
		lines := statusLines(busyFleet(c.batches), c.room)
		text := strings.Join(lines, "\n")
		for _, line := range lines {
			if columns := len([]rune(line)) + strings.Count(line, "盤") + strings.Count(line, "面"); columns > c.room {
				t.Errorf("%d columns are over %d: %s", columns, c.room, line)
			}
		}
		if !strings.Contains(text, c.has) || strings.Contains(text, c.lacks) || !strings.Contains(text, "20261225-073116-k3f5x2abcd  running") {
			t.Errorf("%+v gave\n%s", c, text)
		}
	}
}
