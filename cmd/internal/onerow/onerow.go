// Package onerow answers plain requests on fewest.solve: one row in, one
// result out. The row goes through the queue like any other, so a request has
// the same lanes, threads and protection from crashes.
package onerow

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/micro"

	"github.com/fewest/fewest/cmd/internal/options"
	"github.com/fewest/fewest/cmd/internal/read"
	"github.com/fewest/fewest/internal/queue"
	"github.com/fewest/fewest/producer"
	"github.com/fewest/fewest/solver"
)

// queueWait is how long a request may wait for a worker, beyond its search.
const queueWait = 2 * time.Minute

// A Service is a running micro service.
type Service struct {
	conn         *nats.Conn
	producer     *producer.Producer
	timeout      time.Duration
	slots        *slots
	registration micro.Service
	stop         context.CancelFunc
}

// Start serves until Stop, with a producer of this configuration.
func Start(ctx context.Context, conn *nats.Conn, config producer.Config) (*Service, error) {
	config.Name = "fewest.solve"
	p, err := producer.New(ctx, conn, config)
	if err != nil {
		return nil, err
	}
	s := &Service{conn: conn, producer: p, timeout: cmp.Or(config.Timeout, producer.DefaultTimeout), slots: newSlots()}
	ctx, s.stop = context.WithCancel(ctx)
	s.registration, err = micro.AddService(conn, micro.Config{
		Name: "fewest", Version: queue.Version + ".0.0",
		Description: "Shortest solutions of sliding puzzles, marble boards and Sokoban levels",
	})
	if err == nil {
		handler := micro.ContextHandler(ctx, s.accept)
		err = s.registration.AddEndpoint("solve", handler, micro.WithEndpointSubject(queue.Namespace(config.Namespace).SolveSubject()))
	}
	if err != nil {
		s.stop()
		return nil, err
	}
	_ = conn.Flush() // so that a request made after Start finds the service
	return s, nil
}

// Refusals lists what the server is refusing the service.
func (s *Service) Refusals() []string { return s.producer.Refusals() }

// Stop answers the requests in hand with an error, and waits for that.
func (s *Service) Stop() {
	_ = s.registration.Stop() // the connection may be down, and is about to close
	s.stop()
	s.slots.close()
}

// accept never waits, because an endpoint's handlers run one after another.
func (s *Service) accept(ctx context.Context, request micro.Request) {
	if !queue.IsInbox(request.Reply()) {
		return
	}
	s.slots.run(ctx, len(request.Data()), func(err error) {
		// The request's own Respond would race with the endpoint's statistics.
		reply := nats.NewMsg(request.Reply())
		if err == nil {
			reply.Data, err = s.answer(ctx, request.Data())
		}
		if err != nil {
			reply.Header.Set(micro.ErrorCodeHeader, "503")
			reply.Header.Set(micro.ErrorHeader, err.Error())
		}
		_ = s.conn.PublishMsg(reply) // a caller that hears nothing times out
	})
}

func (s *Service) answer(ctx context.Context, row []byte) ([]byte, error) {
	record := read.ParseRow(row, read.Options{Independent: true})
	d, err := describe(row)
	record.Instance.SetOptions(d.Search)
	if err != nil {
		record.Invalid = cmp.Or(record.Invalid, err.Error())
	}
	result := solver.Result{Status: solver.Invalid, Error: record.Invalid}
	if record.Invalid == "" {
		if limit, limited := deadline(s.timeout); limited {
			var cancel context.CancelFunc
			ctx, cancel = context.WithTimeout(ctx, limit)
			defer cancel()
		}
		results, err := s.producer.Solve(ctx, record.Instance)
		if err != nil {
			return nil, err
		}
		result = results[0]
	}
	var line bytes.Buffer
	writer, err := d.NewWriter(&line)
	if err == nil {
		err = writer.Write(&producer.Answer{Row: record, Result: result})
	}
	if err == nil {
		err = writer.Close()
	}
	return bytes.TrimSpace(line.Bytes()), err
}

// deadline returns how long a request may take in all. A search with no limit gets none.
func deadline(timeout time.Duration) (limit time.Duration, limited bool) {
	limit = timeout + queueWait
	return limit, timeout > 0 && limit > timeout // the sum can overflow
}

// describe reads the fields of a request that stand for flags.
func describe(row []byte) (*options.Description, error) {
	var fields map[string]json.RawMessage
	_ = json.Unmarshal(row, &fields) // a bare board has no fields, and ParseRow names any other fault
	d := options.New()
	for _, flag := range d.RemoteFlags(options.OneRow) {
		name := strings.ReplaceAll(flag.Name, "-", "_")
		if value := string(fields[name]); value != "" && value != "null" && flag.Value.Set(value) != nil {
			return d, fmt.Errorf("%s is %.20q, not true or false", name, value)
		}
	}
	return d, d.Validate()
}
