//go:build unix

package e2e

import (
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/creack/pty"

	"github.com/fewest/fewest/internal/sample"
)

func TestARetryKeepsItsRowsWhenItIsStopped(t *testing.T) {
	for _, signal := range []os.Signal{os.Interrupt, os.Kill} {
		t.Run(signal.String(), func(t *testing.T) {
			t.Parallel()
			out := filepath.Join(t.TempDir(), "out.jsonl")
			if got := run(t, retryInput, append([]string{"solve", "-o", out}, littleMemory...)...); got.status != 3 {
				t.Fatalf("no row gave up: %+v", got)
			}
			retry := start(t, "solve", "-o", out, "--resume", "--retry")
			retry.feed([]byte(retryInput)) // and it waits for more
			awaitLines(t, filepath.Join(filepath.Dir(out), ".out.jsonl.part"), 3)
			retry.signal(signal)
			retry.wait()

			// With so little memory the row cannot be solved again.
			output(t, retryInput, append([]string{"solve", "-o", out, "--resume"}, littleMemory...)...)
			sameLines(t, readFile(t, out), output(t, retryInput, "solve"))
		})
	}
}

func TestAnswersBehindAHardRowOutliveTheRun(t *testing.T) {
	for _, signal := range []os.Signal{os.Interrupt, os.Kill} {
		t.Run(signal.String(), func(t *testing.T) {
			t.Parallel()
			input, out := writeFile(t, string(sample.Lines(sample.New(1).Solvable(6, 6)))+retryInput), filepath.Join(t.TempDir(), "out.jsonl")
			hastily := slices.Concat([]string{"solve", input, "-o", out, "--resume", "--timeout", "100ms"}, littleMemory)
			if got := run(t, "", hastily...); !strings.Contains(got.stderr, `"gave_up":2`) {
				t.Fatalf("got %+v", got)
			}
			retry := start(t, "solve", input, "-o", out, "--resume", "--retry", "--workers", "2", "--timeout", "1h")
			awaitLines(t, filepath.Join(filepath.Dir(out), ".out.jsonl.answers"), 1)
			retry.signal(signal)
			retry.wait()

			// With so little memory the marble board cannot be solved again.
			if got := run(t, "", append(hastily, "--retry")...); !strings.Contains(got.stderr, `"gave_up":1`) {
				t.Errorf("got %+v", got)
			}
			if _, err := os.Stat(filepath.Join(filepath.Dir(out), ".out.jsonl.answers")); err == nil {
				t.Error("the answers are still beside the finished file")
			}
		})
	}
}

func TestARetryCompletesAGradedRow(t *testing.T) {
	t.Parallel()
	// The board is won in one tilt. The reply leads to a state whose search needs more than littleMemory.
	board := `["....................","OR..R....R....R.....",` + `"#..#......#.....#...",` + strings.Repeat(`"....#........#......","........#..........#","#.......B...#.......",`, 5) + `"...................."]`
	input, out := writeFile(t, `{"board":`+board+`,"reply":"DRDL"}`), filepath.Join(t.TempDir(), "out.jsonl")
	args := []string{"grade", input, "--moves-field", "reply", "-o", out, "--resume"}
	if got := run(t, "", slices.Concat(args, littleMemory)...); got.status != 3 || !strings.Contains(readFile(t, out), `"solved"`) || strings.Contains(readFile(t, out), "remaining") {
		t.Fatalf("got %+v and %s", got, readFile(t, out))
	}
	output(t, "", append(args, "--retry")...)
	sameLines(t, readFile(t, out), output(t, "", args[:4]...))
}

func TestAResumedGradeNoticesAllThatItsRowsDependOn(t *testing.T) {
	t.Parallel()
	const record = `{"board":"103425786","reply":"DRD","notation":"blank","best":3}` + "\n"
	args := []string{"grade", "--moves-field", "reply", "--shortest-field", "best", "--resume", "-o", filepath.Join(t.TempDir(), "out.jsonl")}
	p := start(t, args...)
	p.feed([]byte(record))
	awaitLines(t, args[len(args)-1], 1)
	p.kill()
	for was, is := range map[string]string{"DRD": "DRU", "blank": "tile", ":3": ":1"} {
		if got := run(t, strings.Replace(record, was, is, 1), args...); got.status != 2 || !strings.Contains(got.stderr, "differs at row 1") {
			t.Errorf("%s for %s gave %+v", is, was, got)
		}
	}
	if got := run(t, record+record, args...); got.status != 0 || !strings.Contains(got.stderr, `"resumed":1,`) {
		t.Errorf("the same record gave %+v", got)
	}
}

const oneLevel = `{"board":["@$."]}` + "\n"

func TestNoFormatLosesThePushesOfALaterLevel(t *testing.T) {
	t.Parallel()
	const want = ",sokoban,solved,1,R,1,"
	if got := run(t, "", "solve", writeFile(t, `{"board":["@$$."]}`+"\n"+oneBoard+"\n"+oneLevel), "--output-format", "csv"); !strings.Contains(got.stdout, want) {
		t.Errorf("a mixed file gave %+v", got)
	}
	late := writeFile(t, strings.Repeat(oneBoard+"\n", 10_000)+oneLevel)
	if got := run(t, "", "solve", late, "--output-format", "csv"); got.status != 2 || !strings.Contains(got.stderr, "--pushes") {
		t.Errorf("a late level gave status %d and %s", got.status, got.stderr)
	}
	if !strings.Contains(output(t, "", "solve", late, "--output-format", "csv", "--pushes"), want) {
		t.Error("--pushes gave no column")
	}
	table := filepath.Join(t.TempDir(), "out.parquet")
	output(t, "", "solve", late, "--keep", "-o", table)
	if !strings.Contains(output(t, "", "solve", table, "--keep"), `"previous_fewest_pushes":1`) {
		t.Error("Parquet has no pushes")
	}
}

func TestASubmittedBatchKeepsItsSourceAndItsPushes(t *testing.T) {
	f := newFleet(t).startBroker()
	f.worker()
	input := oneBoard + "\n" + oneLevel
	want := output(t, input, "solve", "--output-format", "csv", "--with-source")
	if !strings.Contains(want, ",sokoban,solved,1,R,1,,-,2,") {
		t.Fatalf("solve gave %s", want)
	}
	sameLines(t, f.run("", "results", f.submit(input), "--output-format", "csv", "--with-source").stdout, want)
	sameLines(t, f.run("", "results", f.submit(input, "--with-source"), "--output-format", "csv").stdout, want)
}

func TestNoControlCharacterReachesATerminal(t *testing.T) {
	t.Parallel()
	input := filepath.Join(t.TempDir(), "a\u009b.jsonl")
	check(t, os.WriteFile(input, []byte(`{"id":"a\u009b","g":"a\u009b","board":"103425786","reply":"DRD"}`), 0o600))
	for _, args := range [][]string{
		{"inspect", input, "--json"},
		{"grade", input, "--moves-field", "reply", "--group-by", "g", "--summary", "-", "-o", os.DevNull, "--log-format", "json"},
	} {
		screen, terminal, err := pty.Open()
		check(t, err)
		cmd := command(t, args...)
		cmd.Stdout, cmd.Stderr = terminal, terminal
		check(t, cmd.Start())
		check(t, terminal.Close())
		shown, _ := io.ReadAll(screen) // it ends with an error when the process exits
		check(t, cmd.Wait())
		check(t, screen.Close())
		if text := string(shown); strings.Contains(text, "\u009b") || !strings.Contains(text, `a\u009b`) {
			t.Errorf("%s showed %q", args[0], text)
		}
	}
}

func TestSystemAFinishedOutputIsOnDisk(t *testing.T) {
	needs(t, "strace")
	t.Parallel()
	input := writeFile(t, oneBoard+"\n")
	for name, want := range map[string][]string{
		// The journal marks the file as unfinished from before its first row until after its sync.
		"out.jsonl":   {"fsync out.jsonl.resume", "fsync d", "write out.jsonl", "fsync out.jsonl", "unlinkat out.jsonl.resume", "fsync d"},
		"out.parquet": {"write .out.parquet.part", "fsync .out.parquet.part", "rename .out.parquet.part", "fsync d"},
	} {
		folder := filepath.Join(t.TempDir(), "d")
		check(t, os.Mkdir(folder, 0o700))
		p, trace := traced(t, "write,fsync,unlinkat,renameat,renameat2,flock", "solve", input, "-o", filepath.Join(folder, name))
		p.exits(0, "summary")
		var calls []string
		for _, call := range regexp.MustCompile(`(?m)^\d+ +(write|fsync|unlinkat|rename|flock)\w*\(.*?(`+regexp.QuoteMeta(folder)+`[^>"]*)`).FindAllStringSubmatch(readFile(t, trace), -1) {
			calls = append(calls, call[1]+" "+filepath.Base(call[2]))
			// On CIFS, a lock on a file bars its holder's writes through any other descriptor.
			if (call[1] == "flock") != strings.HasSuffix(call[2], ".lock") && call[1] != "unlinkat" {
				t.Errorf("%s: the run both locks and writes a file: %s", name, call[0])
			}
		}
		rest := calls
		for _, step := range want {
			at := slices.Index(rest, step)
			if at < 0 {
				t.Fatalf("%s: %q is missing from its place in %q", name, step, calls)
			}
			rest = rest[at+1:]
		}
	}
}
