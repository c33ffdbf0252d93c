//go:build unix

package e2e

import (
	"bytes"
	"slices"
	"strings"
	"testing"

	"github.com/fewest/fewest/internal/sample"
)

func TestOutputIsTheSameWithAnyWorkers(t *testing.T) {
	f := newFleet(t).startBroker()
	f.open()
	input := writeFile(t, slices.Concat(head, tail))
	for _, workers := range []string{"1", "2", "8"} {
		matchesUndisturbed(t, output(t, "", "solve", input, "--workers", workers))
		matchesUndisturbed(t, f.run("", "solve", input, "--workers", workers).stdout)
	}
	for range 3 {
		f.worker()
		matchesUndisturbed(t, f.run("", "solve", input).stdout)
	}
}

func TestAnyStartOrder(t *testing.T) {
	f := newFleet(t)
	p, marbles := f.start("solve"), f.start("worker", "--kinds", "marble")
	// Until the server is up, the producer reads only as far as its first row, and a pipe holds little.
	firstRow := bytes.IndexByte(head, '\n') + 1
	p.feed(head[:firstRow])
	p.logs("waiting for the server")
	marbles.logs("waiting for the server")
	f.startBroker()
	p.feed(head[firstRow:])
	p.logs("no worker serves puzzle boards")
	marbles.logs(`"batch":"[^"]+","index":1,"kind":"marble","status":"\w+",("length":\d+,)?"worker":"[^"]+"`)
	f.worker("--kinds", "puzzle")
	f.finish(p)
	if strings.Contains(marbles.stderr.String(), `"kind":"puzzle"`) {
		t.Error("the marble worker solved a puzzle")
	}
}

func TestCheapBoardsPassLongSearches(t *testing.T) {
	f := newFleet(t).startBroker()
	f.worker()
	p := f.midBatch() // the worker's one thread is taken until finish
	random := sample.New(4)
	cheap := string(sample.Lines(append(random.Mixed(1000), random.Walk(4, 4, 20), random.Walk(8, 8, 20), random.Marble(6, 6, "RRBO"))...))
	sameLines(t, f.run(cheap, "solve").stdout, output(t, cheap, "solve"))
	f.finish(p)
}

func TestHardBoardsSpreadOverIdleWorkers(t *testing.T) {
	f := newFleet(t).startBroker()
	f.worker("--name", "a")
	p := f.start("solve")
	for _, limit := range []string{"90", "91", "92"} { // equal rows would share one search
		p.feed([]byte(strings.Replace(tableBoard, "}", `,"max_moves":`+limit+"}", 1)))
	}
	f.worker("--name", "b")
	f.worker("--name", "c")
	eventually(t, "each worker holds a board", func() bool {
		busy := 0
		for _, w := range f.status().Workers {
			busy += min(w.Busy, 1)
		}
		return busy == 3
	})
	f.open()
	p.await(&p.stdout, 3, `"solved"`)
}
