package lock

import (
	"os"
	"path/filepath"
	"testing"
)

func TestALockBarsOtherLocksButNoWrites(t *testing.T) {
	path := filepath.Join(t.TempDir(), "file")
	if err := os.WriteFile(path, []byte("a"), 0o600); err != nil {
		t.Fatal(err)
	}
	for range 2 {
		held, ok := Try(path)
		if !ok {
			t.Fatal("a free file cannot be locked")
		}
		if _, ok := Try(path); ok {
			t.Error("the file is locked twice")
		}
		if err := os.WriteFile(path, []byte("b"), 0o600); err != nil {
			t.Error(err)
		}
		if err := held.Close(); err != nil {
			t.Fatal(err)
		}
	}
}
