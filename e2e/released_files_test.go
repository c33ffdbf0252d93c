//go:build unix

package e2e

// These tests open the files that releases wrote. See testdata/released/README.md.

import (
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

const (
	recorded      = "testdata/released/"
	releasedInput = recorded + "boards.jsonl"
	// hardInput has an easy board, a puzzle that takes some tenths of a second, and a marble board that needs memory.
	hardInput = recorded + "hard.jsonl"
)

// releasedCommands has the command behind each recorded output.
var releasedCommands = map[string]string{
	"solve.jsonl":       "solve " + releasedInput,
	"analyze.jsonl":     "solve " + releasedInput + " --analyze",
	"length-only.jsonl": "solve " + releasedInput + " --length-only",
	"states.csv":        "solve " + releasedInput + " --notation tile --states --output-format csv",
	"keep.csv":          "solve " + releasedInput + " --keep --notation numbers --output-format csv",
	"grade.jsonl":       "grade " + releasedInput + " --moves-field reply",
	"gen.jsonl":         "gen puzzle --shape 4x4 --length 18-21 --count 8",
}

// eachRecorded runs a test on every file that has this name in a release's folder.
func eachRecorded(t *testing.T, name string, test func(t *testing.T, path string)) {
	t.Helper()
	paths, err := filepath.Glob(recorded + "*/" + name)
	if len(paths) == 0 {
		t.Fatalf("no release has %s (%v)", name, err)
	}
	for _, path := range paths {
		t.Run(strings.TrimPrefix(path, recorded), func(t *testing.T) { test(t, path) })
	}
}

// copyOutput copies a recorded output, with its resume file if it has one, to where a test may change it.
func copyOutput(t *testing.T, path string) string {
	t.Helper()
	dir := t.TempDir()
	files, err := filepath.Glob(path + "*")
	check(t, err)
	for _, file := range files {
		save(t, filepath.Join(dir, filepath.Base(file)), readFile(t, file))
	}
	return filepath.Join(dir, filepath.Base(path))
}

// wasResumed checks that a run on releasedInput went on from the rows that its file had.
func wasResumed(t *testing.T, got outcome) {
	t.Helper()
	if got.status != 3 || !regexp.MustCompile(`"resumed":[67],`).MatchString(got.stderr) {
		t.Errorf("got %+v", got)
	}
}

func TestReleasedCommandsGiveTheSameBytes(t *testing.T) {
	t.Parallel()
	for name, args := range releasedCommands {
		sameLines(t, run(t, "", strings.Fields(args)...).stdout, readFile(t, recorded+name))
	}
}

func TestReleasedRunsAreResumed(t *testing.T) {
	t.Parallel()
	runs := map[string]string{"pipe.jsonl": "solve"}
	for _, name := range []string{"solve.jsonl", "analyze.jsonl", "length-only.jsonl", "states.csv", "keep.csv", "grade.jsonl"} {
		runs[name] = releasedCommands[name]
	}
	input := readFile(t, releasedInput)
	for name, args := range runs {
		whole := run(t, input, strings.Fields(args)...).stdout
		eachRecorded(t, "cut-"+name, func(t *testing.T, path string) {
			t.Helper()
			out := copyOutput(t, path)
			wasResumed(t, run(t, input, append(strings.Fields(args), "-o", out, "--resume")...))
			sameLines(t, readFile(t, out), whole)
		})
	}
}

func TestReleasedRowsThatGaveUpAreRetried(t *testing.T) {
	t.Parallel()
	for name, flags := range map[string][]string{
		"gave-up.jsonl": nil, "gave-up-keep.csv": {"--keep"}, "gave-up-best-effort.jsonl": {"--best-effort"},
	} {
		args := append([]string{"solve", hardInput, "--workers", "1"}, flags...)
		whole := filepath.Join(t.TempDir(), name)
		output(t, "", append(args, "-o", whole)...)
		eachRecorded(t, name, func(t *testing.T, path string) {
			t.Helper()
			out := copyOutput(t, path)
			output(t, "", append(args, "-o", out, "--resume", "--retry")...)
			sameLines(t, readFile(t, out), readFile(t, whole))
		})
	}
}

// A microsecond of search proves and finds less than the recorded rows have.
func TestAHastyRetryKeepsWhatAReleaseFound(t *testing.T) {
	t.Parallel()
	for name, flags := range map[string][]string{"gave-up.jsonl": nil, "gave-up-best-effort.jsonl": {"--best-effort"}} {
		path := recorded + "7a4a16c/" + name
		out := copyOutput(t, path)
		run(t, "", append([]string{"solve", hardInput, "-o", out, "--resume", "--retry", "--timeout", "1us"}, flags...)...)
		isNoWorse(t, readFile(t, out), readFile(t, path))
	}
}

// isNoWorse compares the bounds of the hard puzzle in two outputs of hardInput.
func isNoWorse(t *testing.T, after, before string) {
	t.Helper()
	is, was := resultOf(t, strings.Split(after, "\n")[1]), resultOf(t, strings.Split(before, "\n")[1])
	lostMoves := was.FoundMoves != "" && (is.FoundMoves == "" || len(is.FoundMoves) > len(was.FoundMoves))
	if !is.Status.Answered() && (is.LowerBound < was.LowerBound || lostMoves) {
		t.Errorf("a retry turned %+v into %+v", was, is)
	}
}
