package queue

import (
	"context"
	"sync"
	"time"
)

// Requests, leases and pings share the link with the bulk, and all have
// deadlines. So the bytes on their way are held to what crosses in about a second.
const (
	leastWindow = 16 << 10
	firstWindow = 128 << 10
	mostWindow  = 4 << 20
	// mostBody holds a page of the smallest boards. The reader's link may be
	// slower than the writer's, so it is no more than that.
	mostBody = 96 << 10
	// embeddedBody is for a server inside the process, where nothing crosses a link.
	embeddedBody = 256 << 10
	// slowestLink is in bytes a second.
	slowestLink = 16 << 10
)

// transferTime is the time that a body may take on the slowest link.
func transferTime(bytes int) time.Duration { return time.Duration(bytes) * time.Second / slowestLink }

// A linkWindow is the bytes that may be on their way. It grows by what crosses
// quickly, and halves when anything is slow. The zero value is ready to use.
type linkWindow struct{ size int }

func (w *linkWindow) bytes() int {
	if w.size == 0 {
		return firstWindow
	}
	return w.size
}

func (w *linkWindow) observe(bytes int, took time.Duration) {
	switch {
	case took > time.Second:
		w.size = max(w.bytes()/2, leastWindow)
	case took < time.Second/2:
		w.size = min(w.bytes()+bytes, mostWindow)
	}
}

// An uplink admits messages to a linkWindow.
type uplink struct {
	mu      sync.Mutex
	window  linkWindow
	sending int
	left    chan struct{} // closed by the next leave
}

// enter waits for room. A small message never waits, nor one that is alone.
func (u *uplink) enter(ctx context.Context, bytes int) error {
	const small = 1 << 10
	for {
		u.mu.Lock()
		if u.sending == 0 || bytes <= small || u.sending+bytes <= u.window.bytes() {
			u.sending += bytes
			u.mu.Unlock()
			return nil
		}
		if u.left == nil {
			u.left = make(chan struct{})
		}
		left := u.left
		u.mu.Unlock()
		select {
		case <-left:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

func (u *uplink) leave(bytes int) {
	u.mu.Lock()
	defer u.mu.Unlock()
	u.sending -= bytes
	if u.left != nil {
		close(u.left)
		u.left = nil
	}
}

func (u *uplink) observe(bytes int, took time.Duration, arrived bool) {
	u.mu.Lock()
	defer u.mu.Unlock()
	if !arrived {
		bytes = 0
	}
	u.window.observe(bytes, took)
}

func (u *uplink) body() int {
	u.mu.Lock()
	defer u.mu.Unlock()
	return min(u.window.bytes()*3/4, mostBody)
}
