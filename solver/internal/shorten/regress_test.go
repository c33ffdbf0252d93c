package shorten

import "slices"

// terms lists the weights that count for a board.
type terms struct {
	steps  int
	others []uint16
}

func termsOf(t *terrain, pairs *pairTerms, b board) terms {
	list := terms{others: make([]uint16, 0, t.cells()*(6+len(nearby)/2))}
	var s squares
	t.spread(b, &s)
	for cell, home := range b.homes {
		t.tileTerms(cell, int(home), int(b.homes[b.blank]), func(index, times int) {
			if index == stepWeight {
				list.steps += times
			} else {
				list.others = append(list.others, uint16(index))
			}
		})
		for place, other := range t.nearby[cell] {
			if int(other) > cell {
				list.others = append(list.others, pairs[s[cell].heading][place][s[other].heading])
			}
		}
	}
	return list
}

func (t terms) sum(weights *[weightCount]float64) float64 {
	sum := weights[stepWeight] * float64(t.steps)
	for _, index := range t.others {
		sum += weights[index]
	}
	return sum
}

// A sample is a board, and the length that a search from it came to.
type sample struct {
	course int
	terms  terms
	length float64
}

// centre takes from the samples' values the mean of their course, and returns the means.
func centre(samples []sample, values []float64) (means []float64) {
	var counts []float64
	for i, s := range samples {
		for len(means) <= s.course {
			means, counts = append(means, 0), append(counts, 0)
		}
		counts[s.course]++
		means[s.course] += (values[i] - means[s.course]) / counts[s.course]
	}
	for i, s := range samples {
		values[i] -= means[s.course]
	}
	return means
}

// ridge holds back the ties that few samples speak of.
const ridge = 10000

// regress returns the change of weights that best explains the samples' misses,
// up to a constant for each course. It is ridge regression on the ties, by
// preconditioned conjugate gradients.
func regress(samples []sample, misses []float64, ties [][]int, iterations int) *[weightCount]float64 {
	untie := func(tied []float64) (weights *[weightCount]float64) {
		weights = new([weightCount]float64)
		for tie, set := range ties {
			for _, index := range set {
				weights[index] += tied[tie]
			}
		}
		return weights
	}
	values := slices.Repeat([]float64{1}, len(samples))
	scale := gather(samples, values, ties)
	centre(samples, misses)
	solution, residual := make([]float64, len(ties)), gather(samples, misses, ties)
	direction, last := make([]float64, len(ties)), 1.0
	for range iterations {
		var norm, curvature float64
		for tie, r := range residual {
			norm += r * r / (scale[tie] + ridge)
		}
		for tie, r := range residual {
			direction[tie] = r/(scale[tie]+ridge) + norm/last*direction[tie]
		}
		weights := untie(direction)
		for i, s := range samples {
			values[i] = s.terms.sum(weights)
		}
		centre(samples, values)
		image := gather(samples, values, ties)
		for tie, d := range direction {
			image[tie] += ridge * d
			curvature += d * image[tie]
		}
		for tie, d := range direction {
			solution[tie] += norm / curvature * d
			residual[tie] -= norm / curvature * image[tie]
		}
		last = norm
	}
	return untie(solution)
}

// gather returns, for each tie, the sum of the samples' values times how often it counts in them.
func gather(samples []sample, values []float64, ties [][]int) []float64 {
	var sums [weightCount]float64
	for i, s := range samples {
		sums[stepWeight] += values[i] * float64(s.terms.steps)
		for _, index := range s.terms.others {
			sums[index] += values[i]
		}
	}
	tied := make([]float64, len(ties))
	for tie, set := range ties {
		for _, index := range set {
			tied[tie] += sums[index]
		}
	}
	return tied
}

// ties lists the sets of weights that the fit moves as one. Each pair's weight
// is in three, with its mirror images: alone, with all whose tiles head the same
// ways however far, and with all whose homes lie alike. The wider sets let rare
// pairs learn from common ones.
func ties() (sets [][]int) {
	for i := range pairWeights {
		sets = append(sets, []int{i})
	}
	sign := func(h heading) heading {
		if h >= blankHeading {
			return h
		}
		return headingOf(offset{min(max(h.offset().down, -1), 1), min(max(h.offset().right, -1), 1)})
	}
	views := []func(a, b heading) [2]int{
		func(a, b heading) [2]int { return [2]int{int(a), int(b)} },
		func(a, b heading) [2]int { return [2]int{int(sign(a)), int(sign(b))} },
		func(a, b heading) [2]int {
			if max(a, b) >= blankHeading {
				return [2]int{side, int(max(a, b))}
			}
			return [2]int{a.offset().down - b.offset().down, a.offset().right - b.offset().right}
		},
	}
	for gap, o := range gaps {
		for _, view := range views {
			places := map[[2]int]int{}
			for i := range headings * headings {
				a, b := heading(i/headings), heading(i%headings)
				name := leastImage(o, a, b, view)
				if _, ok := places[name]; !ok {
					places[name], sets = len(sets), append(sets, nil)
				}
				sets[places[name]] = append(sets[places[name]], pairIndex(gap, a, b))
			}
		}
	}
	return sets
}

// leastImage returns the least view of a pair among the symmetries that keep its gap.
func leastImage(gap offset, a, b heading, view func(a, b heading) [2]int) [2]int {
	var images [][2]int
	for turn := range symmetries {
		switch turn.offset(gap) {
		case gap:
			images = append(images, view(turn.heading(a), turn.heading(b)))
		case offset{-gap.down, -gap.right}:
			images = append(images, view(turn.heading(b), turn.heading(a)))
		}
	}
	return slices.MinFunc(images, func(x, y [2]int) int { return slices.Compare(x[:], y[:]) })
}
