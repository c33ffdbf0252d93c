package sokoban

import (
	"math/rand/v2"
	"slices"

	"github.com/fewest/fewest/solver"
)

// A scrambler plays a level with a border backwards from its goals.
type scrambler struct {
	room         solver.Board // its walls, floor and goals
	goals, boxes []int
	player       int
	random       *rand.Rand

	strides [4]int
	// steps has the player's walk to each cell, plus one. Zero is out of reach, and a wall or box is blocked.
	steps   []int
	reached []int // those cells, the nearest first
}

const blocked = -1

// scramble puts goals with boxes on them, and the player, on the floor of a room.
func scramble(room solver.Board, floor []int, boxes int, random *rand.Rand) *scrambler {
	s := &scrambler{room: room, random: random, strides: [4]int{room.Cols, -1, 1, -room.Cols}, steps: make([]int, len(room.Cells))}
	for _, i := range random.Perm(len(floor))[:boxes+1] {
		s.boxes = append(s.boxes, floor[i])
	}
	s.player, s.boxes = s.boxes[0], s.boxes[1:]
	s.goals = slices.Clone(s.boxes)
	for _, goal := range s.goals {
		room.Cells[goal] = solver.SokobanGoal
	}
	return s
}

// pull takes the boxes in turn, so many times in all, and pulls each a few cells if it can. Then
// the player walks off. It returns a level that needs no more than so many moves.
func (s *scrambler) pull(pulls, moves int) solver.Board {
	const longestPull = 3
	s.survey()
	for i, moved := 0, false; i < pulls; i++ {
		box := &s.boxes[i%len(s.boxes)]
		for turn, first := 0, s.random.IntN(len(s.strides)); turn < len(s.strides); turn++ {
			stride := s.strides[(first+turn)%len(s.strides)]
			walk := s.steps[*box+stride] - 1
			if walk < 0 || s.steps[*box+2*stride] == blocked {
				continue
			}
			if !moved {
				walk = 0 // a solution ends with its last push
			}
			if walk >= moves {
				continue
			}
			moves, moved = moves-walk, true
			for n := min(1+s.random.IntN(longestPull), moves); n > 0 && s.steps[*box+2*stride] != blocked; n-- {
				*box, s.player, moves = *box+stride, *box+2*stride, moves-1
			}
			s.survey()
			break
		}
	}
	near := slices.DeleteFunc(s.reached, func(cell int) bool { return s.steps[cell]-1 > moves })
	s.put(near[s.random.IntN(len(near))], solver.Player, solver.PlayerOnGoal)
	for _, box := range s.boxes {
		s.put(box, solver.Box, solver.BoxOnGoal)
	}
	return s.room
}

// scatter counts the boxes that are off the goals, and adds up the rows and columns from each to the nearest.
func (s *scrambler) scatter() (off, distance int) {
	for _, box := range s.boxes {
		nearest := len(s.steps)
		for _, goal := range s.goals {
			rows, cols := box/s.room.Cols-goal/s.room.Cols, box%s.room.Cols-goal%s.room.Cols
			nearest = min(nearest, max(rows, -rows)+max(cols, -cols))
		}
		off, distance = off+min(nearest, 1), distance+nearest
	}
	return off, distance
}

// survey fills steps and reached.
func (s *scrambler) survey() {
	for cell, content := range s.room.Cells {
		if s.steps[cell] = 0; content == solver.Wall {
			s.steps[cell] = blocked
		}
	}
	for _, box := range s.boxes {
		s.steps[box] = blocked
	}
	s.steps[s.player], s.reached = 1, append(s.reached[:0], s.player)
	for i := 0; i < len(s.reached); i++ {
		for _, stride := range s.strides {
			if next := s.reached[i] + stride; s.steps[next] == 0 {
				s.steps[next], s.reached = s.steps[s.reached[i]]+1, append(s.reached, next)
			}
		}
	}
}

func (s *scrambler) put(cell int, onFloor, onGoal byte) {
	if s.room.Cells[cell] == solver.SokobanGoal {
		s.room.Cells[cell] = onGoal
	} else {
		s.room.Cells[cell] = onFloor
	}
}
