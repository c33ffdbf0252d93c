// Package host says what the machine, or the container, has to offer.
package host

import (
	"runtime/debug"
	"sync"

	"github.com/KimMachineGun/automemlimit/memlimit"
	"github.com/pbnjay/memory"
)

// Memory returns the bytes of memory that the process may use in all.
var Memory = sync.OnceValue(func() int64 {
	const ifUnknown = 2 << 30
	total := memory.TotalMemory()
	if total == 0 {
		total = ifUnknown
	}
	if limit, err := memlimit.FromCgroup(); err == nil {
		total = min(total, limit)
	}
	// The argument only asks for the limit, which is GOMEMLIMIT if that is set.
	return min(int64(min(total, resourceLimit())), debug.SetMemoryLimit(-1))
})
