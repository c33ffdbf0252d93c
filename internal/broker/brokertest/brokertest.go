// Package brokertest gives tests a real server of their own.
package brokertest

import (
	"testing"

	"github.com/nats-io/nats.go"

	"github.com/fewest/fewest/internal/broker"
)

// Start returns a server that runs until the test ends.
func Start(tb testing.TB) *broker.Broker {
	tb.Helper()
	server, err := broker.Start(broker.Config{})
	if err != nil {
		tb.Fatal(err)
	}
	tb.Cleanup(server.Close)
	return server
}

// Connect returns a connection to a new server. Both last until the test ends.
func Connect(tb testing.TB) *nats.Conn {
	tb.Helper()
	conn, err := Start(tb).Connect()
	if err != nil {
		tb.Fatal(err)
	}
	tb.Cleanup(conn.Close)
	return conn
}
