//go:build unix

package cache

import (
	"errors"
	"os"
	"testing"
	"time"
)

// overwrite changes a file's first byte, and keeps its size and its time.
func overwrite(t *testing.T, path string, first byte) {
	t.Helper()
	info, err := os.Stat(path)
	check(t, err)
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	check(t, err)
	_, err = file.Write([]byte{first})
	check(t, errors.Join(err, file.Close(), os.Chtimes(path, time.Time{}, info.ModTime())))
}

func TestWhatWasReadFromAChangedFileDoesNotCount(t *testing.T) {
	for name, c := range map[string]struct {
		change       func(t *testing.T, path string)
		during, next error
	}{
		"overwritten":  {func(t *testing.T, path string) { overwrite(t, path, 'b') }, ErrDamaged, ErrDamaged},
		"cut":          {func(t *testing.T, path string) { check(t, os.Truncate(path, 0)) }, ErrDamaged, ErrDamaged},
		"and restored": {func(t *testing.T, path string) { overwrite(t, path, 'b'); overwrite(t, path, 'a') }, ErrChanged, nil},
		"removed":      {func(t *testing.T, path string) { check(t, os.Remove(path)) }, ErrChanged, nil},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			d := Dir{Path: t.TempDir(), Limit: 1000}
			obtain(t, d, "a")
			blob, err := d.Open("a", 100)
			check(t, err)
			defer blob.Close()
			time.Sleep(20 * time.Millisecond) // file times may be as coarse as the kernel's tick
			var first byte
			read := func() error { first = blob.Data[0]; return nil }
			if err := blob.Read(func() error { c.change(t, d.file("a")); return read() }); !errors.Is(err, c.during) {
				t.Errorf("the read of %q during the change gave %v", first, err)
			}
			if err := blob.Read(read); !errors.Is(err, c.next) {
				t.Errorf("the next read, of %q, gave %v", first, err)
			}
		})
	}
}
