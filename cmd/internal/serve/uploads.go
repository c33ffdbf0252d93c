package serve

import (
	"context"
	"net/http"
	"strconv"

	"github.com/dustin/go-humanize"

	"github.com/fewest/fewest/cmd/internal/read"
)

const (
	// A stored file takes up to storedFactor times its bytes, with its jobs and its
	// results. On a fleet inside this process, all of them get a part of Config.Memory.
	storedFactor, storedPart = 12, 4
	// sizeLabel is the label in which a batch on such a fleet has the bytes of its file.
	sizeLabel = "upload-bytes"
)

// inspect answers POST /inspect.
func inspect(_ context.Context, out *response, in input) error {
	const shown, scanned = 6, 1000 // the reader's doubts arise from many records together
	found, err := in.reader.Inspect(shown, scanned)
	if err != nil {
		return err
	}
	pictures := []string{}
	for _, record := range found.Records {
		pictures = append(pictures, picture(record.Instance))
	}
	return sendJSON(out, struct {
		read.Inspection
		Pictures []string `json:"pictures"`
	}{found, pictures})
}

// submit answers POST /batches.
func (s *server) submit(ctx context.Context, out *response, in input) error {
	p, err := s.producerFor(ctx, in.Description)
	if err != nil {
		return err
	}
	rows := in.LookAhead(in.reader) // which may add a label
	labels := in.Labels(in.reader)
	if s.InMemory {
		if err := s.uploading.Acquire(ctx, 1); err != nil {
			return err
		}
		defer s.uploading.Release(1)
		if err := s.countUpload(ctx, in.bytes); err != nil {
			return err
		}
		labels[sizeLabel] = strconv.FormatInt(in.bytes, 10)
	}
	id, err := p.Submit(ctx, rows, labels)
	s.watcher.outdate()
	if err != nil {
		return err
	}
	return sendJSON(out, map[string]string{"id": id})
}

// countUpload adds a file to those in memory, or refuses it. The caller holds s.uploading.
func (s *server) countUpload(ctx context.Context, bytes int64) error {
	most := s.Memory / storedPart / storedFactor
	if s.uploaded+bytes > most { // some batches may have been deleted since, or have expired
		seen, err := s.watcher.look(ctx)
		if err != nil {
			return err
		}
		s.uploaded = 0
		for _, batch := range seen.Batches {
			size, _ := strconv.ParseInt(batch.Labels[sizeLabel], 10, 64) // a batch without the label stores nothing
			s.uploaded += size
		}
	}
	if s.uploaded+bytes > most {
		return refuse(http.StatusInsufficientStorage,
			"this server keeps its batches in memory, and has room for %s of files; delete a batch, or give serve a --server", humanize.IBytes(uint64(most)))
	}
	s.uploaded += bytes
	return nil
}
