// Package host says what the machine, or the container, has to offer.
package host

import (
	"cmp"
	"fmt"
	"runtime/debug"
	"sync"

	"github.com/KimMachineGun/automemlimit/memlimit"
	"github.com/pbnjay/memory"
)

// Memory returns the bytes of memory that the process may use in all.
var Memory = sync.OnceValue(func() int64 {
	// The runtime goes on reserving ahead of its needs, so half of what ulimit leaves is of use.
	// The argument only asks for the limit, which is GOMEMLIMIT if that is set.
	return min(int64(min(uint64(containerMemory()), limitAtStart().left()/2)), debug.SetMemoryLimit(-1))
})

func machineMemory() int64 {
	const ifUnknown = 2 << 30
	return int64(cmp.Or(memory.TotalMemory(), ifUnknown))
}

// containerMemory is the machine's, if no container has a lower limit.
func containerMemory() int64 {
	total := machineMemory()
	if limit, err := memlimit.FromCgroup(); err == nil {
		return int64(min(uint64(total), limit))
	}
	return total
}

// A ulimit is a limit on memory, and how much of it the runtime takes for itself.
type ulimit struct {
	flag            string
	bytes, reserved uint64
}

func (u ulimit) left() uint64 { return u.bytes - min(u.bytes, u.reserved) }

var limitAtStart = sync.OnceValue(tightestLimit)

// Check refuses a ulimit under which the runtime would crash: it cannot report that it has run out.
func Check() error {
	const least = 48 << 20 // for the embedded server and a window of rows
	if u := limitAtStart(); u.left() < least {
		// The advice has room to spare, since the reserve varies from run to run.
		return fmt.Errorf("ulimit %s %d leaves too little memory beside the %d MiB that the Go runtime reserves; raise it to %d or more",
			u.flag, u.bytes>>10, u.reserved>>20, (u.reserved+4*least)>>10)
	}
	return nil
}
