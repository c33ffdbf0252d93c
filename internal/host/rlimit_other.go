//go:build !linux

package host

import "math"

func tightestLimit() ulimit { return ulimit{bytes: math.MaxUint64} }
