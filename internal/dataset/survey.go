package dataset

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"slices"

	"github.com/fewest/fewest/internal/dataset/internal/source"
	"github.com/fewest/fewest/internal/dataset/internal/stream"
	"github.com/fewest/fewest/solver"
)

const (
	// firstHead is how much text the first survey sees. It holds most samples.
	firstHead = 32 << 10
	// enoughHead is how much may settle a layout with fewer than sampleSize
	// records, if they are that large.
	enoughHead = 4 << 20
	// maxHeadLines ends the survey of a text of little but empty lines and comments.
	maxHeadLines = 1 << 17
)

type opener func(*stream.Text) source.Source

// A survey tries readings on the start of a text, and consumes none of it.
type survey struct {
	*settings
	text *stream.Text
}

// choose reads ahead until it has a full sample or, if more is a long time
// coming, until a reading is sure.
func (s survey) choose() (*reading, error) {
	for size := firstHead; ; size = min(2*len(s.text.Unread()), stream.MaxRecord+1) { // doubling keeps the surveys linear
		have := len(s.text.Ahead(size).Unread())
		r, sure := s.best()
		stalled := have < size
		if !errors.Is(r.end, stream.ErrStarved) || s.hasSeenEnough() || sure && (stalled || have > enoughHead) {
			return r, r.fault()
		}
		if stalled {
			_ = s.text.Fill() // an error stays, and the next survey meets it
		}
	}
}

func (s survey) hasSeenEnough() bool {
	head := s.text.Unread()
	return len(head) > stream.MaxRecord || max(bytes.Count(head, []byte("\n")), bytes.Count(head, []byte("\r"))) > maxHeadLines
}

// fault says why the file cannot be read in this way.
func (r *reading) fault() error {
	if r.missing != nil {
		return r.missing
	}
	failed := r.end != nil && !errors.Is(r.end, io.EOF) && !errors.Is(r.end, stream.ErrStarved)
	if r.doubt == nil && (asksForGoal(r.end) || failed && len(r.rows) == 0) {
		return r.end
	}
	return r.doubt
}

func (s survey) best() (r *reading, sure bool) {
	if r := s.json(); r != nil {
		return r, s.isSure(r)
	}
	if s.Format != "" && s.Format != formatText {
		r = s.forcedTable()
		return r, len(r.rows) > 0
	}
	plain := s.plain(source.Mixed)
	if r = s.contest(plain); r.titles == nil && asksForGoal(plain.end) {
		return plain, true
	}
	if r != plain && r.titles == nil && r.largestBoard() <= minCells {
		// The first row of a 4x4 grid can pass for a 2x2 board.
		return r, plain.located
	}
	return r, len(r.rows) > 0 && r.located && !r.mayBeHeader()
}

// contest returns the reading that makes valid boards of most of the text. Of
// equals the first wins, and plain stands unless another explains its rows.
func (s survey) contest(plain *reading) *reading {
	tables := s.tables()
	for _, table := range tables {
		if table.isNamed() {
			return table
		}
	}
	rivals := slices.Concat(tables, []*reading{plain})
	if plain.missing != nil || !plain.allValid() || plain.hasLongLines() {
		rivals = append(rivals, s.plain(source.Sized), s.table(' '), s.plain(source.Numbered), s.plain(source.Lines), s.plain(source.Paragraphs), s.plain(source.Sheet))
	}
	rivals = slices.DeleteFunc(rivals, func(r *reading) bool { return r != plain && !r.isPlausible() })
	if slices.ContainsFunc(rivals, func(r *reading) bool { return r.missing == nil }) {
		rivals = slices.DeleteFunc(rivals, func(r *reading) bool { return r.missing != nil })
	}
	horizon := s.horizon()
	return slices.MaxFunc(rivals, func(a, b *reading) int {
		return cmp.Or(a.marbleBoards(horizon)-b.marbleBoards(horizon), a.score(horizon)-b.score(horizon))
	})
}

// horizon is the last line that every reading's sample is sure to cover.
func (s survey) horizon() int64 {
	head := s.text.Head()
	_, _ = source.Significant(head) // without a first line any horizon will do
	return head.Number() + sampleSize - 1
}

// sample reads the first rows that open yields.
func (s survey) sample(format string, open opener, most int) *reading {
	r := &reading{format: format, open: open}
	r.read(open(s.text.Head()), most)
	return r
}

func (r *reading) read(from source.Source, most int) {
	var row source.Row
	for size := 0; len(r.rows) < most && size < 2*enoughHead; {
		if r.end = from.Next(&row); r.end != nil {
			return
		}
		row.Raw = nil // it says nothing of the layout, and may be huge
		r.rows = append(r.rows, row.Clone())
		size += row.Size() + 48*len(row.Fields)
	}
}

// settled reads a sample whose rows bring their own names, and settles it.
func (s survey) settled(format string, open opener) *reading {
	r := s.sample(format, open, sampleSize)
	r.collectNames()
	r.settle(s.settings)
	return r
}

func (s survey) plain(style source.Style) *reading {
	r := s.settled(formatText, func(in *stream.Text) source.Source { return source.Text(in, style, s.shape, s.checkGoalLabel) })
	first := slices.IndexFunc(r.rows, func(row source.Row) bool { return !errors.Is(row.Broken, source.ErrProse) })
	if r.located = first >= 0; r.located && s.Judge == 0 { // a judge's answers must line up with the input
		r.rows, r.skip = r.rows[first:], first
	}
	return r
}

// boardSizes returns the number of cells in each row's board; 0 if it is invalid.
func (r *reading) boardSizes() []int {
	if r.sizes == nil {
		r.sizes = make([]int, len(r.rows))
		for i := range r.rows {
			if board, ok := r.layout.probe(&r.layout.board, &r.rows[i]); ok {
				r.sizes[i] = len(board.Cells)
			}
		}
	}
	return r.sizes
}

func (r *reading) allValid() bool { return len(r.rows) > 0 && !slices.Contains(r.boardSizes(), 0) }

func (r *reading) largestBoard() int { return slices.Max(append([]int{0}, r.boardSizes()...)) }

// hasLongLines reports whether the first board's lines could be boards too.
func (r *reading) hasLongLines() bool {
	board := r.layout.board.pick(&r.rows[0]).data
	return bytes.IndexByte(board, '\n') >= 16 || r.rows[0].Shape.Rows == 0 && len(board) >= 16
}

// isPlausible reports whether a header or most of the rows bear the reading out.
func (r *reading) isPlausible() bool {
	valid := 0
	for _, size := range r.boardSizes() {
		valid += min(size, 1)
	}
	if r.positional && len(r.names) == 1 {
		return false // that is plain text
	}
	return r.located && r.titles != nil || 2*valid > len(r.rows) || 2*valid == len(r.rows) && r.largestBoard() >= 9
}

// marbleBoards counts those that are too large to be a row of another by chance.
// Their cells prove nothing: any marble boards, joined, make one more.
func (r *reading) marbleBoards(horizon int64) (n int) {
	for i, size := range r.boardSizes() {
		if size > 9 && r.rows[i].Line <= horizon {
			if board, _ := r.layout.probe(&r.layout.board, &r.rows[i]); board.Kind == solver.Marble {
				n++
			}
		}
	}
	return n
}

// score counts the cells of valid boards against the invalid rows. Large boards
// earn a point more, so that lines that are each one do not merge into a grid.
func (r *reading) score(horizon int64) (score int) {
	for i, size := range r.boardSizes() {
		switch {
		case r.rows[i].Line > horizon:
		case size == 0:
			score--
		case size >= 16:
			score += size + 1
		default:
			score += size
		}
	}
	return score
}
