package cache

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"runtime/debug"
	"sync"
	"sync/atomic"

	"github.com/edsrzf/mmap-go"
	"github.com/zeebo/xxh3"
)

// A file is the data followed by its checksum. Data first keeps it aligned to
// huge pages.
const sumBytes = 16

var (
	// ErrDamaged means that a file is not what was stored.
	ErrDamaged = errors.New("the stored tables are damaged")
	// ErrChanged means that a file may have been different while it was read,
	// and is sound now. Reading it again will do.
	ErrChanged = errors.New("the stored tables changed while they were read")
)

// A Blob is tables in memory outside the Go heap.
type Blob struct {
	Data []byte
	// Unsaved is why the blob is private to this process, or nil if it is shared.
	Unsaved error

	mapping mmap.MMap
	name    string
	file    *os.File
	// sound is the file's stamp when its checksum last matched.
	sound     atomic.Pointer[stamp]
	verifying sync.Mutex
}

// A stamp tells one state of a file from every later one. It holds the time of
// the last change to the inode, which no program can set back.
type stamp struct{ size, modified, changed int64 }

func seed(name string) uint64 { return xxh3.HashString(name + version) }

func newBlob(size int) (*Blob, error) {
	mapping, err := mmap.MapRegion(nil, size, mmap.COPY, mmap.ANON, 0)
	if err != nil {
		return nil, fmt.Errorf("reserve %d bytes for tables: %w", size, err)
	}
	preferHugePages(mapping)
	return &Blob{Data: mapping, mapping: mapping}, nil
}

// Open returns the stored blob of this name and size, if it is sound.
func (d Dir) Open(name string, size int) (*Blob, error) {
	if d.Path == "" {
		return nil, fs.ErrNotExist
	}
	file, err := openToMap(d.file(name))
	if err != nil {
		return nil, err
	}
	blob := &Blob{name: name, file: file}
	if err := blob.load(size); err != nil {
		blob.Close()
		return nil, err
	}
	d.touch(name)
	return blob, nil
}

func (b *Blob) load(size int) (err error) {
	if b.mapping, err = mmap.Map(b.file, mmap.RDONLY, 0); err != nil {
		return err
	}
	if len(b.mapping) != size+sumBytes {
		return ErrDamaged
	}
	preferHugePages(b.mapping)
	b.Data = b.mapping[:size]
	return b.verify()
}

// verify compares the data with its checksum, unless that has been done since
// the file last changed. A file that was only renamed or removed passes.
func (b *Blob) verify() (err error) {
	b.verifying.Lock()
	defer b.verifying.Unlock()
	if !b.Changed() {
		return nil
	}
	// A file that is cut meanwhile makes the mapping fault.
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		if recover() != nil {
			err = ErrDamaged
		}
	}()
	// The stamp is taken first, so that a write during the check counts as a new change.
	before, err := stampOf(b.file)
	if err != nil || xxh3.Hash128Seed(b.Data, seed(b.name)).Bytes() != [sumBytes]byte(b.mapping[len(b.Data):]) {
		return ErrDamaged
	}
	b.sound.Store(&before)
	return nil
}

// Read runs a function that reads Data. What the function found holds only if
// the file stayed, from start to end, in the state in which its checksum matched.
// Otherwise Read returns ErrChanged or ErrDamaged, even if the function panicked.
func (b *Blob) Read(read func() error) (err error) {
	if b.file == nil {
		return read()
	}
	sound := b.sound.Load()
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		if fault := recover(); b.changedSince(sound) {
			err = cmp.Or(b.verify(), ErrChanged)
		} else if fault != nil {
			panic(fault)
		}
	}()
	return read()
}

// Changed reports whether the file has changed since its checksum last matched.
func (b *Blob) Changed() bool { return b.file != nil && b.changedSince(b.sound.Load()) }

func (b *Blob) changedSince(then *stamp) bool {
	now, err := stampOf(b.file)
	return err != nil || then == nil || now != *then
}

// Close frees the memory. Data must not be used afterwards.
func (b *Blob) Close() {
	if b.mapping != nil {
		_ = b.mapping.Unmap()
	}
	if b.file != nil {
		_ = b.file.Close()
	}
}
