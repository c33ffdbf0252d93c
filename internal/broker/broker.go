// Package broker runs the real NATS server inside this process.
package broker

import (
	"errors"
	"fmt"
	"net"
	"os"
	"strconv"
	"time"

	"github.com/gofrs/flock"
	"github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nats.go"
	"github.com/rs/zerolog"
)

// Config configures a Broker.
type Config struct {
	// Listen is a host and port. If it is empty, no port is opened.
	Listen string
	// Store is the folder for the streams. If it is empty, a temporary one is
	// used and removed by Close.
	Store string
	// MaxStore bounds the bytes in Store; zero means three quarters of the free disk.
	MaxStore int64
	// SyncAlways makes the server sync each write, so that it survives a power cut.
	SyncAlways bool
	Token      string
	Log        zerolog.Logger
}

// A Broker is a running server.
type Broker struct {
	server    *server.Server
	lock      *flock.Flock
	store     string
	temporary bool
	log       zerolog.Logger
}

// Start returns once the server takes connections.
func Start(config Config) (_ *Broker, err error) {
	b := &Broker{log: config.Log}
	defer func() {
		if err != nil {
			b.Close()
		}
	}()
	options := &server.Options{
		JetStream: true, JetStreamMaxStore: config.MaxStore, SyncAlways: config.SyncAlways,
		Authorization: config.Token, NoSigs: true, DontListen: config.Listen == "",
		// The system account serves monitoring, and takes milliseconds to start.
		NoSystemAccount: config.Listen == "",
	}
	if !options.DontListen {
		if options.Host, options.Port, err = splitAddress(config.Listen); err != nil {
			return nil, err
		}
	}
	if b.store = config.Store; b.store != "" {
		if b.lock, err = lockStore(b.store); err != nil {
			return nil, err
		}
	} else if b.store, err = os.MkdirTemp("", "fewest-"); err != nil {
		return nil, fmt.Errorf("make a temporary store: %w", err)
	}
	options.StoreDir, b.temporary = b.store, config.Store == ""
	if b.server, err = server.NewServer(options); err != nil {
		return nil, err
	}
	log := &logger{log: config.Log}
	b.server.SetLogger(log, false, false)
	b.server.Start()
	if fatal := log.fatal.Load(); fatal != nil {
		return nil, fmt.Errorf("start the server: %s", *fatal)
	}
	if !b.server.ReadyForConnections(time.Minute) {
		return nil, errors.New("the server did not become ready")
	}
	return b, nil
}

func splitAddress(address string) (host string, port int, err error) {
	host, text, err := net.SplitHostPort(address)
	if err == nil {
		port, err = strconv.Atoi(text)
	}
	if err != nil {
		return "", 0, fmt.Errorf("%q is not a host and port such as 127.0.0.1:4222", address)
	}
	if port == 0 {
		port = server.RANDOM_PORT
	}
	return host, port, nil
}

// URL returns the address at which the server listens.
func (b *Broker) URL() string { return b.server.ClientURL() }

// Address returns its host and port.
func (b *Broker) Address() string { return b.server.Addr().String() }

// Dial returns the client's end of a new pipe to the server.
func (b *Broker) Dial() (net.Conn, error) { return b.server.InProcessConn() }

// Connect returns a connection that needs no socket. Even that can drop, as when
// the process is frozen in the middle of a write, so it reconnects until it is closed.
func (b *Broker) Connect(options ...nats.Option) (*nats.Conn, error) {
	quiet := nats.ErrorHandler(func(*nats.Conn, *nats.Subscription, error) {})
	dropped := nats.DisconnectErrHandler(func(conn *nats.Conn, err error) {
		if !conn.IsClosed() {
			b.log.Warn().Err(err).Msg("lost the embedded server; connecting again")
		}
	})
	lasting := []nats.Option{nats.InProcessServer(b.server), nats.MaxReconnects(-1), nats.ReconnectWait(50 * time.Millisecond), quiet, dropped}
	return nats.Connect("", append(lasting, options...)...)
}

// DropStore removes a temporary store at once. A server whose streams are all
// in memory does not miss it, and then not even SIGKILL leaves it behind.
func (b *Broker) DropStore() {
	if b.temporary {
		_ = os.RemoveAll(b.store)
	}
}

// Close stops the server.
func (b *Broker) Close() {
	if b.server != nil {
		if b.temporary {
			// Shutdown would wait 50 ms to tell workers that have gone already.
			_ = b.server.DisableJetStream()
		}
		b.server.Shutdown()
		b.server.WaitForShutdown()
	}
	if b.lock != nil {
		_ = b.lock.Close()
	}
	b.DropStore()
}
