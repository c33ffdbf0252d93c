//go:build unix

package main

import (
	"fmt"
	"slices"
)

// againstOther runs the same commands with this tree's binary and with the one that -against names.
func (b *bench) againstOther() (rows []row) {
	if b.other == "" {
		return nil
	}
	eight := b.boards("eight", million)
	// Each binary has its own cache, since their tables may differ.
	caches := map[string]string{b.path("fewest"): b.path("tables"), b.other: b.path("other-tables")}
	warm := func(program string, args ...string) side {
		return b.process("", program, append(args, "--cache-dir", caches[program])...)
	}
	for program := range caches {
		warm(program, "tables", "build")()
	}
	for _, run := range []struct {
		what string
		side func(program string, args ...string) side
		args []string
	}{
		{"1,000,000 `eight` boards", warm, []string{"solve", eight}},
		{"The same as CSV", warm, []string{"solve", b.respelled(eight, ".csv", asCells)}},
		{"The same as text", warm, []string{"solve", b.respelled(eight, ".txt", asTiles)}},
		{"The same with `--keep`", warm, []string{"solve", eight, "--keep"}},
		{"The same with `--analyze`", warm, []string{"solve", eight, "--analyze"}},
		{"1,000,000 `marble` boards", warm, []string{"solve", b.boards("marble", million)}},
		{"One 3x3 board", warm, []string{"solve", b.boards("eight", 1)}},
		{"2,000 `fifteen` boards on one thread", warm, []string{"solve", "--workers", "1", b.boards("fifteen", 2000)}},
		{"Grading 100,000 3x3 answers", warm, []string{"grade", b.answers(), "--moves-field", "moves"}},
		{"Generating 10,000 4x4 boards", b.coldRun, genFifteen},
		{"Building the tables of 4x4", b.coldRun, []string{"tables", "build"}},
	} {
		runs := b.inTurn(run.side(b.path("fewest"), run.args...), run.side(b.other, run.args...))
		ours, theirs := runs[0], runs[1]
		rows = append(rows, row{
			run.what + ", against the other binary",
			fmt.Sprintf("time %s, processor %s, memory %s",
				ratios(ours, theirs, wallTime), ratios(ours, theirs, processorTime), ratios(ours, theirs, peakMemory)),
			seconds(median(ours, wallTime), median(theirs, wallTime)),
		})
	}
	return rows
}

// ratios divides each of our runs by the other's run that came next, and gives the median, the least and the greatest.
func ratios(ours, theirs []cost, figure func(cost) float64) string {
	quotients := make([]float64, len(ours))
	for i := range ours {
		quotients[i] = figure(ours[i]) / figure(theirs[i])
	}
	slices.Sort(quotients)
	return fmt.Sprintf("%.2f (%.2f to %.2f)", quotients[len(quotients)/2], quotients[0], quotients[len(quotients)-1])
}
