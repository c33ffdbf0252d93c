package cache

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"runtime/debug"

	"github.com/edsrzf/mmap-go"
	"github.com/zeebo/xxh3"
)

// A file is the data followed by its checksum. Data first keeps it aligned to
// huge pages.
const sumBytes = 16

// ErrDamaged means that a file is not what was stored.
var ErrDamaged = errors.New("the stored tables are damaged")

// A Blob is tables in memory outside the Go heap.
type Blob struct {
	Data []byte
	// Unsaved is why the blob is private to this process, or nil if it is shared.
	Unsaved error

	mapping mmap.MMap
	file    *os.File
	checked fs.FileInfo
}

func checksum(name string, data []byte) [sumBytes]byte {
	return xxh3.Hash128Seed(data, xxh3.HashString(name+version)).Bytes()
}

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
	file, err := os.Open(d.file(name))
	if err != nil {
		return nil, err
	}
	blob := &Blob{file: file}
	if err := blob.load(name, size); err != nil {
		blob.Close()
		return nil, err
	}
	d.touch(name)
	return blob, nil
}

func (b *Blob) load(name string, size int) (err error) {
	if b.checked, err = b.file.Stat(); err != nil {
		return err
	}
	if b.checked.Size() != int64(size+sumBytes) {
		return ErrDamaged
	}
	if b.mapping, err = mmap.Map(b.file, mmap.RDONLY, 0); err != nil {
		return err
	}
	preferHugePages(b.mapping)
	b.Data = b.mapping[:size]
	return b.Read(func() error {
		if len(b.mapping) != size+sumBytes || checksum(name, b.Data) != [sumBytes]byte(b.mapping[size:]) {
			return ErrDamaged
		}
		return nil
	})
}

// Read runs a function that reads Data. It returns ErrDamaged, whatever the
// function made of the data, if the file was cut or written to since it was checked.
func (b *Blob) Read(read func() error) (err error) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		if fault := recover(); b.Changed() {
			err = ErrDamaged
		} else if fault != nil {
			panic(fault)
		}
	}()
	return read()
}

// Changed reports whether the file was cut or written to since it was checked.
func (b *Blob) Changed() bool {
	if b.file == nil {
		return false
	}
	now, err := b.file.Stat()
	return err != nil || now.Size() != b.checked.Size() || !now.ModTime().Equal(b.checked.ModTime())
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
