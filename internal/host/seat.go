package host

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/gofrs/flock"
)

// recountEvery is how old a count of the seats may be. A search grows by tens of megabytes in that time.
const recountEvery = 250 * time.Millisecond

// A Seat makes one large user of memory known to the others on its machine, in
// whichever process or container, so that they can divide the memory equally.
//
// Seats are numbered files in a folder that the processes share. One is taken
// while it is locked, so a process that is killed frees its seats. Without a
// folder that can be written, a Seat counts only itself.
type Seat struct {
	folder string
	place  place
	lock   *flock.Flock

	share   int64
	counted time.Time
}

// A place says whose memory a process uses. The folder may be on a network, and
// so have the seats of other machines.
type place struct {
	machine, container           string
	machineBytes, containerBytes int64
}

var here = sync.OnceValue(func() place {
	name, _ := os.Hostname()
	// All containers of a Linux machine have its boot id, and each has its own name or control group.
	boot, err := os.ReadFile("/proc/sys/kernel/random/boot_id")
	if err != nil {
		boot = []byte(name)
	}
	group, _ := os.ReadFile("/proc/self/cgroup") // other systems have none
	shared := containerMemory()
	if all, _ := strconv.ParseBool(os.Getenv("FEWEST_SHARE_MEMORY")); all { // as the processes of a Python client do
		shared = Memory()
	}
	return place{strings.TrimSpace(string(boot)), fmt.Sprintf("%s %q", name, group), machineMemory(), shared}
})

// TakeSeat takes the first free seat in a folder.
func TakeSeat(folder string) *Seat { return here().takeSeat(folder) }

func (p place) takeSeat(folder string) *Seat {
	s := &Seat{folder: folder, place: p}
	if folder == "" || os.MkdirAll(folder, 0o777) != nil {
		return s
	}
	for n := 0; ; n++ {
		lock := flock.New(s.file(n), flock.SetFlag(os.O_CREATE|os.O_RDWR), flock.SetPermissions(0o666))
		taken, err := lock.TryLock()
		if taken {
			s.lock = lock
			_ = os.WriteFile(s.file(n)+".place", []byte(p.machine+"\n"+p.container), 0o666) // without it, the seat counts for everyone
			return s
		}
		// A seat that is there but cannot be opened is another user's.
		if _, missing := os.Stat(s.file(n)); missing != nil || err != nil && !os.IsPermission(err) {
			return s
		}
	}
}

func (s *Seat) file(n int) string { return filepath.Join(s.folder, strconv.Itoa(n)) }

// Share returns the seat's part of the machine's memory, or of its container's if that is less.
func (s *Seat) Share() int64 {
	if time.Since(s.counted) >= recountEvery {
		onMachine, inContainer := s.count()
		s.share, s.counted = min(s.place.machineBytes/onMachine, s.place.containerBytes/inContainer), time.Now()
	}
	return s.share
}

// count includes the seat itself.
func (s *Seat) count() (onMachine, inContainer int64) {
	onMachine, inContainer = 1, 1
	for n := 0; s.folder != ""; n++ {
		if s.lock != nil && s.lock.Path() == s.file(n) {
			continue
		}
		probe := flock.New(s.file(n), flock.SetFlag(os.O_RDONLY))
		free, err := probe.TryRLock()
		_ = probe.Close()
		if err != nil {
			break // there are no more
		}
		if free {
			continue
		}
		written, _ := os.ReadFile(s.file(n) + ".place")
		machine, container, known := strings.Cut(string(written), "\n")
		if !known || machine == s.place.machine {
			onMachine++
			if !known || container == s.place.container {
				inContainer++
			}
		}
	}
	return onMachine, inContainer
}

// Leave frees the seat.
func (s *Seat) Leave() {
	if s.lock != nil {
		_ = s.lock.Close()
	}
}
