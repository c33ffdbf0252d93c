package broker

import (
	"errors"
	"testing"
	"time"

	"github.com/nats-io/nats.go"
)

func TestAConnectionInsideTheProcessComesBack(t *testing.T) {
	b, err := Start(Config{})
	if err != nil {
		t.Fatal(err)
	}
	defer b.Close()
	conn, err := b.Connect()
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close()
	back := conn.StatusChanged(nats.CONNECTED, nats.CLOSED)
	id, err := conn.GetClientID()
	if err := errors.Join(err, b.server.DisconnectClientByID(id)); err != nil {
		t.Fatal(err)
	}
	select {
	case <-back:
	case <-time.After(time.Minute):
	}
	if err := conn.FlushTimeout(time.Minute); err != nil {
		t.Error(err)
	}
}
