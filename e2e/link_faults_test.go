//go:build unix

package e2e

import (
	"bytes"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/fewest/fewest/producer"
)

// dropping returns the address of a link that drops the connection once at each
// of these requests for a stream's state, and a count of the drops that are left.
func (f *fleet) dropping(at ...int64) (address string, left *atomic.Int64) {
	f.t.Helper()
	var requests atomic.Int64
	left = new(atomic.Int64)
	left.Store(int64(len(at)))
	return f.tampered(func(data []byte) bool {
		if !bytes.Contains(data, []byte("STREAM.INFO")) {
			return true
		}
		due := len(at) - int(left.Load())
		requests.Add(1)
		if due == len(at) || requests.Load() < at[due] {
			return true
		}
		left.Add(-1)
		return false
	}), left
}

func TestConnectionDroppedWhileAClientStarts(t *testing.T) {
	f := newFleet(t).startBroker()
	id := f.submit(oneBoard)
	var clients []*process
	var drops []*atomic.Int64
	// A client opens the streams up to three times, and each drop makes it begin that opening again.
	for args, at := range map[string][]int64{
		"worker --workers 1 --metrics 127.0.0.1:0":     {2, 7, 12},
		"solve --replicas 1 " + writeFile(t, oneBoard): {2, 7},
		"results " + id: {2, 7},
	} {
		address, left := f.dropping(at...)
		words := strings.Fields(args)
		clients, drops = append(clients, f.start(words[0], append(words[1:], "--server", address)...)), append(drops, left)
	}
	for i, client := range clients {
		if client.cmd.Args[1] == "worker" {
			client.logs("worker ready")
		} else {
			client.solvesOneBoard()
		}
		if drops[i].Load() > 0 {
			t.Errorf("%v was spared %d drops", client.cmd.Args, drops[i].Load())
		}
	}
}

func TestAClientWhoseClockIsWrong(t *testing.T) {
	f := newFleet(t).startBroker()
	// To a client of this link, every time of the server's is a year ago.
	years := regexp.MustCompile(`"(?:ts|time|created)":"(\d{4})-`)
	skewed := f.tampered(func(data []byte) bool {
		for _, match := range years.FindAllSubmatch(data, -1) {
			year, _ := strconv.Atoi(string(match[1]))
			copy(match[1], fmt.Sprint(year-1))
		}
		return true
	})
	f.start("solve", writeFile(t, oneBoard)).logs("no worker serves")
	eventually(t, "the batch is listed", func() bool { return len(f.status().Batches) == 1 })
	if got := f.status("--server", skewed); len(got.Batches) != 1 || got.Batches[0].State != producer.Running || got.OldestWaitSeconds > 3600 {
		t.Errorf("the status is %+v", got)
	}
}
