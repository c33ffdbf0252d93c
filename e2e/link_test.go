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
	silent  bool // a dead connection swallows data instead of closing
	// tamper, if set, sees all data in either direction. It may change or delay
	// it, or return false to drop the connection.
	tamper func(data []byte) bool
}

func newLink(t *testing.T, server string, silent bool) *link {
	t.Helper()
	return (&link{silent: silent}).listen(t, server)
}

// tampered returns the address of a link to the server with this tamper.
func (f *fleet) tampered(tamper func(data []byte) bool) string {
	f.t.Helper()
	return (&link{tamper: tamper}).listen(f.t, f.address).address
}

func (l *link) listen(t *testing.T, server string) *link {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	check(t, err)
	t.Cleanup(func() { listener.Close() })
	l.address = listener.Addr().String()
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
		alive := l.outages.Load() == period && (l.tamper == nil || l.tamper(buffer[:n]))
		if alive && err == nil {
			_, err = to.Write(buffer[:n])
		}
		if err != nil || !alive && !l.silent {
			return
		}
	}
}
