package cache

import (
	"encoding/binary"
	"errors"
	"io"
	"os"

	"github.com/zeebo/xxh3"
)

// A Build is a blob in the making. Its data is filled from the front, and each
// stretch goes to disk as soon as it is finished, so that a build that is
// interrupted or killed can go on from there.
//
// The finished bytes are in a part file, which is renamed once it is whole. A
// mark file beside it has their number and their checksum. Nothing is synced:
// the checksum catches what a power cut leaves.
type Build struct {
	// Data is finished up to Done, and zero from there on.
	Data []byte
	Done int

	dir        Dir
	name       string
	part, mark *os.File
	sum        *xxh3.Hasher // of Data[:Done]
	// unsaved is the first error of the disk. After it, the build goes on in memory alone.
	unsaved error
}

const markBytes = 8 + sumBytes

// startBuild fills the front of data with what an earlier build has left.
func (d Dir) startBuild(name string, data []byte) *Build {
	b := &Build{Data: data, dir: d, name: name, sum: xxh3.NewSeed(seed(name))}
	if b.unsaved = d.makeRoom(name, int64(len(data)+sumBytes)); b.unsaved != nil {
		return b
	}
	var errPart, errMark error
	b.part, errPart = openOrReplace(d.file(name) + partEnding)
	b.mark, errMark = openOrReplace(d.file(name) + markEnding)
	if b.unsaved = errors.Join(errPart, errMark); b.unsaved == nil {
		b.resume()
	}
	return b
}

// openOrReplace opens a file for writing. One that another user has left is replaced.
func openOrReplace(path string) (*os.File, error) {
	file, err := os.OpenFile(path, os.O_RDWR, 0)
	if err == nil {
		return file, nil
	}
	_ = os.Remove(path) // if this fails, so does the next call
	if file, err = os.OpenFile(path, os.O_RDWR|os.O_CREATE|os.O_EXCL, 0o644); err == nil {
		_ = file.Chmod(0o644) // whatever the umask, other users may share the cache
	}
	return file, err
}

// resume reads as much of the part file as the mark vouches for.
func (b *Build) resume() {
	var mark [markBytes]byte
	_, err := io.ReadFull(b.mark, mark[:])
	done := binary.LittleEndian.Uint64(mark[:])
	if err != nil || done > uint64(len(b.Data)) {
		return
	}
	kept := b.Data[:done]
	_, err = io.ReadFull(b.part, kept)
	_, _ = b.sum.Write(kept)
	if err != nil || b.sum.Sum128().Bytes() != [sumBytes]byte(mark[8:]) {
		clear(kept)
		b.sum.Reset()
		return
	}
	b.Done = len(kept)
}

// Alive tells the processes that wait for this build that it is making progress.
func (b *Build) Alive() { b.dir.touch(b.name) }

// Keep stores the data up to done, which is final.
func (b *Build) Keep(done int) {
	from := b.Done
	b.Done = done
	if b.unsaved != nil {
		return
	}
	if _, b.unsaved = b.part.WriteAt(b.Data[from:done], int64(from)); b.unsaved != nil {
		return
	}
	_, _ = b.sum.Write(b.Data[from:done])
	sum := b.sum.Sum128().Bytes()
	_, b.unsaved = b.mark.WriteAt(append(binary.LittleEndian.AppendUint64(nil, uint64(done)), sum[:]...), 0)
}

// finish makes the part file the stored one. If it cannot, it frees the disk.
func (b *Build) finish() error {
	b.Keep(len(b.Data))
	err := b.unsaved
	if err == nil {
		sum := b.sum.Sum128().Bytes()
		_, err = b.part.WriteAt(sum[:], int64(len(b.Data)))
		err = errors.Join(err, b.part.Truncate(int64(len(b.Data)+sumBytes)))
	}
	b.close()
	file := b.dir.file(b.name)
	if err == nil {
		err = b.dir.makeRoom(b.name, int64(len(b.Data)+sumBytes)) // other builds may have taken it
	}
	if err == nil {
		err = os.Rename(file+partEnding, file)
	}
	if b.part != nil {
		_, _ = os.Remove(file+partEnding), os.Remove(file+markEnding)
	}
	return err
}

// close leaves the files for the next build. The checksum catches a write that failed late.
func (b *Build) close() { _, _ = b.part.Close(), b.mark.Close() }
