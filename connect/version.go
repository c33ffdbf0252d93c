package connect

import (
	"fmt"
	"slices"

	"github.com/nats-io/nats.go"
)

const (
	// OldestServer is the oldest nats-server on which the fault tests are run.
	OldestServer = "2.11.17"
	// oldestAccepted is the first that serves until it is killed. Servers from
	// there to OldestServer may then bring back a stale manifest or lose work,
	// which a run mends as long as its producer still has the rows.
	oldestAccepted = "2.10.23"
)

// CheckVersion returns ErrTooOld if the connection's server cannot serve a fleet.
func CheckVersion(conn *nats.Conn) error {
	if version := conn.ConnectedServerVersion(); older(version, oldestAccepted) {
		return fmt.Errorf("%w: it is %s, and fewest needs %s or later", ErrTooOld, version, OldestServer)
	}
	return nil
}

// CheckStorage returns ErrTooOld if the connection's server cannot be trusted with the only copy of a batch.
func CheckStorage(conn *nats.Conn) error {
	if version := conn.ConnectedServerVersion(); older(version, OldestServer) {
		return fmt.Errorf("%w to store a batch: it is %s, which can lose one when it is killed; use %s or later, or fewest solve", ErrTooOld, version, OldestServer)
	}
	return nil
}

// older is false for what is no version: a connection that is down has none.
func older(version, than string) bool {
	parse := func(text string) ([]int, bool) {
		parts := make([]int, 3)
		_, err := fmt.Sscanf(text, "%d.%d.%d", &parts[0], &parts[1], &parts[2])
		return parts, err == nil
	}
	found, ok := parse(version)
	limit, _ := parse(than)
	return ok && slices.Compare(found, limit) < 0
}
