package serve

import (
	"encoding/json"
	"math/rand/v2"
	"net/http"
	"slices"

	"github.com/fewest/fewest/cmd/internal/draw"
	"github.com/fewest/fewest/cmd/internal/games"
	"github.com/fewest/fewest/cmd/internal/gen"
	"github.com/fewest/fewest/cmd/internal/options"
	"github.com/fewest/fewest/cmd/internal/read"
	"github.com/fewest/fewest/producer"
	"github.com/fewest/fewest/solver"
)

// A shownBoard is a board and its result, as the page shows them. It can be read back as a row.
type shownBoard struct {
	read.Task
	Picture string `json:"picture,omitempty"`
	Length  *int   `json:"length,omitempty"`
	solver.Result
}

// show takes a valid instance, or the zero one of an invalid row.
func show(in solver.Instance, result solver.Result) shownBoard {
	shown := shownBoard{Task: read.TaskOf(in), Picture: picture(in), Result: result}
	if result.Status == solver.Solved {
		shown.Length = new(result.Length())
	}
	return shown
}

// picture draws a board in SVG. The zero instance has none.
func picture(in solver.Instance) string {
	if in.Kind == 0 {
		return ""
	}
	return draw.Start(in, games.Of(in.Kind).Picture).SVG()
}

// mostPlayed bounds the replay of one request.
const mostPlayed = 10_000

// position answers POST /position.
func (s *server) position(out *response, r *http.Request) error {
	d, err := s.describeRun(r.URL.RawQuery, options.Solve)
	if err != nil {
		return err
	}
	var play struct {
		Board, Moves string
		Search       bool
	}
	const mostBytes = 256 << 10 // several times the largest board
	if err := json.NewDecoder(http.MaxBytesReader(out.ResponseWriter, r.Body, min(s.MaxBody, mostBytes))).Decode(&play); err != nil || len(play.Moves) > mostPlayed {
		return refuse(http.StatusBadRequest, "the body is JSON of up to %d bytes, with a board as text and at most %d moves", min(s.MaxBody, mostBytes), mostPlayed)
	}
	d.Input.Independent = true
	start, err := read.ParseBoard(play.Board, d.Input)
	if err != nil {
		return err
	}
	in, err := start.After(play.Moves)
	if err != nil {
		return refuse(http.StatusBadRequest, "%v", err)
	}
	in.Limit = solver.Limit{} // the distance is the true one, whatever the board allows
	var result solver.Result
	if play.Search {
		d.Name = "a board on the page"
		p, err := s.producerFor(r.Context(), d)
		if err != nil {
			return err
		}
		results, err := p.Solve(r.Context(), in)
		if err != nil {
			return err
		}
		result = results[0]
	}
	return sendJSON(out, struct {
		shownBoard
		Legal    string `json:"legal"`
		Solved   bool   `json:"solved"`
		Notation string `json:"notation"`
	}{show(in, result), legalMoves(in), in.Solved(), in.Kind.Notations()[0].Meaning})
}

// legalMoves leaves out a move that changes nothing, such as a tilt against a wall.
func legalMoves(in solver.Instance) (moves string) {
	for _, move := range []string{"D", "L", "R", "U"} {
		if next, err := in.After(move); err == nil && !slices.Equal(next.Cells, in.Cells) {
			moves += move
		}
	}
	return moves
}

// deal answers POST /deal.
func (s *server) deal(out *response, r *http.Request) error {
	kinds := solver.Kinds()
	i := slices.IndexFunc(kinds, func(k solver.Kind) bool { return k.String() == r.URL.Query().Get("game") })
	if i < 0 {
		return refuse(http.StatusBadRequest, "game is one of %v", kinds)
	}
	d := options.New()
	d.Timeout, d.Name = s.Timeout, "a board for the page"
	p, err := s.producerFor(r.Context(), d)
	if err != nil {
		return err
	}
	game, dealt := games.Of(kinds[i]), new(dealtBoard)
	order := gen.Order{Game: game.Playable, Count: 1, Lengths: gen.Lengths{game.Moves + rand.IntN(game.Moves+1)}, Seed: rand.Uint64(), Excluded: new(gen.Set)}
	if shortfalls, err := gen.Make(r.Context(), p, order, dealt); err != nil {
		return err
	} else if len(shortfalls) > 0 {
		return refuse(http.StatusServiceUnavailable, "%v", shortfalls[0])
	}
	return sendJSON(out, dealt)
}

// A dealtBoard keeps the board that is written to it.
type dealtBoard struct {
	Board json.RawMessage `json:"board"`
}

func (d *dealtBoard) Write(answer *producer.Answer) error {
	d.Board = answer.Row.Instance.AppendRows(nil)
	return nil
}

func (*dealtBoard) Flush() error { return nil }
