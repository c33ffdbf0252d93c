package fleettest

import (
	"bytes"
	"io"
	"net"
	"slices"
	"sync"
	"time"
)

// A Link is the network between one process and the broker. Its faults nest:
// it works again once each Cut has had its Mend, and each Stall its Resume.
type Link struct {
	dialBroker func() (net.Conn, error)

	mu           sync.Mutex
	changed      *sync.Cond
	conns        []*conn
	cuts, stalls int
	latency      time.Duration
	perByte      time.Duration
}

func newLink(dialBroker func() (net.Conn, error)) *Link {
	l := &Link{dialBroker: dialBroker}
	l.changed = sync.NewCond(&l.mu)
	return l
}

func (l *Link) change(do func()) {
	l.mu.Lock()
	defer l.mu.Unlock()
	do()
	l.changed.Broadcast()
}

// SetLatency sets the time that data takes in each direction.
func (l *Link) SetLatency(latency time.Duration) { l.change(func() { l.latency = latency }) }

// SetSpeed limits the bytes a second in each direction.
func (l *Link) SetSpeed(bytesPerSecond int) {
	l.change(func() { l.perByte = time.Second / time.Duration(bytesPerSecond) })
}

// Reset closes the link's connections. Both ends notice at once, and the data on its way is lost.
func (l *Link) Reset() {
	l.change(func() {
		for _, c := range l.conns {
			c.up, c.down = direction{closed: true}, direction{closed: true}
			c.broker.Close()
		}
		l.conns = nil
	})
}

// Cut is Reset, and refuses new connections until Mend.
func (l *Link) Cut() {
	l.change(func() { l.cuts++ })
	l.Reset()
}

// Mend undoes a Cut.
func (l *Link) Mend() { l.change(func() { l.cuts-- }) }

// Stall holds all data back in silence, and refuses new connections, until Resume.
func (l *Link) Stall() { l.change(func() { l.stalls++ }) }

// Resume undoes a Stall. What was held back arrives now, even if its sender has hung up since.
func (l *Link) Resume() { l.change(func() { l.stalls-- }) }

// Dial connects to the broker. It makes a Link a nats.CustomDialer.
func (l *Link) Dial(_, _ string) (net.Conn, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.cuts > 0 || l.stalls > 0 {
		return nil, errRefused
	}
	broker, err := l.dialBroker()
	if err != nil {
		return nil, errRefused
	}
	c := &conn{link: l, broker: broker}
	l.conns = append(l.conns, c)
	go c.carryUp()
	go c.carryDown()
	return c, nil
}

// A direction holds the data that is on its way to one end of a connection.
// It has no limit, so a write never blocks.
type direction struct {
	packets []packet
	// idle is when the last packet will have been sent, at the link's speed.
	idle time.Time
	// closed says that no packet follows these.
	closed bool
}

type packet struct {
	data []byte
	due  time.Time
}

// A conn is the client's end of a connection. The link's lock guards its fields.
type conn struct {
	link     *Link
	broker   net.Conn
	up, down direction
	// greeted is set once the client has read the server's first PONG. No delay applies
	// until then, because nats.go holds a lock while it waits, which would stop the clock.
	greeted bool
}

// send queues data, unless the direction is closed.
func (c *conn) send(d *direction, data []byte) (err error) {
	const packetBytes = 16 << 10
	c.link.change(func() {
		if d.closed {
			err = io.ErrClosedPipe
			return
		}
		for piece := range slices.Chunk(bytes.Clone(data), packetBytes) {
			if now := time.Now(); d.idle.Before(now) {
				d.idle = now
			}
			d.idle = d.idle.Add(time.Duration(len(piece)) * c.link.perByte)
			d.packets = append(d.packets, packet{piece, d.idle.Add(c.link.latency)})
		}
	})
	return err
}

// receive waits until data has arrived, and returns up to limit bytes of it.
func (c *conn) receive(d *direction, limit int) ([]byte, error) {
	l := c.link
	l.mu.Lock()
	defer l.mu.Unlock()
	for {
		switch {
		case d.closed && len(d.packets) == 0:
			return nil, io.EOF
		case len(d.packets) == 0 || c.greeted && l.stalls > 0:
			l.changed.Wait()
		case c.greeted && time.Now().Before(d.packets[0].due):
			wait := time.Until(d.packets[0].due)
			l.mu.Unlock()
			time.Sleep(wait)
			l.mu.Lock()
		default:
			first := &d.packets[0]
			data := first.data[:min(limit, len(first.data))]
			if first.data = first.data[len(data):]; len(first.data) == 0 {
				d.packets = d.packets[1:]
			}
			c.greeted = c.greeted || d == &c.down && bytes.Contains(data, []byte("PONG\r\n"))
			return data, nil
		}
	}
}

func (c *conn) carryUp() {
	defer c.broker.Close()
	for {
		data, err := c.receive(&c.up, 1<<20)
		if err == nil {
			_, err = c.broker.Write(data)
		}
		if err != nil {
			return
		}
	}
}

func (c *conn) carryDown() {
	defer c.link.change(func() { c.down.closed = true })
	for buffer := make([]byte, 8<<10); ; {
		n, err := c.broker.Read(buffer)
		if err != nil {
			return
		}
		_ = c.send(&c.down, buffer[:n]) // the broker does not know yet that the client has hung up
	}
}

func (c *conn) Read(p []byte) (int, error) {
	data, err := c.receive(&c.down, len(p))
	return copy(p, data), err
}

func (c *conn) Write(p []byte) (int, error) {
	if err := c.send(&c.up, p); err != nil {
		return 0, err
	}
	return len(p), nil
}

// Close lets what was written still reach the broker, as closing a socket does.
func (c *conn) Close() error {
	c.link.change(func() { c.up.closed, c.down = true, direction{closed: true} })
	return nil
}

func (c *conn) LocalAddr() net.Addr  { return c.broker.LocalAddr() }
func (c *conn) RemoteAddr() net.Addr { return c.broker.RemoteAddr() }

// The client sets deadlines only on the greeting and on writes, and neither waits here.

func (*conn) SetDeadline(time.Time) error      { return nil }
func (*conn) SetReadDeadline(time.Time) error  { return nil }
func (*conn) SetWriteDeadline(time.Time) error { return nil }
