//go:build unix

package main

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"
)

const replyRows = 100_000

// replies makes a file of boards, each with the reply that a function makes of its row of gen.
func (b *bench) replies(name string, reply func(index int, moves string) string, gen ...string) string {
	path := b.path(name + ".jsonl")
	b.fewest(append([]string{"gen", "puzzle", "--count", strconv.Itoa(replyRows), "--seed", "1", "-o", path}, gen...)...)()
	boards, err := os.ReadFile(path)
	must(err)
	var rows []byte
	index := 0
	for line := range bytes.Lines(boards) {
		text := reply(index, gjson.GetBytes(line, "moves").Str)
		rows = fmt.Appendf(rows, "{\"board\":%s,\"reply\":%q}\n", gjson.GetBytes(line, "board").Raw, text)
		index++
	}
	must(os.WriteFile(path, rows, 0o600))
	return path
}

// halfRight leaves the last move out of every second solution.
func halfRight(index int, moves string) string { return moves[:max(len(moves)-index%2, 0)] }

func inProse(index int, moves string) string {
	return "I counted the inversions, and their number is even. So I placed the top row first and then worked on the rest.\n\n**Answer:** " +
		strings.Join(strings.Split(halfRight(index, moves), ""), ", ")
}

func (b *bench) python() (rows []row) {
	if _, err := exec.LookPath("python3"); err != nil {
		return []row{{"The Python client", "not measured", "it needs python3"}}
	}
	client := func(role, binary, file string) side {
		return b.process("", "env", "PYTHONPATH=clients/python", "python3", "-B", "cmd/bench/client.py", role, binary, file)
	}
	for _, style := range []struct{ name, file string }{{"bare moves", b.replies("bare", halfRight)}, {"prose", b.replies("prose", inProse)}} {
		c := b.compare(client("grade", b.path("fewest"), style.file), client("pipe", b.path("fewest"), style.file),
			client("reward", b.path("fewest"), style.file), b.fewest("grade", style.file, "--moves-field", "reply"))
		call, piped, rewarded, filed := c[0].said, c[1].said, 1/c[2].said, replyRows/c[3].seconds
		rows = append(rows, row{
			"One `client.grade` of a 3x3 reply in " + style.name + ", against one row at a time through a pipe",
			fmt.Sprintf("%.3g times as fast", piped/call), fmt.Sprintf("%.3g ms against %.3g ms", 1000*call, 1000*piped),
		}, row{
			"`client.reward` on 1,000 of them, as a share of the rate of `fewest grade` on 100,000",
			fmt.Sprintf("%.0f%%", 100*rewarded/filed), fmt.Sprintf("%.0f against %.0f a second", rewarded, filed),
		})
	}
	return rows
}

func (b *bench) unlabelled() []row {
	large := []string{"--shape", "7x7", "--unlabelled"}
	replies := b.replies("large", func(int, string) string { return "Answer: " + strings.Repeat("U D ", 125) }, large...)
	c := b.compare(b.fewest(append([]string{"gen", "puzzle", "--count", strconv.Itoa(replyRows)}, large...)...),
		b.fewest("grade", replies, "--moves-field", "reply", "--no-search"))
	return []row{
		{"Generating 100,000 unlabelled 7x7 boards", fmt.Sprintf("%.3g s", c[0].seconds), ""},
		{"Grading a reply of 250 moves to each, with `--no-search`", fmt.Sprintf("%.3g s", c[1].seconds), ""},
	}
}
