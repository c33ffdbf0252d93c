// Package host says what the machine, or the container, has to offer.
package host

import (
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
	return int64(total)
})
