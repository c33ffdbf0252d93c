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

// A body is the whole input of a request, and the memory that was set aside for it.
type body struct {
	text  []byte
	taken []func()
}

func (b *body) take(ctx context.Context, from *pool, bytes int64) error {
	giveBack, err := from.take(ctx, bytes)
	if err == nil {
		b.taken = append(b.taken, giveBack)
	}
	return err
}

func (b *body) release() {
	for _, giveBack := range b.taken {
		giveBack()
	}
}

// receive reads all of a body before any row is answered, since most callers read nothing until they have sent everything.
func (s *server) receive(b *body, w http.ResponseWriter, r *http.Request) error {
	var text bytes.Buffer
	source, control := http.MaxBytesReader(w, r.Body, s.MaxBody), http.NewResponseController(w)
	start, err := text.ReadFrom(io.LimitReader(source, s.bodies.allowance))
	if err == nil && start == s.bodies.allowance {
		size := r.ContentLength
		if size < 0 {
			size = s.MaxBody
		}
		if err := b.take(r.Context(), s.bodies, size); err != nil {
			return err
		}
		_ = control.SetReadDeadline(time.Now().Add(callerTimeout)) // the wait was not the caller's fault
		text.Grow(int(size-start) + bytes.MinRead)
		_, err = text.ReadFrom(source)
	}
	b.text = text.Bytes()
	switch _, tooLarge := errors.AsType[*http.MaxBytesError](err); {
	case tooLarge:
		return s.tooLarge()
	case errors.Is(err, os.ErrDeadlineExceeded):
		return refuse(http.StatusRequestTimeout, "the body took more than %v to arrive", callerTimeout)
	case err != nil:
		return refuse(http.StatusBadRequest, "cannot read the body: %v", err)
	case read.IsPacked(b.text):
		return refuse(http.StatusUnsupportedMediaType, "the body is compressed or binary, which could unpack to more than --max-body; send text")
	}
	// Left in place, the deadline would end the request as if its caller had gone.
	return control.SetReadDeadline(time.Time{})
}

func (s *server) tooLarge() error {
	return refuse(http.StatusRequestEntityTooLarge, "the body is larger than %s, which is the server's --max-body", humanize.IBytes(uint64(s.MaxBody)))
}

// open sets memory aside for the longest row that a body can have, and returns its reader.
// It takes a body that starts with an object for JSON Lines, so that a bad line is a bad row.
func (s *server) open(ctx context.Context, b *body, input read.Options, command options.Traits) (*read.Reader, error) {
	if command != options.Submit && input.Format == "" && bytes.HasPrefix(bytes.TrimSpace(b.text), []byte("{")) {
		input.Format = write.JSONLines
		if json.Valid(b.text) { // one row, perhaps on several lines
			for i, c := range b.text {
				if c == '\n' || c == '\r' {
					b.text[i] = ' '
				}
			}
		}
	}
	factor := int64(solvingFactor)
	if command == options.Grade {
		factor = gradingFactor
	}
	longest := int64(len(b.text))
	if input.Format == write.JSONLines {
		longest = longestLine(b.text)
		if most := s.Memory / factor; longest > most {
			return nil, refuse(http.StatusRequestEntityTooLarge, "a row is larger than %s, which is the most that this server's memory allows", humanize.IBytes(uint64(most)))
		}
	}
	if err := b.take(ctx, s.rows, factor*longest); err != nil {
		return nil, err
	}
	// An upload is a file, and is read as one. Any other body is rows that have nothing to do with each other.
	input.Stdin, input.Independent = bytes.NewReader(b.text), command != options.Submit
	return read.Open(nil, input)
}

func longestLine(text []byte) (longest int64) {
	for line := range bytes.Lines(text) {
		longest = max(longest, int64(len(line)))
	}
	return longest
}
