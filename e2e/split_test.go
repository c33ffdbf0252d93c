//go:build unix

package e2e

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/fewest/fewest/internal/sample"
	"github.com/fewest/fewest/producer"
)

// These are 6x6, so that they need no tables. The first takes a few tenths of a second.
var (
	splitBoard   = string(sample.Lines(sample.New(9).Walk(6, 6, 250)))
	endlessBoard = string(sample.Lines(sample.New(1).Solvable(6, 6)))
)

const (
	newBound = `"lower_bound":(\d+),.*no solution is shorter`
	wentOn   = `"search_time":"([^"]+)".*going on from a checkpoint`
)

func TestOneBoardOnSeveralThreadsGivesTheSameBytes(t *testing.T) {
	t.Parallel()
	boards := splitBoard
	for random := sample.New(1); strings.Count(boards, "\n") < 300; {
		boards += string(sample.Lines(random.Walk(2+random.IntN(4), 4+random.IntN(4), 80)))
	}
	got := run(t, boards, "solve", "--workers", "3", "--slice", "20us")
	if whole := output(t, boards, "solve", "--workers", "1", "--slice", "1h"); got.stdout != whole || got.status != 0 {
		sameLines(t, got.stdout, whole)
		t.Fatal(got.status, got.stderr)
	}
	if bounds := strings.Count(got.stderr, "no solution is shorter"); bounds < 10 {
		t.Errorf("only %d bounds were logged", bounds)
	}
}

// search waits until a batch's one long search has had this much time on this many threads.
func (f *fleet) search(batch string, seconds float64, threads int) (search producer.Search) {
	f.t.Helper()
	eventually(f.t, fmt.Sprintf("the search has had %g seconds, and has %d threads", seconds, threads), func() bool {
		searches := f.status(batch).Batches[0].Searches
		if len(searches) != 1 {
			return false
		}
		search = searches[0]
		return search.Seconds >= seconds && search.Threads == threads
	})
	return search
}

// checkpoints returns the search time in the latest checkpoint, if there is one.
func (f *fleet) checkpoints() (spent []time.Duration) {
	f.t.Helper()
	stream, err := f.jetStream().Stream(f.t.Context(), "FEWEST_BATCHES")
	check(f.t, err)
	if msg, err := stream.GetLastMsgForSubject(f.t.Context(), "fewest.batches.~search.*"); err == nil {
		var stored struct {
			Spent time.Duration `json:"spent_ns"`
		}
		check(f.t, json.Unmarshal([]byte(msg.Header.Get("Fewest-Leader")), &stored))
		spent = append(spent, stored.Spent)
	}
	return spent
}

// checkpointPast waits for a checkpoint with more search time than this.
func (f *fleet) checkpointPast(least time.Duration) (spent time.Duration) {
	f.t.Helper()
	eventually(f.t, "there is a new checkpoint", func() bool {
		for _, spent = range f.checkpoints() {
			return spent > least
		}
		return false
	})
	return spent
}

// goesOnFrom checks that a worker takes up a search with at least this much time behind it.
func (p *process) goesOnFrom(least time.Duration) {
	p.t.Helper()
	if spent, err := time.ParseDuration(p.logs(wentOn)[1]); err != nil || spent < least-time.Millisecond {
		p.t.Errorf("the search went on from %v, not from %v (%v)", spent, least, err)
	}
}

func TestLongSearchOutlivesItsLeaderAndTheBroker(t *testing.T) {
	f := newFleet(t).startBroker()
	leader := f.worker()
	batch := strings.TrimSpace(f.run(endlessBoard, "submit", "--timeout", "0").stdout)
	leader.logs(newBound)
	spent := f.checkpointPast(0)
	heir := f.worker()
	f.search(batch, 0, 2)
	leader.kill()
	heir.goesOnFrom(spent)

	f.broker.kill()
	f.startBroker()
	if search := f.search(batch, spent.Seconds(), 1); search.LowerBound < 100 {
		t.Errorf("the search is %+v", search)
	}
	eventually(t, "the table shows the search", func() bool { return strings.Contains(f.run("", "status").stdout, "LOWER BOUND") })

	// A batch of its own priority gets the one thread, and a cancelled search leaves only its checkpoint.
	if got := f.run(splitBoard, "solve"); got.status != 0 {
		t.Error(got.stderr)
	}
	f.run("", "cancel", batch)
	eventually(t, "the search is gone", func() bool {
		status := f.status()
		return len(status.Workers) == 1 && status.Workers[0].Busy == 0 && len(status.Queue) == 0 && len(f.checkpoints()) == 1
	})
}

func TestAnEmbeddedSearchGoesOnAfterCtrlCAndAKill(t *testing.T) {
	t.Parallel()
	cache, out := t.TempDir(), filepath.Join(t.TempDir(), "out.jsonl")
	args := []string{"solve", writeFile(t, endlessBoard), "-o", out, "--resume", "--workers", "1", "--cache-dir", cache, "--timeout"}
	files := func() []string {
		names, _ := filepath.Glob(filepath.Join(cache, "checkpoints", "*[^w]")) // one that ends in .new is being written
		return names
	}
	var saved string
	for i, signal := range []syscall.Signal{syscall.SIGINT, syscall.SIGKILL} {
		p := start(t, append(args, "0")...)
		eventually(t, "there is a new checkpoint", func() bool { return len(files()) == 1 && readFile(t, files()[0]) != saved })
		if i > 0 {
			p.goesOnFrom(spentIn(t, saved))
		}
		p.signal(signal)
		p.wait()
		saved = readFile(t, files()[0])
	}
	p := start(t, append(args, (spentIn(t, saved)+100*time.Millisecond).String())...)
	p.goesOnFrom(spentIn(t, saved))
	if status := p.wait(); status != 3 || len(files()) > 0 {
		t.Errorf("the run ended with %d, and left %v", status, files())
	}
}

func spentIn(t *testing.T, checkpoint string) time.Duration {
	t.Helper()
	spent, err := time.ParseDuration(regexp.MustCompile(`"spent_ns":(\d+)`).FindStringSubmatch(checkpoint)[1] + "ns")
	check(t, err)
	return spent
}

// lowerBound returns that of the one row in some output.
func lowerBound(t *testing.T, output string) int {
	t.Helper()
	var row struct {
		LowerBound int `json:"lower_bound"`
	}
	check(t, json.Unmarshal([]byte(output), &row))
	return row.LowerBound
}

func TestRetriesGoOnFromTheLowerBound(t *testing.T) {
	f := newFleet(t).startBroker()
	f.worker("--slice", "2ms")
	batch := strings.TrimSpace(f.run(endlessBoard, "submit", "--timeout", "700ms").stdout)
	first := lowerBound(t, f.run("", "results", batch).stdout)
	eventually(t, "the answered row has no checkpoint", func() bool { return len(f.checkpoints()) == 0 })
	f.run("", "retry", batch, "--timeout", "1us")
	if again := lowerBound(t, f.run("", "results", batch).stdout); again != first {
		t.Errorf("the bound was %d, and after a retry is %d", first, again)
	}

	// A file's bound counts only for the board that it is of. This one has the same shape and a solution.
	out := filepath.Join(t.TempDir(), "out.jsonl")
	run(t, "", "solve", writeFile(t, endlessBoard), "-o", out, "--timeout", "300ms")
	first = lowerBound(t, readFile(t, out))
	run(t, "", "solve", writeFile(t, endlessBoard), "-o", out, "--timeout", "1us", "--resume", "--retry")
	if again := lowerBound(t, readFile(t, out)); again != first {
		t.Errorf("the file's bound was %d, and after a retry is %d", first, again)
	}
	run(t, "", "solve", writeFile(t, splitBoard), "-o", out, "--resume", "--retry")
	if got := readFile(t, out); !strings.Contains(got, `"length":62,`) {
		t.Errorf("another board in its place gets %s", got)
	}
}
