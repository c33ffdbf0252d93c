package broker

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"

	"github.com/gofrs/flock"
)

// DefaultStore returns the store of the broker on a port, among the user's data.
//
// Earlier releases kept it in the cache folder, which cleaners empty. A store that
// is still there is moved, or used where it is if it cannot be, as on another disk.
func DefaultStore(port, cache string) (string, error) {
	data, err := dataFolder()
	store, earlier := filepath.Join(data, "fewest", "broker-"+port), filepath.Join(cache, "broker-"+port)
	if cache == "" || !exists(earlier) || err == nil && exists(store) {
		return store, err
	}
	if err != nil || move(earlier, store) != nil {
		store = earlier
	}
	return store, nil
}

func dataFolder() (string, error) {
	if folder := os.Getenv("XDG_DATA_HOME"); filepath.IsAbs(folder) {
		return folder, nil
	}
	if runtime.GOOS == "darwin" || runtime.GOOS == "windows" { // there data and settings share a folder
		return os.UserConfigDir()
	}
	home, err := os.UserHomeDir()
	return filepath.Join(home, ".local", "share"), err
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// move fails while a broker is using the store.
func move(store, to string) error {
	lock, err := lockStore(store)
	if err == nil {
		err = errors.Join(lock.Close(), os.MkdirAll(filepath.Dir(to), 0o750))
	}
	if err != nil {
		return err
	}
	return os.Rename(store, to)
}

// lockStore makes a store's folder and locks it. The server does not, and two servers on one store would corrupt it.
func lockStore(store string) (*flock.Flock, error) {
	if err := os.MkdirAll(store, 0o750); err != nil {
		return nil, err
	}
	lock := flock.New(filepath.Join(store, "fewest.lock"))
	locked, err := lock.TryLock()
	if err == nil && !locked {
		err = fmt.Errorf("another broker is using the store %s", store)
	}
	return lock, err
}
