package read_test

import (
	"bytes"
	"encoding/csv"
	"strings"
	"testing"

	"github.com/fewest/fewest/cmd/internal/read"
	"github.com/fewest/fewest/cmd/internal/write"
	"github.com/fewest/fewest/producer"
	"github.com/fewest/fewest/solver"
)

// pretend answers a record without a search: $a takes DRD, and no other board has a solution.
func pretend(rec *producer.Row) solver.Result {
	switch {
	case rec.Invalid != "":
		return solver.Result{Status: solver.Invalid, Error: rec.Invalid}
	case spell(rec.Instance.Board) == a:
		return solver.Result{Status: solver.Solved, Moves: "DRD"}
	}
	return solver.Result{Status: solver.Unsolvable}
}

// pass reads the paths, or else in.Stdin, and returns what a Writer makes of them.
func pass(in read.Options, out write.Options, paths ...string) (string, error) {
	var output bytes.Buffer
	var w *write.Writer
	var index int64
	var writeErr error
	err := each(paths, in, func(r *read.Reader, rec *producer.Row) {
		if w == nil && writeErr == nil {
			if in.Keep {
				out.Keep = r.Schema()
			}
			w, writeErr = write.NewWriter(&output, out)
		}
		if writeErr == nil {
			answer := producer.Answer{Index: index, Row: *rec, Result: pretend(rec)}
			answer.Row.Value = &write.Additions{Extra: []string{"", "7", "=1"}}
			writeErr = w.Write(&answer)
		}
		index++
	})
	if w != nil && writeErr == nil {
		writeErr = w.Close()
	}
	if writeErr != nil {
		return "", writeErr
	}
	return output.String(), err
}

func convert(tb testing.TB, input string, keep bool, out write.Options) string {
	tb.Helper()
	output, err := pass(read.Options{Stdin: strings.NewReader(input), Keep: keep, Columns: true}, out)
	if err != nil {
		tb.Fatal(err)
	}
	return output
}

func lines(text string) []string { return strings.Split(strings.TrimSuffix(text, "\n"), "\n") }

func TestWriter(t *testing.T) {
	t.Parallel()
	const rows = `{"id":"x,y","board":"103425786"}` + "\n" + `{"board":"013425786","goal":"first","max_moves":9}` + "\n" + `{"id":7}`
	const result = "index,id,kind,status,length,moves,"
	extra := []write.Column{{Name: "none"}, {Name: "n", Type: write.Integer}, {Name: "note"}}
	for name, test := range map[string]struct {
		options write.Options
		want    []string
	}{
		"JSON Lines": {write.Options{}, []string{
			`{"index":0,"id":"x,y","kind":"puzzle","status":"solved","length":3,"moves":"DRD"}`,
			`{"index":1,"kind":"puzzle","status":"unsolvable"}`,
			`{"index":2,"id":7,"status":"invalid","file":"-","line":3,"error":"the record has no field \"board\"…"}`,
		}},
		"CSV": {write.Options{Format: "csv", Extra: extra}, []string{
			result + "lower_bound,file,line,error,none,n,note",
			`0,"x,y",puzzle,solved,3,DRD,,,,,,7,'=1`,
			`1,,puzzle,unsolvable,,,,,,,,7,'=1`,
			`2,7,,invalid,,,,-,3,"the record has no field ""board""…",,7,'=1`,
		}},
		"tiles":           {write.Options{Notation: "tile", Extra: extra}, []string{`…"moves":"ULU","n":7,"note":"=1"}`, "…", "…"}},
		"tiles, resumed":  {write.Options{Notation: "tile", Format: "csv", Header: strings.Split(result+"lower_bound,file,line,error", ",")}, []string{`0,…,3,ULU,,,,`, "…", "…"}},
		"numbers":         {write.Options{Notation: "numbers"}, []string{`…"moves":[2,5,6]}`, "…", "…"}},
		"states":          {write.Options{States: true}, []string{`…"states":[[[1,0,3],[4,2,5],[7,8,6]],[[1,2,3],[4,0,5],[7,8,6]],…,[[1,2,3],[4,5,6],[7,8,0]]]}`, "…", "…"}},
		"states in CSV":   {write.Options{States: true, Format: "csv"}, []string{result + "states,…", `…,DRD,"[[[1,0,3],…]]]",,,,`, "…", "…"}},
		"instances":       {write.Options{Instances: true}, []string{`{"id":"x,y","board":[[1,0,3],[4,2,5],[7,8,6]],"length":3,"moves":"DRD"}`, `{"board":…,"goal":[[0,1,2],[3,4,5],[6,7,8]],"max_moves":9,"length":-1}`, "…"}},
		"a judge":         {write.Options{Judge: 1525}, []string{"3", "-1", "error"}},
		"yes or no":       {write.Options{Judge: 13459}, []string{"1", "0", "error"}},
		"a judge's moves": {write.Options{Judge: 15644}, []string{"3", "DRD", "-1", "error"}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			expect(t, lines(convert(t, rows, false, test.options)), test.want...)
		})
	}
}

func TestKeep(t *testing.T) {
	t.Parallel()
	input := `{"z": 1.50, "board": "103425786", "tags": {"b": [1, null], "a": "é\u0000"}, "status": 12345678901234567890, "fewest_length": 9}` + "\nbroken\n" +
		strings.Repeat(`{"board":"013425786"}`+"\n", 100) + `{"late":true,"board":"013425786"}`
	got := lines(convert(t, input, true, write.Options{}))
	expect(t, got[:2],
		`{"z":1.50,"board":"103425786","tags":{"b":[1,null],"a":"é\u0000"},"status":12345678901234567890,"previous_fewest_length":9,`+
			`"fewest_index":0,"fewest_kind":"puzzle","fewest_status":"solved","fewest_length":3,"fewest_moves":"DRD"}`,
		`{"fewest_rest":"broken","fewest_index":1,"fewest_status":"invalid",…`)

	got = lines(convert(t, input, true, write.Options{Format: "csv"}))
	expect(t, append(got[:3], got[len(got)-1]),
		"z,board,tags,status,previous_fewest_length,fewest_index,…,fewest_error,fewest_rest",
		`1.50,103425786,"{""b"":[1,null],""a"":""é\u0000""}",12345678901234567890,9,0,,puzzle,solved,3,DRD,,,,,`,
		",,,,,1,,,invalid,…,broken",
		`,013425786,,,,102,,puzzle,unsolvable,,,,,,,"{""late"":true}"`)

	expect(t, lines(convert(t, ",Board, a,a\n0,13425786,007, x \n", true, write.Options{Format: "csv"})),
		",Board, a,a,fewest_index,…", "0,13425786,007, x ,0,0,puzzle,unsolvable,…")
}

func TestAnEmptyFirstFileSetsNoColumns(t *testing.T) {
	t.Parallel()
	output, _ := pass(read.Options{Keep: true}, write.Options{Format: "csv"}, save(t, ""), save(t, "n,board\n1,103425786"))
	expect(t, lines(output), "n,board,fewest_index,…", "1,103425786,0,…")
}

func TestALateGoalSurvivesCSV(t *testing.T) {
	t.Parallel()
	file := strings.Repeat(`{"board":"013425786"}`+"\n", 100) + `{"board":"013425786","goal":"first","max_moves":7,"id":"late"}`
	for _, format := range []string{"csv", "csv", "parquet", "jsonl"} {
		file = convert(t, file, true, write.Options{Format: format})
		expect(t, readText(file)[99:], b, "late="+b+">"+first+"<=7")
	}
}

func TestFormulas(t *testing.T) {
	t.Parallel()
	for cell, guarded := range map[string]bool{
		"=1+1": true, "+SUM(A1)": true, "-2+3": true, "@x": true, " =1": true, `\t=1`: true, `\r=1`: true, "-1 cmd|x": true,
		"-1": false, "+1.5e3": false, "-1 1 3 4 2 5 7 8 6": false, "-": false, "a=b": false, "": false,
	} {
		for _, raw := range []bool{false, true} {
			input := `{"` + cell + `":"` + cell + `","board":"013425786","goal":"last"}`
			rows, err := csv.NewReader(strings.NewReader(convert(t, input, true, write.Options{Format: "csv", RawCSV: raw}))).ReadAll()
			if err != nil {
				t.Fatal(err)
			}
			for _, row := range rows {
				if strings.HasPrefix(row[0], "'") != (guarded && !raw) {
					t.Errorf("%q, raw %t: wrote %q", cell, raw, row[0])
				}
			}
		}
	}
}

func TestTerminalGetsNoControls(t *testing.T) {
	t.Parallel()
	const hostile = "\x1b[2J\x7f\u009b\a"
	input := "id,board," + hostile + "\n" + hostile + ",103425786,x\n2," + hostile + ",x\n"
	_, refusal := pass(read.Options{Stdin: strings.NewReader(input), Plan: read.Plan{BoardField: "none"}}, write.Options{})
	for _, output := range []string{
		convert(t, input, true, write.Options{Terminal: true}),
		convert(t, input, true, write.Options{Terminal: true, Format: "csv"}),
		refusal.Error(),
	} {
		if strings.ContainsAny(output, "\x1b\x7f\u009b\a") || !strings.Contains(output, "[2J") {
			t.Errorf("wrote %q", output)
		}
	}
}
