package onerow

import (
	"math"
	"testing"
	"time"

	"github.com/fewest/fewest/producer"
)

func TestARequestLastsAsLongAsItsSearchMay(t *testing.T) {
	if limit, limited := deadline(time.Hour); !limited || limit <= time.Hour {
		t.Errorf("a search of an hour is given %v, %v", limit, limited)
	}
	for _, timeout := range []time.Duration{producer.NoTimeout, math.MaxInt64} {
		if limit, limited := deadline(timeout); limited {
			t.Errorf("a timeout of %v is cut to %v", timeout, limit)
		}
	}
}
