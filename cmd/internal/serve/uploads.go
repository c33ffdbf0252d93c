package serve

import (
	"context"
	"errors"
	"maps"
	"net/http"
	"sync"

	"github.com/dustin/go-humanize"

	"github.com/fewest/fewest/cmd/internal/options"
	"github.com/fewest/fewest/cmd/internal/read"
	"github.com/fewest/fewest/producer"
	"github.com/fewest/fewest/solver"
)

// withUpload calls use with the reader of a request's file, and that file's size.
func (s *server) withUpload(out *response, r *http.Request, use func(*options.Description, *read.Reader, int64) error) error {
	d, err := s.describeRun(r.URL.RawQuery, options.Submit)
	if err != nil {
		return err
	}
	var file body
	defer file.release()
	if err := s.receive(&file, out.ResponseWriter, r); err != nil {
		return err
	}
	d.Input.Columns = d.Input.Keep // its results may be fetched in any format
	reader, err := s.open(r.Context(), &file, d.Input, options.Submit)
	if err != nil {
		return err
	}
	defer reader.Close()
	return use(d, reader, int64(len(file.text)))
}

// inspect answers POST /inspect.
func (s *server) inspect(out *response, r *http.Request) error {
	const shown, scanned = 4, 1000 // the reader's doubts arise from many records together
	return s.withUpload(out, r, func(_ *options.Description, reader *read.Reader, _ int64) error {
		found, err := reader.Inspect(shown, scanned)
		if err != nil {
			return err
		}
		pictures := []string{}
		for _, record := range found.Records {
			pictures = append(pictures, show(record.Instance, solver.Result{}).Picture)
		}
		return sendJSON(out, struct {
			read.Inspection
			Pictures []string `json:"pictures"`
		}{found, pictures})
	})
}

// submit answers POST /batches.
func (s *server) submit(out *response, r *http.Request) error {
	ctx := r.Context()
	return s.withUpload(out, r, func(d *options.Description, reader *read.Reader, size int64) error {
		held, err := s.holdUpload(ctx, size)
		if err != nil {
			return err
		}
		var id string
		defer func() { held(id) }()
		p, err := s.producerFor(ctx, d)
		if err == nil {
			records := d.LookAhead(reader) // which may add a label
			id, err = p.Submit(ctx, records, d.Labels(reader))
		}
		if s.watcher.outdate(); err != nil {
			return err
		}
		return sendJSON(out, map[string]string{"id": id})
	})
}

// A stored file takes up to storedFactor times its bytes, with its jobs and its
// results. On a fleet inside this process, all of them get a part of Config.Memory.
const storedFactor, storedPart = 12, 4

// uploads counts the bytes of the files that are stored in this process.
type uploads struct {
	mu       sync.Mutex
	arriving int64
	stored   map[string]int64 // by batch
}

// holdUpload counts a file from now on. The caller then gives held the id of its batch, or "" if there is none.
func (s *server) holdUpload(ctx context.Context, size int64) (held func(id string), err error) {
	if !s.InMemory {
		return func(string) {}, nil
	}
	u := &s.uploads
	u.mu.Lock()
	older := maps.Clone(u.stored)
	u.mu.Unlock()
	seen, err := s.watcher.look(ctx)
	if err != nil {
		return nil, err
	}
	u.mu.Lock()
	defer u.mu.Unlock()
	total := u.arriving + size
	for id, bytes := range u.stored {
		if _, err := seen.batch(id); older[id] > 0 && errors.Is(err, producer.ErrUnknownBatch) {
			delete(u.stored, id)
		} else {
			total += bytes
		}
	}
	if most := s.Memory / storedPart / storedFactor; total > most {
		return nil, refuse(http.StatusInsufficientStorage,
			"this server keeps its batches in memory, and has room for %s of files; delete a batch, or give serve a --server", humanize.IBytes(uint64(most)))
	}
	u.arriving += size
	return func(id string) {
		u.mu.Lock()
		defer u.mu.Unlock()
		if u.arriving -= size; id != "" {
			u.stored[id] = size
		}
	}, nil
}
