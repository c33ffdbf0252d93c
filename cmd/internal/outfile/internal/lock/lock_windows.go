package lock

import (
	"errors"
	"io"
	"os"

	"golang.org/x/sys/windows"
)

// try locks a byte far past the file's end. Windows bars every other handle from
// locked bytes, this process's too, so a lock on the content would bar its own writes.
func try(path string) (_ io.Closer, taken bool) {
	file, err := os.Open(path)
	if err != nil {
		return io.NopCloser(nil), false
	}
	const flags = windows.LOCKFILE_EXCLUSIVE_LOCK | windows.LOCKFILE_FAIL_IMMEDIATELY
	err = windows.LockFileEx(windows.Handle(file.Fd()), flags, 0, 1, 0, &windows.Overlapped{OffsetHigh: 1 << 30})
	return file, errors.Is(err, windows.ERROR_LOCK_VIOLATION)
}
