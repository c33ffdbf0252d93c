package simulation

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/fewest/fewest/internal/sample"
	"github.com/fewest/fewest/solver"
)

// A schedule is all that a seed decides: the fleet, the batch and the faults.
type schedule struct {
	// submitted says that the batch goes through Submit and Results, and not through Run.
	submitted bool
	// hasty says that it is submitted with a timeout that some rows outlast.
	hasty   bool
	analyze bool
	// inMemory says that the streams are an embedded server's, which no restart would leave.
	inMemory bool
	// retention, unless it is zero, is shorter than most batches run.
	retention time.Duration
	window    int64
	games     []solver.Kind
	threads   []int           // of each worker
	latencies []time.Duration // of the producer's link, and then of each worker's
	rows      []plannedRow
	faults    []fault // in order of time
}

// A plannedRow is a board, when it is read and how long its search is. A row without a board is invalid.
type plannedRow struct {
	board     solver.Instance
	at, takes time.Duration
	splits    bool
}

// A fault is one of faultKinds at a time.
type fault struct {
	kind       *faultKind
	at, length time.Duration
	// victim picks the process, stream or consumer, modulo their number.
	victim int
}

// A game has the boards that schedules draw on, so that each is really solved only once.
// The easy ones go to the quick lane, and the hard ones to the others.
type game struct{ easy, hard []solver.Instance }

var games = map[solver.Kind]game{
	solver.Puzzle: {
		boards(50, func(random sample.Source) solver.Instance { return random.Shuffled(3, 3) }),
		append(boards(6, func(random sample.Source) solver.Instance { return random.Walk(6, 6, 40) }), slowPuzzles...),
	},
	solver.Marble: {
		boards(50, sample.Source.Contest),
		boards(6, func(random sample.Source) solver.Instance { return random.Marble(5, 5, "RRRRRRRRRRROOO") }),
	},
	solver.Sokoban: {
		boards(50, func(random sample.Source) solver.Instance { return random.Sokoban(6, 6, 1, 20) }),
		boards(6, sample.Source.Boxoban),
	},
}

var (
	// slowPuzzles are far from their goal, and so look hard, but every move brings them nearer.
	slowPuzzles = []solver.Instance{rotated(5), rotated(7), rotated(8)}
	// longPuzzle takes several seconds, in some tens of parts.
	longPuzzle = sample.New(13).Walk(6, 6, 150)
)

// rotated returns a puzzle of this many rows and 8 columns whose blank has gone round the edge twice.
func rotated(rows int) solver.Instance {
	in := solver.Instance{Board: solver.Board{Kind: solver.Puzzle, Rows: rows, Cols: 8, Cells: solver.Last.Tiles(rows, 8)}}
	for _, move := range "ULDRULDR" {
		for in.Move(byte(move)) == nil {
			continue
		}
	}
	return in
}

func boards(n int, next func(sample.Source) solver.Instance) (list []solver.Instance) {
	for random := sample.New(2); len(list) < n; {
		list = append(list, next(random))
	}
	return list
}

const (
	ms     = time.Millisecond
	second = time.Second
	// span is the time in which rows are read and faults begin.
	span = 6 * second
	// mostFaults stays under the five losses of a job after which its row rightly fails.
	mostFaults = 4
)

func oneOf[T any](random sample.Source, choices ...T) T { return choices[random.IntN(len(choices))] }

func newSchedule(seed uint64) schedule {
	random := sample.New(seed)
	s := schedule{submitted: random.IntN(2) == 0, analyze: random.IntN(4) == 0, window: oneOf[int64](random, 0, 0, 4<<10)}
	s.hasty = s.submitted && random.IntN(2) == 0
	for range 1 + random.IntN(3) {
		s.threads = append(s.threads, 1+random.IntN(2))
	}
	for range 1 + len(s.threads) {
		s.latencies = append(s.latencies, oneOf(random, 0, ms, 10*ms, 60*ms))
	}
	s.games = slices.Compact([]solver.Kind{solver.Puzzle, oneOf(random, solver.Puzzle, oneOf(random, solver.Kinds()...))})
	s.planRows(random)
	s.planFaults(random)
	s.inMemory = random.IntN(4) > 0 && !slices.ContainsFunc(s.faults, func(f fault) bool { return strings.HasSuffix(f.kind.name, "the broker") })
	s.retention = oneOf(random, 0, 0, 5*second)
	return s
}

// planRows makes bursts of easy boards, each with a few that take time.
func (s *schedule) planRows(random sample.Source) {
	const bursts = 3
	reading := oneOf(random, 0, span/2, span) // a file is read at once, and a pipe over time
	for burst := range bursts {
		var rows []plannedRow
		for range 1 + random.IntN(20) {
			rows = append(rows, plannedRow{board: oneOf(random, games[oneOf(random, s.games...)].easy...)})
		}
		rows = append(rows, plannedRow{},
			plannedRow{board: oneOf(random, games[solver.Puzzle].hard...), takes: oneOf(random, 100*ms, second, 3*second)},
			plannedRow{board: oneOf(random, games[oneOf(random, s.games...)].hard...), takes: oneOf(random, 100*ms, 2*second)})
		if random.IntN(2*bursts) == 0 {
			rows = append(rows, plannedRow{board: longPuzzle, splits: true})
		}
		random.Shuffle(len(rows), func(i, j int) { rows[i], rows[j] = rows[j], rows[i] })
		for _, row := range rows {
			row.at = reading * time.Duration(burst) / (bursts - 1)
			s.rows = append(s.rows, row)
		}
	}
}

func (s *schedule) planFaults(random sample.Source) {
	for range 2 + random.IntN(mostFaults-1) {
		s.faults = append(s.faults, fault{
			kind: &faultKinds[random.IntN(len(faultKinds))], victim: random.IntN(60),
			// Many fall in the first moments, when clients start and a file is submitted.
			at: time.Duration(random.Int64N(int64(oneOf(random, span/8, span, span)))).Round(ms),
			// The longer ones outlast a client's wait for a silent link, a lease, and the wait for a lost producer.
			length: oneOf(random, 20*ms, 20*ms, second, second, 3*second, 7*second, 12*second, 35*second),
		})
	}
	slices.SortFunc(s.faults, func(a, b fault) int { return cmp.Compare(a.at, b.at) })
}

// delay returns about the longest that the faults can hold a user up.
func (s schedule) delay() (sum time.Duration) {
	for _, f := range s.faults {
		sum += f.length
	}
	return sum
}

func (s schedule) String() string {
	var text strings.Builder
	fmt.Fprintf(&text, "submitted %v, hasty %v, analyze %v, in memory %v, retention %v, window %d, threads %v, latencies %v, %d rows of %v read in %v\n",
		s.submitted, s.hasty, s.analyze, s.inMemory, s.retention, s.window, s.threads, s.latencies, len(s.rows), s.games, s.rows[len(s.rows)-1].at)
	for i, row := range s.rows {
		if row.splits {
			fmt.Fprintf(&text, "row %d is a long search\n", i)
		} else if row.takes > 0 {
			fmt.Fprintf(&text, "row %d takes %v\n", i, row.takes)
		}
	}
	for _, f := range s.faults {
		fmt.Fprintf(&text, "at %v: %s (victim %d, for %v)\n", f.at, f.kind.name, f.victim, f.length)
	}
	return text.String()
}
