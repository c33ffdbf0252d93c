package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestGradeCallsSolvesAnswersOptimal(t *testing.T) {
	t.Parallel()
	const rows = 1 + 300 + 100
	boards := `{"board":"1230"}` + "\n" +
		output(t, "", "gen", "puzzle", "--shape", "2x4", "--goal", "snail", "--count", "300") +
		output(t, "", "gen", "marble", "--reds", "2", "--count", "100")
	for _, notation := range []string{"blank", "tile", "numbers"} {
		for _, format := range []string{"jsonl", "csv", "parquet"} {
			solved := filepath.Join(t.TempDir(), "solved."+format)
			output(t, boards, "solve", "--keep", "--notation", notation, "-o", solved)
			graded := output(t, "", "grade", solved, "--moves-field", "fewest_moves", "--notation", notation)
			if got := strings.Count(graded, `"verdict":"optimal"`); got != rows {
				t.Errorf("%d of %d answers in %s, as %s, are optimal", got, rows, notation, format)
			}
		}
	}
}

// Answers that need a second search must not shift the index of later rows.
func TestGradeResumesToTheSameBytes(t *testing.T) {
	t.Parallel()
	const answer = `{"board":"103425786","a":"D"}` + "\n"
	answers, path := strings.Repeat(answer, 20), filepath.Join(t.TempDir(), "graded.jsonl")
	want := output(t, answers, "grade", "--moves-field", "a")

	interrupted := start(t, "grade", "--moves-field", "a", "-o", path)
	interrupted.feed([]byte(answers[:8*len(answer)]))
	eventually(t, "the first rows are written", func() bool {
		written, _ := os.ReadFile(path)
		return strings.Count(string(written), "\n") == 8
	})
	interrupted.kill()

	resume := []string{"grade", "--moves-field", "a", "-o", path, "--resume"}
	if got := run(t, strings.Replace(answers, `"D"`, `"L"`, 1), resume...); got.status != 2 {
		t.Errorf("resuming with another answer ends with status %d", got.status)
	}
	output(t, answers, resume...)
	sameLines(t, readFile(t, path), want)
}
