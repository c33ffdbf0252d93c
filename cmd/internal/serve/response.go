package serve

import (
	"encoding/json"
	"errors"
	"io"
	"net"
	"net/http"
	"sync/atomic"
	"time"

	"github.com/fewest/fewest/cmd/internal/options"
	"github.com/fewest/fewest/cmd/internal/read"
	"github.com/fewest/fewest/cmd/internal/read/detect"
	"github.com/fewest/fewest/cmd/internal/write"
	"github.com/fewest/fewest/producer"
)

// callerLeft is the status that proxies log for a request whose caller has gone.
const callerLeft = 499

const jsonLines = "application/x-ndjson"

var contentTypes = map[string]string{
	"": jsonLines, write.JSONLines: jsonLines, write.JSON: "application/json", write.CSV: "text/csv; charset=utf-8",
	write.TSV: "text/tab-separated-values; charset=utf-8",
}

// connKey finds a request's net.Conn in its context.
type connKey struct{}

// A response streams a request's rows.
//
// Its status has long been sent when a later row fails, so the failure must show
// in other ways. Under HTTP/1.1 the last chunk is missing. HTTP/1.0, which nginx
// speaks by default, ends even a whole body by closing the connection, so there
// the connection is reset. A proxy may hide either sign, so the body shows it too:
// a last line names the error, and see Flush for a server that is killed.
type response struct {
	http.ResponseWriter
	// unframed is the connection, if only its closing marks the end of the body.
	unframed *net.TCPConn
	writer   *write.Writer
	// rows counts those that are written, and expected those that the whole response is known to have.
	rows     int64
	expected atomic.Int64
	// begun says that the status has been sent, and midLine that the last row has no end yet.
	begun, midLine bool
	// braceSent says that the "{" of the next line has been sent ahead of the rest.
	braceSent bool
}

func newResponse(w http.ResponseWriter, request *http.Request) *response {
	r := &response{ResponseWriter: w}
	if !request.ProtoAtLeast(1, 1) {
		r.unframed, _ = request.Context().Value(connKey{}).(*net.TCPConn)
	}
	return r
}

// resetOnClose is set ahead of any failure, so that it holds even if the process is killed.
func (r *response) resetOnClose(reset bool) {
	linger := -1
	if reset {
		linger = 0
	}
	if r.unframed != nil {
		_ = r.unframed.SetLinger(linger) // it fails only on a closed connection
	}
}

func (r *response) open(d *options.Description) (err error) {
	// Otherwise nginx holds rows back, and drops what it holds when the connection breaks.
	r.Header().Set("X-Accel-Buffering", "no")
	r.Header().Set("Content-Type", contentTypes[d.Output.Format])
	if d.Output.Judge != 0 {
		r.Header().Set("Content-Type", "text/plain; charset=utf-8")
	}
	r.writer, err = d.NewWriter(sender{r})
	return err
}

func (r *response) Write(answer *producer.Answer) error {
	r.rows = answer.Index + 1
	return r.writer.Write(answer)
}

// Flush sends the rows so far. In JSON Lines it also sends the first byte of the next row, if
// one is sure to follow. Should the server be killed while that row is searched, the body then
// ends in a line that no JSON parser accepts, even through a proxy that hides every other sign.
func (r *response) Flush() error {
	err := r.writer.Flush()
	if err == nil && r.begun && !r.braceSent && r.rows < r.expected.Load() && r.Header().Get("Content-Type") == jsonLines {
		r.braceSent, err = true, r.send([]byte("{"))
	}
	return err
}

// A sender passes each write on to the caller at once.
type sender struct{ response *response }

func (s sender) Write(rows []byte) (int, error) {
	if len(rows) == 0 {
		return 0, nil
	}
	r, unsent := s.response, rows
	if r.braceSent {
		unsent = rows[1:]
	}
	r.braceSent, r.midLine = false, rows[len(rows)-1] != '\n'
	if err := r.send(unsent); err != nil {
		return 0, err
	}
	return len(rows), nil
}

func (r *response) send(bytes []byte) error {
	if !r.begun {
		r.begun = true
		r.resetOnClose(true)
	}
	control := http.NewResponseController(r.ResponseWriter)
	if err := control.SetWriteDeadline(time.Now().Add(callerTimeout)); err != nil {
		return err
	}
	_, err := r.ResponseWriter.Write(bytes)
	return errors.Join(err, control.Flush(), control.SetWriteDeadline(time.Time{}))
}

// statusOf returns the status for the outcome of a request, and the cause to give with it.
func statusOf(err error, callerGone bool) (code int, cause error) {
	refused, isRefusal := errors.AsType[refusal](err)
	input, isInput := errors.AsType[*read.InputError](err)
	_, isOption := errors.AsType[options.OptionError](err)
	switch {
	case err == nil:
		return http.StatusOK, nil
	case isRefusal:
		return refused.code, err
	case isInput:
		return http.StatusBadRequest, input.Err // without the name of a file
	case errors.Is(err, producer.ErrUnknownBatch), errors.Is(err, producer.ErrExpired):
		return http.StatusNotFound, err
	case errors.Is(err, producer.ErrCancelled), errors.Is(err, producer.ErrNotStored):
		return http.StatusConflict, err
	case isOption:
		return http.StatusBadRequest, err
	case callerGone:
		return callerLeft, err
	}
	return http.StatusServiceUnavailable, err // whatever else fails is the fleet
}

// end follows the last row. Cause is nil if the response is whole.
func (r *response) end(code int, cause error) {
	switch {
	case cause == nil:
		r.resetOnClose(false)
	case !r.begun:
		r.sendStatus(code)
		writeError(r.ResponseWriter, cause)
	case code != callerLeft:
		if r.midLine {
			_, _ = io.WriteString(sender{r}, "\n")
		}
		writeError(sender{r}, errors.New("the reply is cut off: "+cause.Error()))
	}
}

func (r *response) sendStatus(code int) {
	header := r.Header()
	header.Set("Content-Type", "application/json")
	switch code {
	case http.StatusUnauthorized:
		header.Set("WWW-Authenticate", "Bearer")
	case http.StatusServiceUnavailable:
		header.Set("Retry-After", "1")
	}
	r.WriteHeader(code)
}

// A choice is one way to settle a file that the reader is in doubt of.
type choice struct {
	Flags []string `json:"flags"`
	Makes string   `json:"makes"`
}

func writeError(w io.Writer, cause error) {
	refusal := struct {
		Error   string   `json:"error"`
		Cause   string   `json:"cause,omitempty"`
		Choices []choice `json:"choices,omitempty"`
	}{Error: cause.Error()}
	if doubt, ok := errors.AsType[*detect.DoubtError](cause); ok {
		refusal.Cause = doubt.Cause
		for _, c := range doubt.Choices {
			refusal.Choices = append(refusal.Choices, choice{c.Flags.Flags(), c.Makes})
		}
	}
	_ = json.NewEncoder(w).Encode(refusal) // there is nobody else to tell
}

// sendJSON sends a value as the whole response.
func sendJSON[T any](r *response, value T) error {
	r.Header().Set("Content-Type", "application/json")
	return json.NewEncoder(sender{r}).Encode(value)
}
