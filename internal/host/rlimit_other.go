//go:build !linux

package host

import "math"

func resourceLimit() uint64 { return math.MaxUint64 }
