package producer

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/fewest/fewest/internal/queue"
)

// ErrAmbiguous means that the text given to Find fits several batches.
var ErrAmbiguous = errors.New("so give an id")

// BatchInfo is what a batch's producer has said of it.
type BatchInfo struct {
	Rows   int64 // read so far, if the batch was not submitted whole
	Labels map[string]string
}

// Info describes a batch without reading its replies, as Batch does to count them.
func (p *Producer) Info(ctx context.Context, batch string) (BatchInfo, error) {
	m, err := p.manifest(ctx, batch)
	return BatchInfo{m.Rows, m.Labels}, about(batch, err)
}

// Find returns the id of the one batch that has this id, this name, or an id that contains this text.
func (p *Producer) Find(ctx context.Context, text string) (id string, err error) {
	_, unknown := p.manifest(ctx, text)
	if !errors.Is(unknown, ErrUnknownBatch) || text == "" {
		return text, about(text, unknown)
	}
	var fits []string
	ids, err := ask(ctx, p.queue, func() ([]string, error) { return p.queue.Batches(ctx) })
	for _, id := range ids {
		// A batch that cannot be read is none that the caller could use.
		if m, err := p.manifest(ctx, id); err == nil && (m.Name == text || strings.Contains(id, text)) {
			fits = append(fits, id)
		}
	}
	const mostListed = 5
	switch {
	case err != nil || ctx.Err() != nil:
		return "", cmp.Or(err, ctx.Err())
	case len(fits) == 0:
		return "", about(text, ErrUnknownBatch)
	case len(fits) > 1:
		return "", fmt.Errorf("%.64q fits %d batches, %w; the newest are %s",
			text, len(fits), ErrAmbiguous, strings.Join(fits[max(0, len(fits)-mostListed):], ", "))
	}
	return fits[0], nil
}

// Cancel stops a batch. One that was submitted keeps its rows and the answers that
// it has, for PartialResults and Retry, and is left alone if it has finished.
func (p *Producer) Cancel(ctx context.Context, batch string) error {
	status, err := p.Batch(ctx, batch)
	if err != nil || status.State == Finished {
		return err
	}
	return about(batch, p.queue.RetryWrite(ctx, func() error { return p.queue.Cancel(ctx, batch) }))
}

// Delete stops a batch, and removes it with its rows and results.
func (p *Producer) Delete(ctx context.Context, batch string) error {
	_, err := p.manifest(ctx, batch)
	if err == nil {
		err = p.queue.RetryWrite(ctx, func() error { return p.queue.Delete(ctx, batch) })
	}
	return about(batch, err)
}

func (p *Producer) manifest(ctx context.Context, batch string) (m queue.Manifest, err error) {
	if err := queue.CheckBatch(batch); err != nil {
		return m, fmt.Errorf("%w: %w", ErrUnknownBatch, err)
	}
	return ask(ctx, p.queue, func() (queue.Manifest, error) { return p.queue.Manifest(ctx, batch) })
}

func about(batch string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("batch %.64q: %w", batch, err)
}
