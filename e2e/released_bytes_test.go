//go:build unix

package e2e

// Users keep these formats across releases. The bytes here are version 1's, and must never change.

import (
	"os"
	"strings"
	"testing"
	"time"

	"github.com/nats-io/nats.go"
)

func TestResumeFileOfVersion1(t *testing.T) {
	t.Parallel()
	const input = oneBoard + "\n" + `{"board":"123456708"}` + "\n"
	const options = `{"version":1,"options":{"goal":"last","keep":"","output-format":"jsonl"},`
	for state, inputs := range map[string][]string{
		options + `"digest":"8ec0ef489ef96f3d137077e3fa547219"}` + "\n\x01\xeb\xae\x01\x00\x00": {writeFile(t, input)},
		options + `"digest":""}` + "\n\x01\xeb\xaezv\x1a":                                       nil,
	} {
		out := writeFile(t, oneResult+`{"index":1,"ki`)
		check(t, os.WriteFile(out+".resume", []byte(state), 0o600))
		if got := run(t, input, append([]string{"solve", "-o", out, "--resume"}, inputs...)...); !strings.Contains(got.stderr, `"resumed":1,`) {
			t.Errorf("got %+v", got)
		}
		sameLines(t, readFile(t, out), oneResult+`{"index":1,"kind":"puzzle","status":"solved","length":1,"moves":"R"}`+"\n")

		check(t, os.WriteFile(out+".resume", []byte(strings.Replace(state, `"version":1`, `"version":99`, 1)), 0o600))
		if got := run(t, input, "solve", "-o", out, "--resume"); got.status != 2 || !strings.Contains(got.stderr, "has version 99") {
			t.Errorf("a later version gave %+v", got)
		}
	}
}

func TestStoredBatchOfVersion1(t *testing.T) {
	f := newFleet(t).startBroker()
	js := f.jetStream()
	for subject, body := range map[string]string{
		"fewest.batches.old.manifest": `{"created":"` + time.Now().Format(time.RFC3339) +
			`","stored":true,"whole":true,"rows":2,"settled":1,"timeout_ms":60000,"labels":{"notation":"tile"}}`,
		"fewest.batches.old.rows": "\x017\x01\x03\x03\x09" + threeMoves + "\x00\x00\x00\x00" + "\x00\x00\x00\x00\x00\x00\x00\x00\x03bad\x01f\x02",
		"fewest.results.old":      "\x00\x01\x00\x03DRD",
	} {
		header := nats.Header{"Fewest-Version": {"1"}, "Fewest-First": {"0"}, "Fewest-Parts-Left": {"0/1"}}
		_, err := js.PublishMsg(t.Context(), &nats.Msg{Subject: subject, Header: header, Data: []byte(body)})
		check(t, err)
	}
	sameLines(t, f.run("", "results", "old").stdout, `{"index":0,"id":7,"kind":"puzzle","status":"solved","length":3,"moves":"ULU"}
{"index":1,"status":"invalid","file":"f","line":2,"error":"bad"}
`)
}
