package solver

import (
	"path/filepath"
	"runtime/debug"

	"github.com/fewest/fewest/internal/host"
)

const (
	// A search takes a seat once it outgrows smallSearch, so most never touch a file.
	smallSearch = 8 << 20
	// After a search that outgrew hugeSearch, its memory goes back to the system at once.
	hugeSearch = 128 << 20
)

// forSearches returns the part of some memory that searches may take.
func forSearches(bytes int64) int64 { return bytes * 2 / 5 }

// DefaultMemory shares two fifths of what the process may use among this many
// Solvers, and gives none more than 4 GiB.
func DefaultMemory(solvers int) int64 {
	return min(forSearches(host.Memory())/int64(max(solvers, 1)), 4<<30)
}

// A hostShare keeps the large searches of all processes that use one cache
// folder within what one process would take alone. It implements game.Share.
type hostShare struct {
	folder string
	seat   *host.Seat
	peak   int64
}

func newHostShare(cache string) *hostShare {
	if cache == "" {
		return &hostShare{}
	}
	return &hostShare{folder: filepath.Join(cache, "searches")}
}

func (h *hostShare) Limit() int64 {
	if h.seat == nil {
		h.seat = host.TakeSeat(h.folder)
	}
	return max(forSearches(h.seat.Share()), smallSearch)
}

func (h *hostShare) Allows(bytes int64) bool {
	h.peak = max(h.peak, bytes)
	return bytes <= smallSearch || bytes <= h.Limit()
}

// release follows each search. It does nothing for a nil hostShare.
func (h *hostShare) release() {
	if h == nil || h.seat == nil {
		return
	}
	if h.peak > hugeSearch {
		debug.FreeOSMemory()
	}
	h.seat.Leave()
	h.seat, h.peak = nil, 0
}
