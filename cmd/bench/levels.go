//go:build unix

package main

import (
	"fmt"
	"path/filepath"
)

// boxoban measures two sets of 1,000 levels against a plain search in C++.
func (b *bench) boxoban() (rows []row) {
	baseline, ok := b.reference("sokoban", "sokoban.cpp", "-march=native")
	for _, set := range []string{"test", "hard"} {
		what := fmt.Sprintf("Boxoban's 1,000 `%s` levels on one thread, against the search of `sokoban.cpp`", set)
		levels := filepath.Join(b.shared, "data", "sokoban", "boxoban-"+set+".txt")
		if !ok || !exists(levels) {
			rows = append(rows, unmeasured(what)...)
			continue
		}
		c := b.compare(b.fewest("solve", "--workers", "1", levels), b.process(levels, baseline))
		r := faster(what, c[0].seconds, c[1].said)
		r.from += "; processor time " + seconds(c[0].cpu, c[1].cpu)
		rows = append(rows, r)
	}
	return rows
}
