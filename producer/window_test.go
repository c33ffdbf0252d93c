package producer

import (
	"context"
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
		func() { check(t, r.window.fillOrKeep(largeReply(4))) },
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
