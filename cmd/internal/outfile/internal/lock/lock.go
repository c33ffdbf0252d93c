// Package lock keeps a second process off a file that the first goes on reading and writing.
package lock

import "io"

// Try locks a file that exists, until the lock is closed or the process ends. It
// reports false if another has the lock. A file system without locks still
// serves one run at a time, so there it succeeds.
func Try(path string) (io.Closer, bool) {
	lock, taken := try(path)
	if taken {
		_ = lock.Close() // it holds nothing
		return nil, false
	}
	return lock, true
}
