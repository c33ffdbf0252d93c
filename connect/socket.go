package connect

import (
	"context"
	"net"
	"sync/atomic"
	"time"

	"github.com/nats-io/nats.go"
)

const (
	// pingEvery makes a live server send something well within silentTicks.
	pingEvery = 2 * time.Second
	// silentTicks is the seconds after which a silent link is given up, which is
	// within a worker's lease.
	silentTicks = 6
)

// A dialer opens the sockets of one connection. It is also the one place in a
// nats.Conn where the api can be kept.
type dialer struct {
	nats.CustomDialer
	api api
}

// wrapDialer must follow any option that sets a dialer, such as a proxy's.
func wrapDialer(api api) nats.Option {
	return func(o *nats.Options) error {
		if o.CustomDialer == nil {
			o.CustomDialer = &net.Dialer{Timeout: o.Timeout}
		}
		o.CustomDialer = &dialer{o.CustomDialer, api}
		return nil
	}
}

func (d *dialer) Dial(network, address string) (net.Conn, error) {
	conn, err := d.CustomDialer.Dial(network, address)
	if err != nil {
		return nil, err
	}
	ctx, stop := context.WithCancel(context.Background())
	s := &socket{Conn: conn, stop: stop}
	go s.watch(ctx)
	return s, nil
}

// A socket closes itself if no byte arrives. Unanswered pings would be the wrong
// sign: on a slow link they wait behind messages that are making good progress.
type socket struct {
	net.Conn
	stop context.CancelFunc
	// reads is odd while a Read waits.
	reads  atomic.Int64
	silent atomic.Bool
}

func (s *socket) Read(p []byte) (int, error) {
	s.reads.Add(1)
	defer s.reads.Add(1)
	n, err := s.Conn.Read(p)
	if err != nil && s.silent.Load() {
		err = nats.ErrStaleConnection
	}
	return n, err
}

func (s *socket) Close() error {
	s.stop()
	return s.Conn.Close()
}

// watch counts ticks and sets no deadline, so that a process that was frozen
// does not blame the link.
func (s *socket) watch(ctx context.Context) {
	var last int64
	for ticks := 0; ticks < silentTicks; ticks++ {
		select {
		case <-time.After(time.Second):
		case <-ctx.Done():
			return
		}
		if reads := s.reads.Load(); reads != last || reads%2 == 0 {
			last, ticks = reads, 0
		}
	}
	s.silent.Store(true)
	_ = s.Close() // the Read that waits reports it
}
