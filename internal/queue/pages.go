package queue

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/nats-io/nats.go"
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
		if msg.Sequence == 0 {
			return nil, 0, cmp.Or(err, fmt.Errorf("rows from %d on are missing: %w", first, q.missing(batch)))
		}
		var start []byte
		if version := msg.Header.Get(versionHeader); isReleasedPage(version) {
			start = AppendText(nil, "[]")
		} else if version != pageVersion {
			return nil, 0, errVersion("batch "+batch, version)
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

// FindPage returns the first index of the page that has a row, and a sequence from
// which Page finds it. Pages are stored in order, so it halves the range of sequences.
func (q *Queue) FindPage(ctx context.Context, batch string, index int64) (first int64, from uint64, err error) {
	last, err := q.last(ctx, q.batches, q.names.pagesOf(batch))
	if last.Sequence == 0 {
		return 0, 0, cmp.Or(err, q.missing(batch))
	}
	// search returns the sequence after the last message of a page that starts at or before an index, and that page's start.
	search := func(index int64) (after uint64, first int64, err error) {
		for high := last.Sequence + 1; after < high; {
			middle := (after + high) / 2
			msg, err := q.next(ctx, q.batches, q.names.pagesOf(batch), middle)
			if msg.Sequence == 0 {
				return 0, 0, cmp.Or(err, q.missing(batch))
			}
			if start, _ := strconv.ParseInt(msg.Header.Get(firstHeader), 10, 64); start <= index {
				after, first = msg.Sequence+1, start
			} else {
				high = middle
			}
		}
		return after, first, nil
	}
	if _, first, err = search(index); err == nil {
		from, _, err = search(first - 1)
	}
	return first, from, err
}
