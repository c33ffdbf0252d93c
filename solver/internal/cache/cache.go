// Package cache keeps built tables in a folder, where every process on a host
// maps the same copy. Any fault of the folder costs only a rebuild.
package cache

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"
)

const (
	// version is part of each file's name and checksum, so that releases with
	// different layouts can share a folder.
	version = "v2"
	ending  = ".tables"
	// These follow ending in the names of a Build's files, and of its lock.
	partEnding, markEnding, lockEnding = ".part", ".mark", ".lock"
	// lockRetry is how often a process looks whether another's build is over.
	lockRetry = 50 * time.Millisecond
	// A process that holds a lock and shows no progress for lockPatience is suspended.
	lockPatience = time.Minute
)

// A Dir is a cache folder. With an empty Path it stores nothing.
type Dir struct {
	Path  string
	Limit int64 // bytes
}

// An Entry describes one stored file.
type Entry struct {
	Name  string
	Bytes int64
	Used  time.Time

	path string
}

func (d Dir) file(name string) string { return filepath.Join(d.Path, name+"."+version+ending) }

// Has reports whether a file of this name is stored, sound or not.
func (d Dir) Has(name string) bool {
	_, err := os.Stat(d.file(name))
	return d.Path != "" && err == nil
}

// Obtain returns the stored blob of this name and size. If there is no sound
// one, it has a new one filled, unless another process is doing so.
func (d Dir) Obtain(ctx context.Context, name string, size int, fill func(*Build) error) (*Blob, error) {
	if blob, err := d.Open(name, size); err == nil {
		return blob, nil
	}
	unlock := d.lock(ctx, name)
	defer unlock()
	if blob, err := d.Open(name, size); err == nil {
		return blob, nil
	}

	if err := ctx.Err(); err != nil {
		return nil, err // the wait for the lock was given up
	}
	private, err := newBlob(size)
	if err != nil {
		return nil, err
	}
	build := d.startBuild(name, private.Data)
	if err := fill(build); err != nil {
		build.close()
		private.Close()
		return nil, err
	}
	unsaved := build.finish()
	shared, err := d.Open(name, size)
	if err != nil {
		private.Unsaved = cmp.Or(unsaved, err)
		return private, nil
	}
	private.Close()
	return shared, nil
}

// lock waits for the right to build a file. Where locking fails, building
// without the lock is still safe: all builds write the same bytes to the same
// places, and nothing is used unless its checksum matches.
func (d Dir) lock(ctx context.Context, name string) (unlock func()) {
	if d.Path == "" || os.MkdirAll(d.Path, 0o777) != nil {
		return func() {}
	}
	lock := flock.New(d.file(name)+lockEnding, flock.SetPermissions(0o666))
	for seen := d.touched(name); ; {
		patience, cancel := context.WithTimeout(ctx, lockPatience)
		_, err := lock.TryLockContext(patience, lockRetry)
		cancel()
		touched := d.touched(name)
		if !errors.Is(err, context.DeadlineExceeded) || ctx.Err() != nil || touched.Equal(seen) {
			return func() { _ = lock.Close() }
		}
		seen = touched
	}
}

// touch marks a file as in use or being built. The time is on its lock, since
// the file's own must not change.
func (d Dir) touch(name string) {
	if now := time.Now(); d.Path != "" {
		_ = os.Chtimes(d.file(name)+lockEnding, now, now)
	}
}

// touched returns the time of the last touch, or the zero time.
func (d Dir) touched(name string) time.Time {
	info, err := os.Stat(d.file(name) + lockEnding)
	if err != nil {
		return time.Time{}
	}
	return info.ModTime()
}

// makeRoom removes the least recently used files until one of this name and size fits.
func (d Dir) makeRoom(name string, size int64) error {
	switch {
	case d.Path == "":
		return errors.New("there is no cache folder")
	case size > d.Limit:
		return fmt.Errorf("%d bytes exceed the cache's limit of %d", size, d.Limit)
	}
	entries, err := d.List()
	if err != nil {
		return err
	}
	entries = slices.DeleteFunc(entries, func(e Entry) bool { return e.path == d.file(name) || e.path == d.file(name)+partEnding })
	for _, entry := range entries {
		size += entry.Bytes
	}
	slices.SortFunc(entries, func(a, b Entry) int { return a.Used.Compare(b.Used) })
	for i := 0; i < len(entries) && size > d.Limit; i++ {
		// Windows keeps a file that some process has mapped. The next one goes in its place.
		if kept := os.Remove(entries[i].path); kept != nil {
			err = errors.Join(err, kept)
		} else {
			size -= entries[i].Bytes
		}
	}
	if size > d.Limit {
		return err
	}
	return nil
}

// List describes the stored files of every version, and those of unfinished builds, by name.
func (d Dir) List() (entries []Entry, err error) {
	files, err := d.files()
	for _, file := range files {
		info, err := file.Info()
		name, rest, ours := strings.Cut(file.Name(), ending)
		unfinished := strings.HasPrefix(rest, partEnding)
		if err != nil || !ours || rest != "" && !unfinished {
			continue
		}
		entry := Entry{Name: name, Bytes: info.Size(), Used: info.ModTime(), path: filepath.Join(d.Path, file.Name())}
		if unfinished {
			entry.Name += " (unfinished)"
		}
		if lock, err := os.Stat(filepath.Join(d.Path, name+ending+lockEnding)); err == nil && lock.ModTime().After(entry.Used) {
			entry.Used = lock.ModTime()
		}
		entries = append(entries, entry)
	}
	return entries, err
}

// Clear removes the cache's files and leaves any others in the folder.
func (d Dir) Clear() error {
	files, err := d.files()
	for _, file := range files {
		_, rest, ours := strings.Cut(file.Name(), ending)
		if ours && (rest == "" || rest == lockEnding || rest == markEnding || strings.HasPrefix(rest, partEnding)) {
			err = errors.Join(err, os.Remove(filepath.Join(d.Path, file.Name())))
		}
	}
	return err
}

func (d Dir) files() ([]fs.DirEntry, error) {
	files, err := os.ReadDir(d.Path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return files, err
}
