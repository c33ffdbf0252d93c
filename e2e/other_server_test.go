//go:build unix

package e2e

import (
	"flag"
	"fmt"
	"slices"

	"github.com/fewest/fewest/producer"
)

var otherServer = flag.String("nats-server", "", "`path` of a nats-server to use in place of fewest broker and the server in go.mod")

// startOtherServer does with otherServer what fewest broker does with these flags.
func (f *fleet) startOtherServer(args []string) *fleet {
	f.t.Helper()
	limits := ""
	for pair := range slices.Chunk(args, 2) {
		if pair[0] != "--max-store" {
			f.t.Skipf("only fewest broker has %s", pair[0])
		}
		limits = ", max_file_store: " + pair[1]
	}
	f.broker = startStock(f.t, f.address, fmt.Sprintf("jetstream {store_dir: %q%s}", f.store, limits))
	conn := f.connect()
	defer conn.Close()
	_, err := producer.New(f.t.Context(), conn, producer.Config{}) // makes the streams
	check(f.t, err)
	return f
}
