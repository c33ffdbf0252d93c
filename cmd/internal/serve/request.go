package serve

import (
	"context"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/fewest/fewest/cmd/internal/grade"
	"github.com/fewest/fewest/cmd/internal/options"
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
	var grader *grade.Grader
	if command == options.Grade {
		if grader, err = d.Grader(); err != nil {
			return err
		}
	}
	var input body
	defer input.release()
	if err := s.receive(&input, out.ResponseWriter, r); err != nil {
		return err
	}
	reader, err := s.open(r.Context(), &input, d.Input, command)
	if err != nil {
		return err
	}
	if d.Input.Keep {
		d.Output.Keep = reader.Schema()
	}
	var records producer.Source = reader
	if d.Output.HasColumns() {
		records = d.LookAhead(reader)
	}
	if err := out.open(d); err != nil {
		return err
	}
	p, err := s.producerFor(r.Context(), d)
	if err != nil {
		return err
	}
	if grader != nil {
		err = grader.Run(r.Context(), p, grader.Join(records), out)
	} else {
		err = p.Run(r.Context(), records, out)
	}
	if err != nil {
		return err
	}
	return out.writer.Close()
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
