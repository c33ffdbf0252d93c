package connect

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/cenkalti/backoff/v5"
)

// Retry is fewest's one policy for trying again. It calls try until that
// succeeds, returns an error that final reports true for, or ctx ends. The
// pauses grow from a tenth of a second to two seconds, and vary by half, so that
// the clients of a server that comes back do not all call at once.
func Retry(ctx context.Context, try func() error, final func(error) bool) error {
	pauses := &backoff.ExponentialBackOff{
		InitialInterval: 100 * time.Millisecond, MaxInterval: 2 * time.Second, Multiplier: 1.3, RandomizationFactor: 0.5,
	}
	var last error
	_, err := backoff.Retry(ctx, func() (_ struct{}, err error) {
		if last = try(); last != nil && final(last) {
			return struct{}{}, backoff.Permanent(last)
		}
		return struct{}{}, last
	}, backoff.WithBackOff(pauses), backoff.WithMaxElapsedTime(0))
	if !errors.Is(last, err) { // ctx has ended, and the caller may want to know what it waited for
		return fmt.Errorf("%w: %w", err, last)
	}
	return last
}
