package serve

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"maps"
	"net/http"
	"net/url"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/fewest/fewest/cmd/internal/options"
	"github.com/fewest/fewest/cmd/internal/read"
	"github.com/fewest/fewest/cmd/internal/run"
	"github.com/fewest/fewest/cmd/internal/write"
	"github.com/fewest/fewest/producer"
)

// mostOption bounds the bytes of an option, and so the cost of a pattern.
const mostOption = 1000

// answer runs a request's batch. Its context ends, and its searches with that, when the caller leaves.
func (s *server) answer(out *response, r *http.Request, command options.Traits) error {
	d, err := s.describeRun(r.URL.RawQuery, command)
	if err != nil {
		return err
	}
	engine := run.Solve
	if command == options.Grade {
		grader, err := d.Grader()
		if err != nil {
			return err
		}
		engine = func(ctx context.Context, p *producer.Producer, in read.Records, out run.Outcomes) error {
			return grader.Run(ctx, p, grader.Join(in), out)
		}
	}
	body, err := s.readBody(out.ResponseWriter, r)
	if err != nil {
		return err
	}
	reader, err := openBody(body, d.Input)
	if err != nil {
		return err
	}
	if d.Input.Keep {
		d.Output.Keep = reader.Schema()
	}
	if err := out.open(d); err != nil {
		return err
	}
	p, err := s.NewProducer(r.Context(), d.Producer())
	if err != nil {
		return err
	}
	if err := engine(r.Context(), p, reader, out); err != nil {
		return err
	}
	return out.writer.Close()
}

// describeRun reads the query string as the command would its flags.
func (s *server) describeRun(rawQuery string, command options.Traits) (*options.Description, error) {
	query, err := url.ParseQuery(rawQuery)
	if err != nil {
		return nil, refuse(http.StatusBadRequest, "the query string: %v", err)
	}
	d := options.New()
	d.Timeout = s.Timeout
	for _, name := range slices.Sorted(maps.Keys(query)) {
		value := query[name][len(query[name])-1]
		if len(value) > mostOption {
			return nil, refuse(http.StatusBadRequest, "%.40q is longer than %d bytes", name, mostOption)
		}
		if err := d.Set(command, strings.ReplaceAll(name, "_", "-"), value); err != nil {
			return nil, err
		}
	}
	switch {
	case d.Timeout == 0 || d.Timeout > s.MaxTimeout:
		return nil, refuse(http.StatusBadRequest, "timeout must be above 0 and at most %v, which is the server's --max-timeout", s.MaxTimeout)
	case d.Output.Format == write.Parquet || d.Output.Format == write.NPZ:
		return nil, refuse(http.StatusBadRequest, "output-format is jsonl, json, csv or tsv here, since Parquet and npz cannot be streamed")
	}
	return d, d.Validate()
}

func (s *server) tooLarge() error {
	return refuse(http.StatusRequestEntityTooLarge, "the body is larger than %s, which is the server's --max-body", humanize.IBytes(uint64(s.MaxBody)))
}

// readBody reads all of it before any row is answered, since most callers read nothing until they have sent everything.
func (s *server) readBody(w http.ResponseWriter, r *http.Request) ([]byte, error) {
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, s.MaxBody))
	switch _, tooLarge := errors.AsType[*http.MaxBytesError](err); {
	case tooLarge:
		return nil, s.tooLarge()
	case errors.Is(err, os.ErrDeadlineExceeded):
		return nil, refuse(http.StatusRequestTimeout, "the body took more than %v to arrive", callerTimeout)
	case err != nil:
		return nil, refuse(http.StatusBadRequest, "cannot read the body: %v", err)
	case read.IsPacked(body):
		return nil, refuse(http.StatusUnsupportedMediaType, "the body is compressed or binary, which could unpack to more than --max-body; send text")
	}
	// Left in place, the deadline would end the request as if its caller had gone.
	return body, http.NewResponseController(w).SetReadDeadline(time.Time{})
}

// openBody takes a body that starts with an object for JSON Lines, so that a bad line is a bad row.
func openBody(body []byte, options read.Options) (*read.Reader, error) {
	if options.Format == "" && bytes.HasPrefix(bytes.TrimSpace(body), []byte("{")) {
		options.Format = write.JSONLines
		var line bytes.Buffer
		if err := json.Compact(&line, body); err == nil { // one row, perhaps on several lines
			body = line.Bytes()
		}
	}
	options.Stdin, options.Independent = strings.NewReader(string(body)), true
	return read.Open(nil, options)
}
