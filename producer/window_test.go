package producer

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/fewest/fewest/internal/queue"
	"github.com/fewest/fewest/solver"
)

// largeReply answers one row, and fills the room for early replies.
func largeReply(index int64) queue.Reply {
	result := solver.Result{Status: solver.Failed, Error: strings.Repeat("x", mostEarlyBytes)}
	return queue.Reply{Body: queue.AppendResult(nil, index, &result), Sequence: uint64(100 - index)}
}

func TestEarlyRepliesAreKeptOnceAndWithinTheirRoom(t *testing.T) {
	var early earlyReplies
	for _, index := range []int64{4, 4, 6, 5} {
		early.add(largeReply(index))
	}
	due := early.takeBefore(6)
	if len(due) != 2 || due[0].Sequence != 95 || due[0].Body != nil || due[1].Sequence != 96 || due[1].Body == nil {
		t.Errorf("%d replies are due, or not the oldest first with one body between them", len(due))
	}
	if early.bytes != 0 || len(early.list) != 1 {
		t.Errorf("%d replies of %d bytes are left", len(early.list), early.bytes)
	}
}

func TestAListenerRestsOnlyWhileNoPageWaitsAndNoReplyCanBeKept(t *testing.T) {
	r := newRig(t)
	ended, end := context.WithCancel(t.Context())
	end()
	var rests []bool
	for _, step := range []func(){
		func() { r.window.keepIfEarly(largeReply(4)) },
		func() {
			for index := range int64(4) {
				r.answer(index, solver.Solved)
			}
		},
		func() { r.window.early.takeBefore(5) },
	} {
		step()
		rests = append(rests, r.window.awaitDemand(ended) != nil)
	}
	if !slices.Equal(rests, []bool{false, true, false}) {
		t.Errorf("it rests: %v", rests)
	}
}

// A submitted batch's results may be fetched again.
func TestAListenerLeavesOnlyASubmittedBatchItsReplies(t *testing.T) {
	for _, stored := range []bool{false, true} {
		r := newRig(t)
		for index := range int64(2) {
			check(t, r.queue.PublishReply(t.Context(), ours, "w", queue.AppendResult(nil, index, &solver.Result{Status: solver.Solved, Moves: "R"})))
		}
		r.manifest.Stored = stored
		r.sendResult.Store(&ErrStoreFull)
		ctx, stop := context.WithCancel(t.Context())
		ended := make(chan error)
		go func() { ended <- r.follow(ctx) }()
		for len(r.window.waiting()) > 1 { // it has dealt with the first reply once the second is in
			<-r.window.changed
		}
		stop()
		if err := <-ended; !errors.Is(err, context.Canceled) {
			t.Error(err)
		}
		feed, err := r.queue.OpenFeed(t.Context(), ours, 0)
		check(t, err)
		if (feed.Behind == 2) != stored {
			t.Errorf("with stored %v, %d replies are left", stored, feed.Behind)
		}
	}
}
