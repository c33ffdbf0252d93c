package serve

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"net/http"
	"strconv"
	"sync"

	"github.com/fewest/fewest/cmd/internal/options"
	"github.com/fewest/fewest/cmd/internal/write"
	"github.com/fewest/fewest/producer"
)

// rowsShown is how many rows of a batch one request gets.
const rowsShown = 24

// A shownRow is a row of a batch as it stands.
type shownRow struct {
	Index int64           `json:"index"`
	ID    json.RawMessage `json:"id,omitempty"`
	shownBoard
}

type shownRows []shownRow

func (rows *shownRows) Write(answer *producer.Answer) error {
	row := shownRow{Index: answer.Index, shownBoard: show(answer.Row.Instance, answer.Result)}
	if json.Valid(answer.Row.ID) {
		row.ID = bytes.Clone(answer.Row.ID)
	}
	*rows = append(*rows, row)
	return nil
}

func (*shownRows) Flush() error { return nil }

// browse answers GET /batches/{id}/rows. Callers that ask for the same rows of one snapshot share the reading.
func (s *server) browse(out *response, r *http.Request) error {
	from, err := strconv.ParseUint(cmp.Or(r.URL.Query().Get("from"), "0"), 10, 62)
	if err != nil {
		return refuse(http.StatusBadRequest, "from is the index of a row, counted from 0")
	}
	seen, err := s.watcher.look(r.Context())
	if err != nil {
		return err
	}
	type stretch struct {
		batch string
		from  int64
	}
	wanted := stretch{r.PathValue("id"), int64(from)}
	reading, _ := seen.rows.LoadOrStore(wanted, sync.OnceValues(func() (shownRows, error) {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(r.Context()), lookTimeout)
		defer cancel()
		rows := shownRows{}
		err := s.watcher.producer.Browse(ctx, wanted.batch, wanted.from, rowsShown, &rows)
		return rows, err
	}))
	rows, err := reading.(func() (shownRows, error))()
	if err != nil {
		return err
	}
	return sendJSON(out, rows)
}

// download answers GET /batches/{id}/results.
func (s *server) download(out *response, r *http.Request) error {
	ctx, id := r.Context(), r.PathValue("id")
	d, err := s.describeRun(r.URL.RawQuery, options.Results)
	if err != nil {
		return err
	}
	p, err := s.producerFor(ctx, d)
	if err != nil {
		return err
	}
	batch, err := p.Batch(ctx, id)
	if err == nil {
		err = d.Adopt(batch.Labels)
	}
	if err != nil {
		return err
	}
	if !streams(d.Output.Format) { // it was submitted for a file
		d.Output.Format = write.JSONLines
	}
	if err := cmp.Or(d.Validate(), out.open(d)); err != nil {
		return err
	}
	if batch.State == producer.Finished {
		out.expected.Store(batch.Rows)
		err = p.Results(ctx, id, out)
	} else {
		_, err = p.PartialResults(ctx, id, out)
	}
	if err != nil {
		return err
	}
	return out.writer.Close()
}

// change returns the work that calls a method of a producer on the request's batch.
func (s *server) change(do func(*producer.Producer, context.Context, string) error) work {
	return func(out *response, r *http.Request) error {
		d, err := s.describeRun(r.URL.RawQuery, options.Submit)
		if err != nil {
			return err
		}
		p, err := s.producerFor(r.Context(), d)
		if err != nil {
			return err
		}
		// A retry that stopped with its caller would leave rows without jobs.
		ctx, cancel := context.WithTimeout(context.WithoutCancel(r.Context()), s.MaxTimeout)
		defer cancel()
		err = do(p, ctx, r.PathValue("id"))
		s.watcher.outdate()
		if err != nil {
			return err
		}
		return sendJSON(out, struct{}{})
	}
}

func retry(p *producer.Producer, ctx context.Context, id string) error { //nolint:revive // it has the order of a method expression
	_, err := p.Retry(ctx, id)
	return err
}
