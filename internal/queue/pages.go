package queue

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
)

// pageVersion is that of the stored rows of a submitted batch.
const pageVersion = "3"

// PutPage stores the rows from index first on, and returns how many messages they took.
func (q *Queue) PutPage(ctx context.Context, batch string, first int64, rows []byte) (messages int, err error) {
	pieces := slices.Collect(slices.Chunk(rows, q.MaxBody()))
	for i, piece := range pieces {
		header := nats.Header{
			versionHeader: {pageVersion}, firstHeader: {PageTag(first)}, piecesHeader: {fmt.Sprintf("%d/%d", len(pieces)-1-i, len(pieces))},
		}
		if err := q.store(ctx, q.batches, &nats.Msg{Subject: q.names.pagesOf(batch), Header: header, Data: piece}); err != nil {
			return 0, err
		}
	}
	return len(pieces), nil
}

// Page returns the rows that PutPage stored for index first, and the sequence
// from which to look for the next page. It skips what a retried PutPage left.
func (q *Queue) Page(ctx context.Context, batch string, first int64, from uint64) (rows []byte, next uint64, err error) {
	for expected := -1; ; {
		msg, err := q.next(ctx, q.batches, q.names.pagesOf(batch), from)
		if errors.Is(err, jetstream.ErrMsgNotFound) {
			return nil, 0, fmt.Errorf("rows from %d on are missing: %w", first, q.missing(batch))
		}
		if err != nil {
			return nil, 0, err
		}
		var start []byte
		if version := msg.Header.Get(versionHeader); isReleasedPage(version) {
			start = AppendText(nil, "[]")
		} else if version != pageVersion {
			return nil, 0, &VersionError{"batch " + batch, version}
		}
		from = msg.Sequence + 1
		leftText, totalText, _ := strings.Cut(msg.Header.Get(piecesHeader), "/")
		left, _ := strconv.Atoi(leftText)
		if totalText == strconv.Itoa(left+1) {
			rows, expected = start, left
		}
		if msg.Header.Get(firstHeader) != PageTag(first) || left != expected {
			continue
		}
		rows, expected = append(rows, msg.Data...), left-1
		if left == 0 {
			return rows, from, nil
		}
	}
}
