package queue

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"math"
	"strings"
	"time"

	"github.com/nats-io/nats.go/jetstream"
)

// The server lists up to 100,000 subjects in one answer, whatever its size, and
// a leaf node closes its link, for every application, on a message over
// max_payload. A request can say where the sorted list starts but not where it
// ends. So a listing counts the subjects first, and asks for the last that fit.

// subjectBytes is the most that one of fewest's subjects takes in a listing.
const subjectBytes = 256

// A listing counts a stream's messages by subject.
type listing struct {
	created  time.Time
	messages uint64 // of the whole stream
	subjects map[string]uint64
	// unlisted counts the subjects that did not fit. They sort before all that did.
	unlisted int
}

// list returns the subjects that match a filter.
func (q *Queue) list(ctx context.Context, s *stream, filter string) (listing, error) {
	most := int(q.conn.MaxPayload() / subjectBytes)
	info, err := q.describe(ctx, s, "", 0)
	skip := 0
	if err == nil && info.State.NumSubjects > uint64(most) {
		info, err = q.describe(ctx, s, filter, math.MaxInt32)
		skip = max(info.Total-most, 0)
	}
	if err == nil && info.State.NumSubjects > 0 {
		info, err = q.describe(ctx, s, filter, skip)
	}
	return listing{info.Created, info.State.Msgs, info.State.Subjects, skip}, err
}

// count returns how many subjects match a filter.
func (q *Queue) count(ctx context.Context, s *stream, filter string) (int, error) {
	info, err := q.describe(ctx, s, filter, math.MaxInt32)
	return info.Total, err
}

// A description is the server's answer about a stream, with the fields that the client library leaves out.
type description struct {
	jetstream.StreamInfo
	Total int                 `json:"total"` // the subjects that match the filter
	Error *jetstream.APIError `json:"error"`
}

// describe asks about a stream, and its subjects that match a filter but for the first few.
func (q *Queue) describe(ctx context.Context, s *stream, filter string, skip int) (info description, err error) {
	request, err := json.Marshal(map[string]any{"subjects_filter": filter, "offset": skip})
	if err != nil {
		return info, err
	}
	err = q.call(ctx, s, "describe", func(ctx context.Context, _ jetstream.Stream) error {
		start := time.Now()
		answer, err := q.conn.RequestWithContext(ctx, q.api("STREAM.INFO."+s.config.Name), request)
		if err == nil {
			err = json.Unmarshal(answer.Data, &info)
		}
		if err == nil && info.Error != nil {
			return info.Error
		} else if err == nil {
			q.learn(s, start, &info.StreamInfo)
		}
		return err
	})
	if q.config.ReadOnly && errors.Is(err, jetstream.ErrStreamNotFound) {
		return description{}, nil
	}
	return info, err
}

// api returns a subject of the JetStream API that the connection uses.
func (q *Queue) api(rest string) string {
	options := q.js.Options()
	if options.Domain != "" {
		return "$JS." + options.Domain + ".API." + rest
	}
	return strings.TrimSuffix(cmp.Or(options.APIPrefix, "$JS.API"), ".") + "." + rest
}
