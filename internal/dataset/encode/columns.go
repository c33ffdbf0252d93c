package encode

import (
	"slices"

	"github.com/fewest/fewest/internal/dataset/internal/field"
	"github.com/fewest/fewest/internal/dataset/internal/plan"
	"github.com/fewest/fewest/internal/dataset/internal/rawjson"
)

// A slot is a field that a Writer may write, in the order in which it does.
type slot int

const (
	slotIndex slot = iota
	slotID
	slotBoard
	slotGoal
	slotLimit
	slotKind
	slotStatus
	slotLength
	slotMoves
	slotStates
	slotLowerBound
	slotFile
	slotLine
	slotError
	slotBestMoves
	slotSolutions
	slotStateBestMoves
	slotFoundMoves
	slotUpperBound
	slotExtra // the first of Options.Extra
)

var slotColumns = [slotExtra]Column{
	slotIndex:      {"index", Integer},
	slotID:         {Name: plan.ID},
	slotBoard:      {Name: plan.Board},
	slotGoal:       {Name: plan.Goal},
	slotLimit:      {plan.Limit, Integer},
	slotKind:       {Name: "kind"},
	slotStatus:     {Name: "status"},
	slotLength:     {"length", Integer},
	slotMoves:      {Name: "moves"},
	slotStates:     {Name: "states"},
	slotLowerBound: {"lower_bound", Integer},
	slotFile:       {Name: "file"},
	slotLine:       {"line", Integer},
	slotError:      {Name: "error"},

	slotBestMoves:      {Name: "best_moves"},
	slotSolutions:      {"solutions", Integer},
	slotStateBestMoves: {Name: "state_best_moves"},
	slotFoundMoves:     {Name: "found_moves"},
	slotUpperBound:     {"upper_bound", Integer},
}

func (o *Options) uses(s slot) bool {
	switch s {
	case slotBoard, slotGoal, slotLimit:
		return o.Instances
	case slotIndex, slotKind, slotStatus, slotLowerBound, slotFile, slotLine, slotError:
		return !o.Instances
	case slotLength:
		return !o.Unlabelled
	case slotMoves:
		return !o.LengthOnly && !o.Unlabelled
	case slotStates:
		return o.States
	case slotBestMoves, slotSolutions:
		return o.Analyze
	case slotStateBestMoves:
		return o.Analyze && o.States
	case slotFoundMoves, slotUpperBound:
		return o.BestEffort
	default:
		return true
	}
}

// An outputField is what becomes of a slot under some options.
type outputField struct {
	Column
	used   bool
	column int    // among those used
	key    []byte // the name and colon, if the output is JSON
}

func outputFields(o Options) (fields []outputField) {
	column := 0
	columns := slices.Concat(slotColumns[:], o.Extra)
	if o.Prompt != nil {
		columns = append(columns, Column{Name: "prompt"})
	}
	for s, c := range columns {
		if o.Keep != nil {
			c.Name = field.ResultPrefix + c.Name
		}
		out := outputField{Column: c, used: o.uses(slot(s)), column: column}
		if o.Format != CSV {
			out.key = append(rawjson.AppendString(nil, []byte(c.Name)), ':')
		}
		if fields = append(fields, out); out.used {
			column++
		}
	}
	return fields
}

// resultColumns lists the columns that a Writer adds to those it keeps.
func resultColumns(o Options) (columns []Column) {
	for _, field := range outputFields(o) {
		if field.used {
			columns = append(columns, field.Column)
		}
	}
	return columns
}
