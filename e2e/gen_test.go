package e2e

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestGenGivesTheSameProvedBoardsOnAnyFleet(t *testing.T) {
	const count = 120
	remote := newFleet(t).startBroker()
	remote.open()
	remote.worker("--workers", "1")
	remote.worker("--workers", "2")
	for _, order := range []string{
		"puzzle --shape 2x4",
		"puzzle --shape 4x4 --length 14-21",
		"puzzle --shape 5x5 --length 18 --goal snail",
		"marble --reds 2 --length 3-6",
		"marble --shape 5x5 --length 3 --climb --minimal --walls 0.1",
		"sokoban --length 5-10",
	} {
		gen := func(flags string) string {
			return output(t, "", strings.Fields(fmt.Sprintf("gen %s --count %d %s", order, count, flags))...)
		}
		want := gen("--workers 1")
		sameLines(t, gen("--server "+remote.address), want)
		if gen("--seed 1") == want {
			t.Errorf("gen %s makes the same boards from two seeds", order)
		}
		summary := run(t, want, "grade", "--moves-field", "moves").stderr
		if !strings.Contains(summary, fmt.Sprintf(`"optimal":%d,`, count)) || !strings.Contains(summary, `"repeated":0,`) {
			t.Errorf("grading the boards of gen %s gives %s", order, summary)
		}
	}
}

func TestAKilledGenResumesToTheSameBytes(t *testing.T) {
	for name, order := range map[string]string{
		"out.jsonl": "marble --length 2-12 --count 2500 --unsolvable 0.1 --split test=0.1",
		"out.csv":   "sokoban --shape 6x7 --length 3-16 --count 2500 --notation lurd",
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			out, whole := filepath.Join(t.TempDir(), name), filepath.Join(t.TempDir(), name)
			gen := func(path, flags string) []string {
				return append(strings.Fields("gen "+order+" "+flags), "-o", path)
			}
			// The run cannot finish, since it blocks on its log once that is no longer read.
			p := command(t, gen(out, "--log-results")...)
			log, err := p.StderrPipe()
			check(t, errors.Join(err, p.Start()))
			for lines := bufio.NewScanner(log); lines.Scan(); {
				if text, _ := os.ReadFile(out); bytes.Count(text, []byte("\n")) > 2 {
					break
				}
			}
			check(t, p.Process.Kill())
			_ = p.Wait()
			check(t, os.Truncate(out, int64(len(readFile(t, out))-7)))

			for flags, refusal := range map[string]string{"": "--resume", "--resume --seed 1": "--seed", "--resume --prompt": "--prompt"} {
				if got := run(t, "", gen(out, flags)...); got.status != 2 || !strings.Contains(got.stderr, refusal) {
					t.Errorf("with %q the exit status is %d: %s", flags, got.status, got.stderr)
				}
			}
			output(t, "", gen(whole, "")...)
			for range 2 { // the second time the file is finished
				output(t, "", gen(out, "--resume")...)
				sameLines(t, readFile(t, out), readFile(t, whole))
			}
		})
	}
}
