package host

import (
	"os"
	"path/filepath"
	"testing"
	"time"
)

func TestSeatsDivideTheMemoryThatTheyHaveInCommon(t *testing.T) {
	folder := t.TempDir()
	take := func(machine, container string, limit int64) *Seat {
		s := place{machine, container, 1200, limit}.takeSeat(folder)
		t.Cleanup(s.Leave)
		return s
	}
	has := func(s *Seat, want int64) {
		t.Helper()
		s.counted = time.Time{}
		if got := s.Share(); got != want {
			t.Errorf("the share is %d, want %d", got, want)
		}
	}
	first := take("a", "one", 1200)
	has(first, 1200)
	second := take("a", "two", 1200)
	has(take("b", "one", 1200), 1200)
	has(first, 600)

	limited := take("a", "three", 200)
	has(limited, 200)
	take("a", "three", 200)
	has(limited, 100)
	has(first, 300)

	second.Leave()
	has(first, 400)

	file := filepath.Join(folder, "file")
	if err := os.WriteFile(file, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	for _, folder = range []string{"", filepath.Join(file, "beneath")} {
		has(take("a", "one", 1200), 1200)
	}
}
