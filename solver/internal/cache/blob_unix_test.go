//go:build unix

package cache

import (
	"errors"
	"os"
	"testing"
	"time"
)

// overwrite changes a file's first byte, and keeps its size and its time.
func overwrite(path string, first byte) error {
	info, err := os.Stat(path)
	if err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	_, err = file.Write([]byte{first})
	return errors.Join(err, file.Close(), os.Chtimes(path, time.Time{}, info.ModTime()))
}

func TestWhatWasReadFromAChangedFileDoesNotCount(t *testing.T) {
	for name, c := range map[string]struct {
		change       func(path string) error
		during, next error
	}{
		"overwritten":  {func(path string) error { return overwrite(path, 'b') }, ErrDamaged, ErrDamaged},
		"cut":          {func(path string) error { return os.Truncate(path, 0) }, ErrDamaged, ErrDamaged},
		"and restored": {func(path string) error { return errors.Join(overwrite(path, 'b'), overwrite(path, 'a')) }, ErrChanged, nil},
		"removed":      {os.Remove, ErrChanged, nil},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			d := Dir{Path: t.TempDir(), Limit: 1000}
			obtain(t, d, "a")
			blob, err := d.Open("a", 100)
			check(t, err)
			defer blob.Close()
			time.Sleep(20 * time.Millisecond) // file times may be as coarse as the kernel's tick
			read := func() error {
				if blob.Data[0] != 'a' {
					return errors.New("a wrong byte was believed")
				}
				return nil
			}
			if err := blob.Read(func() error { check(t, c.change(d.file("a"))); return read() }); !errors.Is(err, c.during) {
				t.Errorf("the read during the change gave %v", err)
			}
			if err := blob.Read(read); !errors.Is(err, c.next) {
				t.Errorf("the next read gave %v", err)
			}
		})
	}
}
