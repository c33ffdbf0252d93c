package serve

import (
	"encoding/json"
	"errors"
	"net/http"
	"time"

	"github.com/fewest/fewest/internal/batch"
	"github.com/fewest/fewest/internal/dataset"
	"github.com/fewest/fewest/internal/dataset/encode"
	"github.com/fewest/fewest/internal/run"
)

// callerLeft is the status that proxies log for a request whose caller has gone.
const callerLeft = 499

var contentTypes = map[string]string{
	"": "application/x-ndjson", encode.JSONLines: "application/x-ndjson", encode.JSON: "application/json", encode.CSV: "text/csv; charset=utf-8",
}

// A reply streams a request's rows. It implements batch.Outcomes.
type reply struct {
	http.ResponseWriter
	writer *encode.Writer
	rows   int64
	begun  bool // the status has been sent
}

func (r *reply) open(d *run.Description) (err error) {
	r.Header().Set("Content-Type", contentTypes[d.Output.Format])
	if d.Output.Judge != 0 {
		r.Header().Set("Content-Type", "text/plain; charset=utf-8")
	}
	r.writer, err = d.NewWriter(sender{r})
	return err
}

func (r *reply) Write(o *batch.Outcome) error {
	r.rows++
	return r.writer.Write(r.rows-1, &o.Record, o.Result, o.Extra)
}

func (r *reply) Flush() error { return r.writer.Flush() }

// A sender passes each write on to the caller at once.
type sender struct{ reply *reply }

func (s sender) Write(rows []byte) (int, error) {
	s.reply.begun = true
	control := http.NewResponseController(s.reply.ResponseWriter)
	if err := control.SetWriteDeadline(time.Now().Add(patience)); err != nil {
		return 0, err
	}
	n, err := s.reply.ResponseWriter.Write(rows)
	return n, errors.Join(err, control.Flush(), control.SetWriteDeadline(time.Time{}))
}

// finish sends the error of a request, if it is not too late for that, and returns the status to log.
func (r *reply) finish(err error, gone bool) int {
	code := http.StatusServiceUnavailable // whatever else fails is the fleet
	refused, isRefusal := errors.AsType[refusal](err)
	input, isInput := errors.AsType[*dataset.InputError](err)
	_, isOption := errors.AsType[run.OptionError](err)
	switch {
	case err == nil:
		return http.StatusOK
	case isRefusal:
		code = refused.code
	case isInput:
		code, err = http.StatusBadRequest, input.Err
	case isOption:
		code = http.StatusBadRequest
	case gone:
		code = callerLeft
	}
	if r.begun {
		return code
	}
	header := r.Header()
	header.Set("Content-Type", "application/json")
	switch code {
	case http.StatusUnauthorized:
		header.Set("WWW-Authenticate", "Bearer")
	case http.StatusServiceUnavailable:
		header.Set("Retry-After", "1")
	}
	r.WriteHeader(code)
	_ = json.NewEncoder(r.ResponseWriter).Encode(map[string]string{"error": err.Error()}) // there is nobody else to tell
	return code
}
