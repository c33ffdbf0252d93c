//go:build unix

package main

import (
	"os/exec"
)

// releasedCommit is the last release.
const releasedCommit = "9fcdf1e"

// released builds the last release from the git history, or returns false if that lacks it.
func (b *bench) released() (string, bool) {
	source := b.path("release-" + releasedCommit)
	if exists(source + "/fewest") {
		return source + "/fewest", true
	}
	if exec.Command("git", "cat-file", "-e", releasedCommit).Run() != nil {
		return "", false
	}
	const script = `mkdir -p "$2" && git archive "$1" | tar -x -C "$2" && go -C "$2" build -buildvcs=false ./cmd/fewest`
	execute("sh", "-c", script, "sh", releasedCommit, source)
	return source + "/fewest", true
}

func (b *bench) againstRelease() (rows []row) {
	released, found := b.released()
	if !found {
		return []row{{"The last release", "not measured", "it needs the git history"}}
	}
	eight := b.boards("eight", million)
	b.fewest("tables", "build")()
	b.process("", released, "tables", "build")()
	warm := func(program string, args ...string) side { return b.process("", program, args...) }
	for _, run := range []struct {
		what string
		side func(program string, args ...string) side
		args []string
	}{
		{"1,000,000 `eight` boards", warm, []string{"solve", eight}},
		{"The same as CSV", warm, []string{"solve", b.respelled(eight, ".csv", asCells)}},
		{"The same as text", warm, []string{"solve", b.respelled(eight, ".txt", asTiles)}},
		{"1,000,000 `marble` boards", warm, []string{"solve", b.boards("marble", million)}},
		{"One 3x3 board", warm, []string{"solve", b.boards("eight", 1)}},
		{"2,000 `fifteen` boards on one thread", warm, []string{"solve", "--workers", "1", b.boards("fifteen", 2000)}},
		{"Grading 100,000 3x3 answers", warm, []string{"grade", b.answers(), "--moves-field", "moves"}},
		{"Generating 10,000 4x4 boards", b.coldRun, genFifteen},
		{"Building the tables of 4x4", b.coldRun, []string{"tables", "build"}},
	} {
		c := b.compare(run.side(b.path("fewest"), run.args...), run.side(released, run.args...))
		rows = append(rows, asLong(run.what+", against the last release", c[0].seconds, c[1].seconds))
	}
	return rows
}
