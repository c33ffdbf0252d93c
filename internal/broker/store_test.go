package broker

import (
	"os"
	"path/filepath"
	"testing"
)

func TestTheDefaultStoreLeavesTheCacheOnceNoBrokerUsesIt(t *testing.T) {
	data, cache := t.TempDir(), t.TempDir()
	t.Setenv("XDG_DATA_HOME", data)
	expect := func(port, want string) {
		t.Helper()
		if got, err := DefaultStore(port, cache); got != want || err != nil {
			t.Fatalf("the store is %s (%v), want %s", got, err, want)
		}
	}
	expect("1", filepath.Join(data, "fewest", "broker-1"))

	earlier, store := filepath.Join(cache, "broker-2"), filepath.Join(data, "fewest", "broker-2")
	running, err := Start(Config{Store: earlier})
	if err != nil {
		t.Fatal(err)
	}
	expect("2", earlier)
	running.Close()
	expect("2", store)
	if _, err := os.Stat(filepath.Join(store, "jetstream")); err != nil || exists(earlier) {
		t.Errorf("the store was not moved (%v)", err)
	}
}
