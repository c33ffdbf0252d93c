package producer

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/fewest/fewest/internal/queue"
	"github.com/fewest/fewest/internal/sample"
	"github.com/fewest/fewest/solver"
)

// pack describes the jobs of a page of these boards.
func pack(t *testing.T, size chunkSize, boards ...solver.Instance) (jobs []string) {
	t.Helper()
	pg := newPage(0)
	for _, board := range boards {
		pg.add(&Row{Instance: board})
	}
	for _, job := range pg.jobs(queue.Job{}, size, nil) {
		var rows []int64
		var task queue.Task
		for d := queue.NewDecoder(job.Chunk); d.More(); {
			d.Task(&task)
			check(t, d.Err())
			rows = append(rows, task.Index)
		}
		jobs = append(jobs, fmt.Sprint(job.Route, rows, " from ", job.Options.KnownBound))
	}
	return jobs
}

// Another row's bound would make a longer solution pass for the shortest.
func TestALowerBoundReachesOnlyTheRowsThatHaveIt(t *testing.T) {
	random := sample.New(1)
	plain, marble := random.Solvable(3, 3), random.Contest()
	bounded := plain
	bounded.KnownBound = 7
	got := pack(t, chunkSize{work: time.Hour, bytes: 1 << 20}, plain, bounded, plain, marble, bounded)
	want := []string{"puzzle.quick [0 2] from 0", "puzzle.quick [1 4] from 7", "marble.quick [3] from 0"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestAChunkEndsAtItsWorkOrItsBytes(t *testing.T) {
	board := sample.New(1).Solvable(3, 3) // 17 bytes as a task
	work, _ := board.Effort()
	want := []string{"puzzle.quick [0 1] from 0", "puzzle.quick [2 3] from 0", "puzzle.quick [4] from 0"}
	for _, size := range []chunkSize{{work: 2 * work, bytes: 1 << 20}, {work: time.Hour, bytes: 40}} {
		if got := pack(t, size, board, board, board, board, board); !slices.Equal(got, want) {
			t.Errorf("%+v: got %q", size, got)
		}
	}
}
