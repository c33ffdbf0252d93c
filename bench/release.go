//go:build unix

package main

import (
	"fmt"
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
		return []row{{"Small boards, against the last release", "not measured", "it needs the git history"}}
	}
	for _, batch := range []struct {
		family string
		rows   int
	}{{"eight", million}, {"marble", million}, {"eight", 1}} {
		boards := b.boards(batch.family, batch.rows)
		c := b.compare(b.fewest("solve", boards), b.process("", released, "solve", boards))
		rows = append(rows, asLong(fmt.Sprintf("%d `%s` boards, against the last release", batch.rows, batch.family), c[0].seconds, c[1].seconds))
	}
	return rows
}
