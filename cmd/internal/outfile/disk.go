package outfile

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"

	"github.com/gofrs/flock"

	"github.com/fewest/fewest/cmd/internal/read"
)

// paths names an output and the files that may lie beside it.
type paths struct {
	// output is as the user gave it, and resolved is where it leads if it is a link.
	output, resolved string
	// journal is that of an unfinished output.
	journal string
	// finishedJournal is that of a finished output that has rows to retry.
	finishedJournal string
	// part is the output's next version while it is written, and partJournal is the journal of that.
	part, partJournal string
	backup, lock      string
}

func pathsOf(output string) paths {
	resolved := output
	if target, err := filepath.EvalSymlinks(output); err == nil {
		resolved = target
	}
	hidden := filepath.Join(filepath.Dir(resolved), "."+filepath.Base(resolved))
	return paths{
		output: output, resolved: resolved, journal: output + read.StateEnding, finishedJournal: hidden + ".journal",
		part: hidden + ".part", partJournal: hidden + ".part" + read.StateEnding, backup: hidden + ".answers", lock: hidden + ".lock",
	}
}

func (p paths) all() []string {
	return []string{p.output, p.journal, p.finishedJournal, p.part, p.partJournal, p.backup, p.lock}
}

// unfinished reports whether a new run would destroy rows that --resume can go on from.
func (p paths) unfinished() bool {
	return exists(p.output) && (hasBytes(p.journal) || hasBytes(p.partJournal))
}

// lock keeps every other run off an output until unlock is called or the process ends.
//
// The lock is on a file of its own, which nobody reads or writes. The output itself
// may be replaced by a rename, and on Windows and CIFS a lock bars the holder's own
// writes through any other descriptor.
func lock(p paths) (unlock func(), _ error) {
	for {
		held := flock.New(p.lock, flock.SetFlag(os.O_CREATE|os.O_RDWR), flock.SetPermissions(0o666))
		locked, err := held.TryLock()
		if pathErr, ok := errors.AsType[*fs.PathError](err); ok && pathErr.Op == "open" {
			return nil, refuse("cannot write %s: %w", p.output, pathErr.Err)
		}
		switch {
		case err != nil: // a file system without locks still serves one run at a time
		case !locked:
			return nil, refuse("another run is writing %s", p.output)
		case !isAt(held, p.lock): // its last holder removed it just before we locked it
			_ = held.Close() // it guards nothing
			continue
		}
		return func() { release(held) }, nil //nolint:nilerr // see the first case
	}
}

// release removes a lock's file, which only its holder may do. Windows allows
// that only once it is closed, and then only if no other run has it open.
func release(held *flock.Flock) {
	removed := os.Remove(held.Path()) == nil
	_ = held.Close() // it holds no data
	if !removed {
		_ = os.Remove(held.Path()) // one that stays is harmless
	}
}

func isAt(held *flock.Flock, path string) bool {
	open, err := held.Stat()
	named, namedErr := os.Stat(path)
	return err == nil && namedErr == nil && os.SameFile(open, named)
}

// createPart creates the file that will replace the output, with the output's permissions.
func createPart(p paths) (*os.File, error) {
	if err := removeAll(p.partJournal, p.part); err != nil {
		return nil, RefusalError{err}
	}
	part, err := os.OpenFile(p.part, os.O_RDWR|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return nil, RefusalError{err}
	}
	if info, err := os.Stat(p.output); err == nil {
		_ = part.Chmod(info.Mode()) // not every file system has modes
	}
	return part, nil
}

// checkWritable refuses an output that exists and is protected, before any work is done for it.
func checkWritable(p paths) error {
	file, err := os.OpenFile(p.output, os.O_WRONLY, 0)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil
	case err != nil:
		return RefusalError{err}
	}
	return file.Close()
}

// syncFile puts a file on disk, if its file system can be asked to.
func syncFile(file *os.File) error {
	if err := file.Sync(); !errors.Is(err, errors.ErrUnsupported) && !errors.Is(err, syscall.EINVAL) {
		return err
	}
	return nil
}

// closeSynced closes a file once it is on disk. A nil file has nothing to lose.
func closeSynced(file *os.File) error {
	if file == nil {
		return nil
	}
	return errors.Join(syncFile(file), file.Close())
}

// syncName puts on disk the creation, renaming or removal of a file. Windows
// syncs no folder, nor does any system one that may be written but not listed.
func syncName(path string) error {
	folder, err := os.Open(filepath.Dir(path))
	if err == nil {
		err = closeSynced(folder)
	}
	if errors.Is(err, fs.ErrPermission) {
		return nil
	}
	return err
}

// rename returns once the new name is on disk.
func rename(from, to string) error {
	if err := os.Rename(from, to); err != nil {
		return err
	}
	return syncName(to)
}

// removeAll removes, in order, those of the files that exist.
func removeAll(paths ...string) error {
	for _, path := range paths {
		if exists(path) {
			if err := os.Remove(path); err != nil {
				return err
			}
		}
	}
	return nil
}

// openAt opens or creates a file, and cuts it to write on from an offset. It leaves one of that
// size alone, since ext4 takes a cut to nothing as a sign to write the file out when it is closed.
func openAt(path string, offset int64) (*os.File, error) {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE, 0o666)
	if err != nil {
		return nil, err
	}
	end, err := file.Seek(0, io.SeekEnd)
	if err == nil && end != offset {
		_, err = file.Seek(offset, io.SeekStart)
		err = errors.Join(err, file.Truncate(offset))
	}
	if err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return file, nil
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func hasBytes(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Size() > 0
}
