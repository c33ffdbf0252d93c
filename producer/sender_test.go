package producer_test

import (
	"context"
	"errors"
	"sync"
	"testing"
	"time"

	"github.com/nats-io/nats.go"

	"github.com/fewest/fewest/internal/fleettest"
	"github.com/fewest/fewest/internal/sample"
)

// A hard row that got ahead could take the only thread from the rows before it.
func TestAHardJobIsSentOnlyOnceTheOneBeforeItIsStored(t *testing.T) {
	fleettest.Bubble(t, func(t *testing.T) {
		p, conn := withoutWorkers(t)
		jobs, admit := divertJobs(t, conn)
		ctx, stop := context.WithCancel(t.Context())
		var running sync.WaitGroup
		defer running.Wait()
		defer stop()
		random := sample.New(1)
		running.Go(func() { _, _ = p.Solve(ctx, random.Solvable(6, 6), random.Solvable(6, 6), random.Solvable(6, 6)) })
		for row := range byte(3) {
			job, err := jobs.NextMsg(time.Minute)
			check(t, err)
			if _, err := jobs.NextMsg(time.Second); job.Data[0] != row || !errors.Is(err, nats.ErrTimeout) {
				t.Fatalf("job %d has row %d, and waiting for the next gave %v", row, job.Data[0], err)
			}
			admit(job)
		}
	})
}
