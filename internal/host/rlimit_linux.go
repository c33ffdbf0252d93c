package host

import (
	"math"

	"golang.org/x/sys/unix"
)

// resourceLimit returns the memory that ulimit -d and -v leave. Both also count
// what the runtime has only reserved, so half is taken to be of use.
func resourceLimit() uint64 {
	least := uint64(math.MaxUint64)
	for _, resource := range []int{unix.RLIMIT_DATA, unix.RLIMIT_AS} {
		var limit unix.Rlimit
		if unix.Getrlimit(resource, &limit) == nil {
			least = min(least, limit.Cur)
		}
	}
	return least / 2
}
