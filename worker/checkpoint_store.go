package worker

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/rs/zerolog"

	"github.com/fewest/fewest/internal/queue"
)

const (
	// mostFiles bounds the checkpoints in a folder, which take a few kilobytes each. The oldest go first.
	mostFiles = 4096
	// mostUnwritten bounds the finished searches whose checkpoints a worker keeps.
	mostUnwritten = 256
)

// seal puts a checksum before a proof. A changed digit could otherwise raise its bound, and so give a wrong length.
func seal(key string, proof []byte) []byte {
	return fmt.Appendf(nil, "%x\n%s", sha256.Sum256(append([]byte(key), proof...)), proof)
}

func unseal(key string, sealed []byte) (proof []byte, err error) {
	if _, proof, _ = bytes.Cut(sealed, []byte("\n")); !bytes.Equal(seal(key, proof), sealed) {
		return nil, errors.New("the checkpoint is damaged")
	}
	return proof, nil
}

// A checkpointStore is where a worker's checkpoints are: on the server, and also
// in a folder if the server dies with the process. It is safe for concurrent use.
type checkpointStore struct {
	queue  *queue.Queue
	folder string // may be empty
	log    zerolog.Logger
	warned sync.Once

	mu sync.Mutex
	// unwritten lists the finished searches whose rows may still wait in a producer's memory, oldest first.
	unwritten []finishedSearch
}

type finishedSearch struct{ batch, key string }

// load returns the checkpoint in the folder, or nil.
func (s *checkpointStore) load(key string) []byte {
	if s.folder == "" {
		return nil
	}
	sealed, _ := os.ReadFile(filepath.Join(s.folder, key)) // most searches have none
	return sealed
}

// save replaces the checkpoint in the folder.
func (s *checkpointStore) save(key string, sealed []byte) {
	if s.folder == "" {
		return
	}
	path := filepath.Join(s.folder, key)
	if _, err := os.Stat(path); err != nil {
		s.makeRoom()
	}
	file, err := os.Create(path + ".new")
	if err == nil {
		_, err = file.Write(sealed)
		err = errors.Join(err, file.Sync(), file.Close())
	}
	if err == nil {
		err = os.Rename(file.Name(), path)
	}
	if err != nil {
		s.warned.Do(func() {
			s.log.Warn().Err(err).Msg("cannot keep checkpoints on disk; give --cache-dir a folder that can be written")
		})
	}
}

// makeRoom makes the folder, and removes its oldest file if it is full. Writing the next file shows any fault.
func (s *checkpointStore) makeRoom() {
	_ = os.MkdirAll(s.folder, 0o750)
	entries, _ := os.ReadDir(s.folder)
	if len(entries) < mostFiles {
		return
	}
	var oldest fs.FileInfo
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && (oldest == nil || info.ModTime().Before(oldest.ModTime())) {
			oldest = info
		}
	}
	if oldest != nil {
		_ = os.Remove(filepath.Join(s.folder, oldest.Name()))
	}
}

// drop removes a checkpoint. It works after ctx has ended, and what it leaves on the server expires.
func (s *checkpointStore) drop(ctx context.Context, key string) {
	if s.folder != "" {
		_ = os.Remove(filepath.Join(s.folder, key))
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), handBackTimeout)
	defer cancel()
	_ = s.queue.DropCheckpoint(ctx, key)
}

// keepUntilWritten keeps a finished search's checkpoint until its batch has
// finished, if the batch's results are only in its producer's memory. A row can
// wait there for hours behind a harder one, and a resumed run then needs only its last second.
func (s *checkpointStore) keepUntilWritten(ctx context.Context, batch, key string) (kept bool) {
	if m, err := s.queue.Manifest(ctx, batch); m.Stored || queue.Permanent(err) {
		return false
	}
	s.mu.Lock()
	s.unwritten = append(s.unwritten, finishedSearch{batch, key})
	oldest, full := s.unwritten[0], len(s.unwritten) > mostUnwritten
	if full {
		s.unwritten = s.unwritten[1:]
	}
	s.mu.Unlock()
	if full {
		s.drop(ctx, oldest.key)
	}
	return true
}

// release returns the keys that were kept for a batch, and forgets them.
func (s *checkpointStore) release(batch string) (keys []string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.unwritten = slices.DeleteFunc(s.unwritten, func(f finishedSearch) bool {
		if f.batch == batch {
			keys = append(keys, f.key)
		}
		return f.batch == batch
	})
	return keys
}
