//go:build !windows

package lock

import (
	"io"

	"github.com/gofrs/flock"
)

func try(path string) (_ io.Closer, taken bool) {
	lock := flock.New(path)
	locked, err := lock.TryLock()
	return lock, err == nil && !locked
}
