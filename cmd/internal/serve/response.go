package serve

import (
	"encoding/json"
	"errors"
	"net/http"
	"time"

	"github.com/fewest/fewest/cmd/internal/options"
	"github.com/fewest/fewest/cmd/internal/read"
	"github.com/fewest/fewest/cmd/internal/run"
	"github.com/fewest/fewest/cmd/internal/write"
)

// callerLeft is the status that proxies log for a request whose caller has gone.
const callerLeft = 499

var contentTypes = map[string]string{
	"": "application/x-ndjson", write.JSONLines: "application/x-ndjson", write.JSON: "application/json", write.CSV: "text/csv; charset=utf-8",
}

// A response streams a request's rows. It implements batch.Outcomes.
type response struct {
	http.ResponseWriter
	writer *write.Writer
	rows   int64
	begun  bool // the status has been sent
}

func (r *response) open(d *options.Description) (err error) {
	r.Header().Set("Content-Type", contentTypes[d.Output.Format])
	if d.Output.Judge != 0 {
		r.Header().Set("Content-Type", "text/plain; charset=utf-8")
	}
	r.writer, err = d.NewWriter(sender{r})
	return err
}

func (r *response) Write(o *run.Outcome) error {
	r.rows++
	return r.writer.Write(r.rows-1, &o.Record, o.Result, o.Extra)
}

func (r *response) Flush() error { return r.writer.Flush() }

// A sender passes each write on to the caller at once.
type sender struct{ response *response }

func (s sender) Write(rows []byte) (int, error) {
	s.response.begun = true
	control := http.NewResponseController(s.response.ResponseWriter)
	if err := control.SetWriteDeadline(time.Now().Add(callerTimeout)); err != nil {
		return 0, err
	}
	n, err := s.response.ResponseWriter.Write(rows)
	return n, errors.Join(err, control.Flush(), control.SetWriteDeadline(time.Time{}))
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
	case isOption:
		return http.StatusBadRequest, err
	case callerGone:
		return callerLeft, err
	}
	return http.StatusServiceUnavailable, err // whatever else fails is the fleet
}

func (r *response) sendError(code int, cause error) {
	header := r.Header()
	header.Set("Content-Type", "application/json")
	switch code {
	case http.StatusUnauthorized:
		header.Set("WWW-Authenticate", "Bearer")
	case http.StatusServiceUnavailable:
		header.Set("Retry-After", "1")
	}
	r.WriteHeader(code)
	_ = json.NewEncoder(r.ResponseWriter).Encode(map[string]string{"error": cause.Error()}) // there is nobody else to tell
}
