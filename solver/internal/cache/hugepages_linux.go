package cache

import "golang.org/x/sys/unix"

// preferHugePages spares most lookups a walk of the page tables. It is advice,
// so a refusal is no error.
func preferHugePages(mapping []byte) { _ = unix.Madvise(mapping, unix.MADV_HUGEPAGE) }
