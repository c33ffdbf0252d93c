//go:build unix

package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
)

func (b *bench) analysis() (rows []row) {
	b.fewest("tables", "build")()
	for _, c := range []struct {
		what, family string
		boards       int
	}{{"1,000,000", "eight", million}, {"1,000,000", "marble", million}, {"2,000", "fifteen", 2000}} {
		boards := b.boards(c.family, c.boards)
		costs := b.compare(b.fewest("solve", "--analyze", boards), b.fewest("solve", boards))
		rows = append(rows, asLong(fmt.Sprintf("%s `%s` boards with `--analyze`, against without", c.what, c.family), costs[0].seconds, costs[1].seconds))
	}
	return rows
}

// bestEffort runs once, since it takes 25 minutes and measures lengths.
func (b *bench) bestEffort() (rows []row) {
	const what = "DeepCubeA's %s boards with `--best-effort`, 10 s on one thread"
	path := filepath.Join(b.shared, "data", "deepcubea.jsonl")
	if !exists(path) {
		return unmeasured(fmt.Sprintf(what, "150"))
	}
	b.fewest("tables", "build", "--shape", "5x5")()
	err := b.command(b.path("fewest"), "solve", path, "--best-effort", "--timeout", "10s", "--workers", "1", "--keep", "--force", "-o", b.path("out")).Run()
	const someGaveUp = 3
	if exit, ok := errors.AsType[*exec.ExitError](err); !ok || exit.ExitCode() != someGaveUp {
		must(err)
	}
	results, err := os.Open(b.path("out"))
	must(err)
	defer results.Close()

	var bySide [11]struct{ boards, published, found float64 }
	for decoder := json.NewDecoder(results); ; {
		var result struct {
			Board      []json.RawMessage
			Published  float64
			Length     float64 `json:"fewest_length"`
			UpperBound float64 `json:"fewest_upper_bound"`
		}
		err := decoder.Decode(&result)
		if errors.Is(err, io.EOF) {
			break
		}
		must(err)
		sum := &bySide[len(result.Board)]
		sum.boards, sum.published, sum.found = sum.boards+1, sum.published+result.Published, sum.found+result.Length+result.UpperBound
	}
	for side, sum := range bySide {
		if sum.boards > 0 {
			rows = append(rows, row{
				fmt.Sprintf(what, fmt.Sprintf("%.0f %dx%d", sum.boards, side, side)), fmt.Sprintf("%+.1f%%", 100*(sum.found/sum.published-1)),
				fmt.Sprintf("%.2f moves against its %.2f", sum.found/sum.boards, sum.published/sum.boards),
			})
		}
	}
	return rows
}
