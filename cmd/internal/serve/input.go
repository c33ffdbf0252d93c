package serve

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"os"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/fewest/fewest/cmd/internal/options"
	"github.com/fewest/fewest/cmd/internal/read"
	"github.com/fewest/fewest/cmd/internal/write"
)

// An input is a request's body as rows, and the options that its query string gives.
type input struct {
	*options.Description
	reader *read.Reader
	bytes  int64
}

// reading returns the work that reads a request as a command would its flags and its file, and then calls use.
func (s *server) reading(command options.Traits, use func(context.Context, *response, input) error) work {
	return func(out *response, r *http.Request) error {
		d, err := s.describeRun(r.URL.RawQuery, command)
		if err != nil {
			return err
		}
		var memory claim
		defer memory.release()
		body, err := s.receive(out.ResponseWriter, r, &memory)
		if err != nil {
			return err
		}
		reading := d.Input
		reading.Stdin = bytes.NewReader(body)
		if command == options.Submit {
			reading.Columns = reading.Keep // its results may be fetched in any format
		} else {
			// Only an upload is a file. Any other body is rows that have nothing to do with each other.
			reading.Independent = true
			if reading.Format == "" && asJSONLines(body) {
				reading.Format = write.JSONLines
			}
		}
		rowMemory, err := s.rowMemory(body, reading.Format, command)
		if err != nil {
			return err
		}
		if err := memory.take(r.Context(), s.rows, rowMemory); err != nil {
			return err
		}
		reader, err := read.Open(nil, reading)
		if err != nil {
			return err
		}
		defer reader.Close()
		return use(r.Context(), out, input{d, reader, int64(len(body))})
	}
}

// receive reads all of a body before any row is answered, since most callers read nothing until they have sent everything.
func (s *server) receive(w http.ResponseWriter, r *http.Request, memory *claim) ([]byte, error) {
	var body bytes.Buffer
	source, control := http.MaxBytesReader(w, r.Body, s.MaxBody), http.NewResponseController(w)
	start, err := body.ReadFrom(io.LimitReader(source, s.bodies.allowance))
	if err == nil && start == s.bodies.allowance {
		size := r.ContentLength
		if size < 0 {
			size = s.MaxBody
		}
		if err := memory.take(r.Context(), s.bodies, size); err != nil {
			return nil, err
		}
		_ = control.SetReadDeadline(time.Now().Add(callerTimeout)) // the wait was not the caller's fault
		body.Grow(int(size-start) + bytes.MinRead)
		_, err = body.ReadFrom(source)
	}
	switch _, tooLarge := errors.AsType[*http.MaxBytesError](err); {
	case tooLarge:
		return nil, s.tooLarge()
	case errors.Is(err, os.ErrDeadlineExceeded):
		return nil, refuse(http.StatusRequestTimeout, "the body took more than %v to arrive", callerTimeout)
	case err != nil:
		return nil, refuse(http.StatusBadRequest, "cannot read the body: %v", err)
	case read.IsPacked(body.Bytes()):
		return nil, refuse(http.StatusUnsupportedMediaType, "the body is compressed or binary, which could unpack to more than --max-body; send text")
	}
	// Left in place, the deadline would end the request as if its caller had gone.
	return body.Bytes(), control.SetReadDeadline(time.Time{})
}

func (s *server) tooLarge() error {
	return refuse(http.StatusRequestEntityTooLarge, "the body is larger than %s, which is the server's --max-body", humanize.IBytes(uint64(s.MaxBody)))
}

// asJSONLines reports whether a body starts with an object. Such a body is read as JSON Lines, so
// that a bad line is only a bad row. If it is a single object, its lines are joined in place.
func asJSONLines(body []byte) bool {
	if !bytes.HasPrefix(bytes.TrimSpace(body), []byte("{")) {
		return false
	}
	if json.Valid(body) {
		for i, c := range body {
			if c == '\n' || c == '\r' {
				body[i] = ' '
			}
		}
	}
	return true
}

// rowMemory returns the most memory that reading one row of a body can take.
func (s *server) rowMemory(body []byte, format string, command options.Traits) (int64, error) {
	factor := int64(solvingFactor)
	if command == options.Grade {
		factor = gradingFactor
	}
	if format != write.JSONLines {
		return factor * int64(len(body)), nil
	}
	var longest int64
	for line := range bytes.Lines(body) {
		longest = max(longest, int64(len(line)))
	}
	if most := s.Memory / factor; longest > most {
		return 0, refuse(http.StatusRequestEntityTooLarge, "a row is larger than %s, which is the most that this server's memory allows", humanize.IBytes(uint64(most)))
	}
	return factor * longest, nil
}
