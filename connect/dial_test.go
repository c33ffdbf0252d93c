package connect_test

import (
	"context"
	"errors"
	"io"
	"net"
	"net/url"
	"testing"
	"time"

	"go.uber.org/goleak"

	"github.com/fewest/fewest/connect"
	"github.com/fewest/fewest/internal/broker"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func startServer(t *testing.T, token string) *broker.Broker {
	t.Helper()
	server, err := broker.Start(broker.Config{Listen: "127.0.0.1:0", Token: token})
	check(t, err)
	t.Cleanup(server.Close)
	return server
}

func TestCallersCanTellWhyDialFailed(t *testing.T) {
	t.Parallel()
	address := startServer(t, "right").URL()
	if _, err := connect.Dial(t.Context(), connect.Config{URL: address, Token: "wrong", Patience: time.Nanosecond}); !errors.Is(err, connect.ErrCredentials) {
		t.Errorf("a wrong token gave %v", err)
	}
	if _, err := connect.Dial(t.Context(), connect.Config{URL: address, TLSFirst: true}); !errors.Is(err, connect.ErrTLS) {
		t.Errorf("a handshake with a plain server gave %v", err)
	}

	mute, err := net.Listen("tcp", "127.0.0.1:0")
	check(t, err)
	defer mute.Close()
	config := connect.Config{URL: mute.Addr().String(), Patience: time.Nanosecond}
	if _, err := connect.Dial(t.Context(), config); !errors.Is(err, connect.ErrUnreachable) {
		t.Errorf("a server that says nothing gave %v", err)
	}
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	config.Patience = 0
	if _, err := connect.Dial(ended, config); !errors.Is(err, context.Canceled) {
		t.Errorf("an ended context gave %v", err)
	}
}

// trickle forwards one connection, and passes the server's bytes on at 20 KB a second.
func trickle(listener net.Listener, address string) {
	client, err := listener.Accept()
	if err != nil {
		return
	}
	defer client.Close()
	server, err := net.Dial("tcp", address)
	if err != nil {
		return
	}
	go func() {
		defer server.Close()
		_, _ = io.Copy(server, client) // ends when the test closes its connection
	}()
	for buffer := make([]byte, 2000); err == nil; time.Sleep(100 * time.Millisecond) {
		var n int
		n, err = server.Read(buffer)
		if err == nil {
			_, err = client.Write(buffer[:n])
		}
	}
}

// The message takes ten seconds, and the answers to all pings wait behind it.
func TestASlowLinkIsNotTakenForADeadOne(t *testing.T) {
	t.Parallel()
	server, err := url.Parse(startServer(t, "").URL())
	check(t, err)
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	check(t, err)
	defer listener.Close()
	go trickle(listener, server.Host)

	conn, err := connect.Dial(t.Context(), connect.Config{URL: listener.Addr().String()})
	check(t, err)
	defer conn.Close()
	echo, err := conn.SubscribeSync("echo")
	check(t, err)
	check(t, conn.Publish("echo", make([]byte, 200_000)))
	msg, err := echo.NextMsg(time.Minute)
	check(t, err)
	if len(msg.Data) != 200_000 || conn.Stats().Reconnects != 0 {
		t.Errorf("%d bytes came, after %d reconnects", len(msg.Data), conn.Stats().Reconnects)
	}
}
