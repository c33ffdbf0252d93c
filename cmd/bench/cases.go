//go:build unix

package main

import (
	"fmt"
	"io"
	"os"
)

const million = 1_000_000

// A row is one line of the table.
type row struct{ what, figure, from string }

var cases = []struct {
	name    string
	measure func(*bench) []row
}{
	{"marble", (*bench).marble},
	{"marbles", (*bench).marbles},
	{"boxoban", (*bench).boxoban},
	{"single", (*bench).singleMessages},
	{"ceiling", (*bench).ceiling},
	{"fifteen", (*bench).fifteen},
	{"proof", (*bench).proofs},
	{"any-shortest", (*bench).anyShortest},
	{"analyze", (*bench).analysis},
	{"effort", (*bench).bestEffort},
	{"length", (*bench).longBatch},
	{"start", (*bench).oneBoard},
	{"tables", (*bench).tables},
	{"tables5", (*bench).largeTables},
	{"formats", (*bench).formats},
	{"grade", (*bench).gradeAndGen},
	{"python", (*bench).python},
	{"unlabelled", (*bench).unlabelled},
	{"processes", (*bench).twoProcesses},
	{"hard", (*bench).oneHardBoard},
	{"split", (*bench).splitFleets},
	{"costs", (*bench).rowCosts},
	{"simulated", (*bench).simulatedFleet},
	{"large", (*bench).largeFleets},
	{"sharing", (*bench).sharing},
	{"waiting", (*bench).waitingBatches},
	{"idle", (*bench).idleWorker},
	{"against", (*bench).againstOther},
}

func seconds(a, b float64) string { return fmt.Sprintf("%.3g s against %.3g s", a, b) }

func faster(what string, ours, theirs float64) row {
	return row{what, fmt.Sprintf("%.3g times as fast", theirs/ours), seconds(ours, theirs)}
}

func asLong(what string, a, b float64) row {
	return row{what, fmt.Sprintf("%.3g times as long", a/b), seconds(a, b)}
}

func unmeasured(what string) []row {
	return []row{{what, "not measured", "it needs g++ and the shared folder"}}
}

func (b *bench) marble() []row {
	const what = "1,000,000 `marble` boards, against `marble-loop`"
	loop, ok := b.reference("marble-loop", "loop.cpp", "-DMARBLE")
	if !ok {
		return unmeasured(what)
	}
	boards := b.boards("marble", million)
	c := b.compare(b.fewest("solve", boards), b.process(b.respelled(boards, ".contest", asContest), loop))
	r := faster(what, c[0].seconds, c[1].seconds)
	r.from += fmt.Sprintf("; peak %.0f MB", c[0].megabytes)
	return []row{r}
}

func (b *bench) singleMessages() []row {
	boards := b.boards("eight", million)
	c := b.compare(b.fewest("solve", boards), b.role("single", boards))
	return []row{faster("1,000,000 `eight` boards, against one message an instance", c[0].seconds, c[1].seconds)}
}

func (b *bench) ceiling() []row {
	boards := b.boards("eight", million)
	c := b.compare(b.fewest("solve", boards), b.role("echo", boards))
	return []row{{
		"1,000,000 `eight` boards, as a share of the ceiling's rate",
		fmt.Sprintf("%.0f%%", 100*c[1].seconds/c[0].seconds), seconds(c[0].seconds, c[1].seconds),
	}}
}

func (b *bench) longBatch() []row {
	short, long := b.boards("mixed", million), b.boards("mixed", 10*million)
	c := b.compare(b.fewest("solve", long), b.fewest("solve", short), b.role("store", long), b.role("store", short))
	return []row{
		asLong("10,000,000 `mixed` rows against 1,000,000: time", c[0].seconds, c[1].seconds),
		asMuch("The same: peak memory, the embedded store included", c[0].megabytes, c[1].megabytes),
		asMuch("The same: the embedded store's peak size", c[2].said, c[3].said),
	}
}

func (b *bench) oneBoard() []row {
	const what = "One 3x3 board of 31 moves, whole process, against `boj1525.cpp`"
	baseline, ok := b.reference("boj1525", "boj1525.cpp")
	if !ok {
		return unmeasured(what)
	}
	board := b.file("hardest.txt", func(w io.Writer) { fmt.Fprint(w, "8 6 7\n2 5 4\n3 0 1\n") })
	c := b.compare(b.process(board, b.path("fewest"), "solve", "--judge", "1525"), b.process(board, baseline))
	return []row{faster(what, c[0].seconds, c[1].seconds)}
}

// cold runs fewest with an empty cache.
func (b *bench) cold(args ...string) side { return b.coldRun(b.path("fewest"), args...) }

func (b *bench) coldRun(program string, args ...string) side {
	return func() cost {
		must(os.RemoveAll(b.path("cold")))
		return b.process("", program, append(args, "--cache-dir", b.path("cold"))...)()
	}
}

func absolute(what string, c cost) row {
	return row{what, fmt.Sprintf("%.3g s", c.seconds), fmt.Sprintf("peak %.0f MB", c.megabytes)}
}

func (b *bench) formats() []row {
	boards := b.boards("eight", million)
	c := b.compare(b.fewest("solve", boards),
		b.fewest("solve", b.respelled(boards, ".csv", asCells)), b.fewest("solve", b.respelled(boards, ".txt", asTiles)))
	return []row{
		asLong("1,000,000 `eight` boards as CSV, against JSON Lines", c[1].seconds, c[0].seconds),
		asLong("The same as text", c[2].seconds, c[0].seconds),
	}
}

var genFifteen = []string{"gen", "puzzle", "--shape", "4x4", "--length", "20-40", "--count", "10000", "--seed", "1"}

// answers returns a file of 100,000 3x3 boards with their moves.
func (b *bench) answers() string {
	path := b.path("answers.jsonl")
	b.fewest("gen", "puzzle", "--shape", "3x3", "--count", "100000", "--seed", "1", "-o", path)()
	return path
}

func (b *bench) gradeAndGen() []row {
	answers := b.answers()
	c := b.compare(b.fewest("grade", answers, "--moves-field", "moves"), b.fewest("solve", answers), b.cold(genFifteen...))
	return []row{
		asLong("Grading 100,000 3x3 answers, against solving them", c[0].seconds, c[1].seconds),
		absolute("Generating 10,000 4x4 boards of length 20-40, from an empty cache", c[2]),
	}
}
