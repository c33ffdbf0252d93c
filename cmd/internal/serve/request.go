package serve

import (
	"context"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/fewest/fewest/cmd/internal/options"
	"github.com/fewest/fewest/cmd/internal/write"
	"github.com/fewest/fewest/producer"
)

// mostOption bounds the bytes of an option, and so the cost of a pattern.
const mostOption = 1000

// solve answers POST /solve. Its searches stop when the caller leaves, since that ends ctx.
func (s *server) solve(ctx context.Context, out *response, in input) error {
	return s.answer(ctx, out, in, func(p *producer.Producer, rows producer.Source) error { return p.Run(ctx, rows, out) })
}

// grade answers POST /grade.
func (s *server) grade(ctx context.Context, out *response, in input) error {
	grader, err := in.Grader()
	if err != nil {
		return err
	}
	return s.answer(ctx, out, in, func(p *producer.Producer, rows producer.Source) error {
		return grader.Run(ctx, p, grader.Join(rows), out)
	})
}

// answer opens the response, calls run to fill it, and completes it.
func (s *server) answer(ctx context.Context, out *response, in input, run func(*producer.Producer, producer.Source) error) error {
	if in.Input.Keep {
		in.Output.Keep = in.reader.Schema()
	}
	var rows producer.Source = in.reader
	if in.Output.HasColumns() {
		rows = in.LookAhead(in.reader)
	}
	if err := out.open(in.Description); err != nil {
		return err
	}
	p, err := s.producerFor(ctx, in.Description)
	if err != nil {
		return err
	}
	if err := run(p, countedSource{rows, &out.expected}); err != nil {
		return err
	}
	return out.writer.Close()
}

// A countedSource counts the rows that are read from it.
type countedSource struct {
	producer.Source
	rows *atomic.Int64
}

func (s countedSource) Read(row *producer.Row) error {
	err := s.Source.Read(row)
	if err == nil {
		s.rows.Add(1)
	}
	return err
}

// producerFor returns a request's producer, whose window is the request's part of the memory.
func (s *server) producerFor(ctx context.Context, d *options.Description) (*producer.Producer, error) {
	config := d.Producer()
	config.Window = min(config.Window, s.window())
	return s.NewProducer(ctx, config)
}

// streams reports whether a format can be sent row by row.
func streams(format string) bool { return format != write.Parquet && format != write.NPZ }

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
	case !streams(d.Output.Format):
		return nil, refuse(http.StatusBadRequest, "output-format is jsonl, json, csv or tsv here, since Parquet and npz cannot be streamed")
	}
	return d, d.Validate()
}
