package fleettest

import (
	"context"
	"errors"
	"sync/atomic"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/rs/zerolog"

	"github.com/fewest/fewest/connect"
)

// ErrKilled is what Wait returns after Kill.
var ErrKilled = errors.New("the process was killed")

// A Process stands for a program with one connection, such as a worker or a producer.
type Process struct {
	Name string
	Link *Link
	Log  zerolog.Logger

	fleet           *Fleet
	interrupt, kill context.CancelFunc
	killed          atomic.Bool
	freezes         atomic.Int32
	done            chan struct{}
	err             error
}

// Start runs main as a new process, once its connection is made. The context ends on Interrupt and on Kill.
func (f *Fleet) Start(name string, main func(ctx context.Context, p *Process, conn *nats.Conn) error) *Process {
	p := &Process{Name: name, Link: newLink(f.dial), fleet: f, done: make(chan struct{})}
	p.Log = f.logger(name).Hook(zerolog.HookFunc(func(event *zerolog.Event, _ zerolog.Level, _ string) {
		if p.killed.Load() {
			event.Discard()
		}
	}))
	alive, kill := context.WithCancel(context.Background())
	ctx, interrupt := context.WithCancel(alive)
	p.kill, p.interrupt = kill, interrupt
	f.mu.Lock()
	f.processes = append(f.processes, p)
	f.mu.Unlock()
	go func() {
		defer close(p.done)
		// The Link ignores the address.
		conn, err := connect.Dial(ctx, connect.Config{URL: connect.DefaultAddress, Dialer: p.Link, Log: p.Log})
		if err == nil {
			context.AfterFunc(alive, conn.Close)
			err = main(ctx, p, conn)
			conn.Close()
		}
		if p.err = err; p.killed.Load() {
			p.err = ErrKilled
		}
	}()
	return p
}

// Interrupt does what Ctrl-C or SIGTERM does: it asks the process to end.
func (p *Process) Interrupt() { p.interrupt() }

// Kill does what SIGKILL does: nothing more that the process does reaches the server or the log.
func (p *Process) Kill() {
	if p.killed.Swap(true) {
		return
	}
	p.Link.Cut()
	p.kill()
}

// Freeze stalls the process's link and pauses its searches, until as many calls of Thaw.
// Unlike SIGSTOP, it cannot stop the process's timers.
func (p *Process) Freeze() {
	p.freezes.Add(1)
	p.Link.Stall()
}

// Thaw undoes a Freeze.
func (p *Process) Thaw() {
	p.freezes.Add(-1)
	p.Link.Resume()
}

// Done is closed when the process has ended.
func (p *Process) Done() <-chan struct{} { return p.done }

// Running reports whether the process has yet to end.
func (p *Process) Running() bool {
	select {
	case <-p.done:
		return false
	default:
		return true
	}
}

// Wait returns the error of the process's main function. It ends the test if that takes longer than Patience.
func (p *Process) Wait() error {
	p.fleet.t.Helper()
	select {
	case <-p.done:
	case <-time.After(Patience):
		p.fleet.t.Fatalf("%s did not end", p.Name)
	}
	return p.err
}
