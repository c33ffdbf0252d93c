//go:build unix

package e2e

import (
	"net"
	"sync/atomic"
	"testing"
)

// A link forwards loopback connections to a server, as a network that can fail.
type link struct {
	address string
	// outages counts the times that the link went down or came up. A connection
	// carries data only in the period in which it was made.
	outages atomic.Int64
	refused atomic.Int64
	silent  bool // a dead connection swallows data instead of closing
}

func newLink(t *testing.T, server string, silent bool) *link {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	check(t, err)
	t.Cleanup(func() { listener.Close() })
	l := &link{address: listener.Addr().String(), silent: silent}
	go func() {
		for {
			client, err := listener.Accept()
			if err != nil {
				return
			}
			go l.carry(client, server)
		}
	}()
	return l
}

func (l *link) toggle() { l.outages.Add(1) }

func (l *link) carry(client net.Conn, address string) {
	defer client.Close()
	period := l.outages.Load()
	if period%2 == 1 {
		l.refused.Add(1)
		return
	}
	server, err := net.Dial("tcp", address)
	if err != nil {
		return
	}
	go l.pump(client, server, period)
	l.pump(server, client, period)
}

func (l *link) pump(to, from net.Conn, period int64) {
	defer to.Close()
	for buffer := make([]byte, 32<<10); ; {
		n, err := from.Read(buffer)
		alive := l.outages.Load() == period
		if alive && err == nil {
			_, err = to.Write(buffer[:n])
		}
		if err != nil || !alive && !l.silent {
			return
		}
	}
}
