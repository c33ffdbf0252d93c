package host

import (
	"fmt"
	"math"
	"os"
	"runtime"
	"strings"

	"golang.org/x/sys/unix"
)

// tightestLimit returns the one of ulimit -d and -v that leaves less. Both count what the
// runtime has only reserved, which is over a gigabyte of addresses from the start.
func tightestLimit() ulimit {
	status, _ := os.ReadFile("/proc/self/status") // without it nothing is known to be reserved
	number := func(name string) (n uint64) {
		_, rest, _ := strings.Cut(string(status), "\n"+name+":")
		_, _ = fmt.Sscan(rest, &n)
		return n
	}
	all := ulimit{"-v", current(unix.RLIMIT_AS), number("VmSize") << 10}
	written := ulimit{"-d", current(unix.RLIMIT_DATA), number("VmData") << 10}
	if threadsOfC {
		// The C library gives each thread a stack, and addresses for a heap of its own.
		const besideCores, heap = 6, 64 << 20
		threads := uint64(runtime.GOMAXPROCS(0) + besideCores)
		threads -= min(threads, number("Threads"))
		all.reserved += threads * (stackSize() + heap)
		written.reserved += threads * stackSize()
	}
	if written.left() < all.left() {
		return written
	}
	return all
}

func current(resource int) uint64 {
	limit := unix.Rlimit{Cur: math.MaxUint64}
	_ = unix.Getrlimit(resource, &limit) // a limit that cannot be read is none
	return limit.Cur
}

func stackSize() uint64 {
	if size := current(unix.RLIMIT_STACK); size != math.MaxUint64 {
		return size
	}
	return 2 << 20
}
