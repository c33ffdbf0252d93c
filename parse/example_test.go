package parse_test

import (
	"fmt"
	"log"

	"github.com/fewest/fewest/parse"
)

func ExampleBoard() {
	for _, text := range []string{"103425786", "#####/#R.O#/#####"} {
		board, err := parse.Board(text)
		if err != nil {
			log.Panic(err)
		}
		fmt.Printf("%s %s\n", board.Kind, board.AppendRows(nil))
	}
	// Output:
	// puzzle [[1,0,3],[4,2,5],[7,8,6]]
	// marble ["#####","#R.O#","#####"]
}

func ExampleGoal() {
	goal, err := parse.Goal("snail", 3, 3)
	fmt.Printf("%d %v\n", goal, err)
	// Output: [1 2 3 8 0 4 7 6 5] <nil>
}

func ExampleResult() {
	result, err := parse.Result([]byte(`{"index":0,"kind":"puzzle","status":"gave_up","lower_bound":70,"error":"timed out"}`))
	fmt.Println(result.Status, result.LowerBound, err)
	// Output: gave_up 70 <nil>
}
