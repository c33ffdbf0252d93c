package browser

// These tests bound what the page holds and fetches, which is what keeps it quick. With -v they also log its times.

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/go-rod/rod/lib/input"
	"github.com/go-rod/rod/lib/proto"
	"github.com/nats-io/nats.go"
)

// staysSmall checks the size of the page and of its replies, once it has refreshed a few times.
func (p tab) staysSmall(route string, mostBytes int) {
	p.t.Helper()
	const refreshes, mostElements = 5, 1000
	const replies = `performance.getEntriesByType('resource').filter(reply => reply.name.includes(route))`
	before := p.scriptTime()
	p.MustEval(`() => performance.clearResourceTimings()`)
	p.MustWait(`(route, n) => `+replies+`.length >= n`, route, refreshes)
	bytes := p.MustEval(`route => Math.max(...`+replies+`.map(reply => reply.encodedBodySize))`, route).Int()
	elements := p.MustEval(`() => document.querySelectorAll('*').length`).Int()
	if bytes > mostBytes || elements > mostElements {
		p.t.Errorf("a refresh fetches %d bytes, and the page has %d elements", bytes, elements)
	}
	p.t.Logf("a refresh fetches %d bytes in %v ms, and takes %v of script and layout",
		bytes, p.MustEval(`route => `+replies+`.map(reply => Math.round(reply.duration))`, route), (p.scriptTime()-before)/refreshes)
}

// scriptTime returns the processor time that the page has spent on scripts, styles and layout.
func (p tab) scriptTime() (spent time.Duration) {
	p.t.Helper()
	metrics, err := proto.PerformanceGetMetrics{}.Call(p)
	check(p.t, err)
	for _, metric := range metrics.Metrics {
		if metric.Name == "TaskDuration" {
			spent = time.Duration(metric.Value * float64(time.Second))
		}
	}
	return spent
}

func TestAThousandBatches(t *testing.T) {
	f := newFleet(t)
	f.worker("w")
	var uploads sync.WaitGroup
	for first := range 8 {
		uploads.Go(func() {
			for i := first; i < 1000; i += 8 {
				response, err := http.Post(fmt.Sprintf("%s/batches?name=part-%03d.jsonl", f.url, i), "", strings.NewReader(easyBoard))
				if err != nil || response.Body.Close() != nil || response.StatusCode != http.StatusOK {
					t.Errorf("upload %d gave %v, %v", i, response, err)
				}
			}
		})
	}
	uploads.Wait()
	page := f.open("").shows("Batches 1,000", "0 rows to go", "990 left")
	page.staysSmall("/fleet", 500_000)
	page.fits("fleet-batches")
	page.MustElement("[aria-label='Filter batches']").MustInput("part-007")
	page.press("part-007.jsonl").shows("finished", "3 moves").staysSmall("/batches/", 2000)
}

// standIns makes this many more workers answer roll calls, each as the fleet's real worker does but for its name
// and load. The last also says that NATS refuses it something.
func (f *fleet) standIns(count int) {
	f.t.Helper()
	const rollCall = "fewest.workers"
	conn, err := nats.Connect(f.nats)
	check(f.t, err)
	f.t.Cleanup(conn.Close)
	answer, err := conn.Request(rollCall, nil, patience)
	check(f.t, err)
	var presence map[string]any
	check(f.t, json.Unmarshal(answer.Data, &presence))
	for i := range count {
		presence["name"], presence["threads"], presence["busy"] = fmt.Sprintf("node-%03d", i), 8, i%9
		if i == count-1 {
			presence["refusals"] = []string{"its user may not publish to " + hostile}
		}
		own, err := json.Marshal(presence)
		check(f.t, err)
		_, err = conn.Subscribe(rollCall, func(call *nats.Msg) { _ = call.Respond(own) })
		check(f.t, err)
	}
	check(f.t, conn.Flush())
}

func TestAThousandWorkers(t *testing.T) {
	f := newFleet(t)
	f.worker("real")
	page := f.open("").shows("real")
	f.standIns(999)
	page.shows("Workers 1,000", "of 7,993 threads busy", "990 left", "NATS refuses node-998", hostile).staysSmall("/fleet", 120_000)
	page.fits("fleet-workers")
	page.MustElement("[aria-label='Filter workers']").MustInput("node-997")
	page.shows("node-997").lacks("node-000")
}

func TestABatchOfAMillionRows(t *testing.T) {
	f := newFleet(t)
	f.worker("w")
	id := f.submit(strings.Repeat(f.run("", "gen", "puzzle", "--count", "1000", "--unlabelled"), 1000), "--name", "million.jsonl")
	page := f.open("batch/"+id).shows("finished", "1,000,000", "Rows 0 to 23")
	start := time.Now()
	page.MustElement("input[type=number]").MustInput("999990").MustType(input.Enter)
	page.shows("Rows 999,990 to 999,999")
	t.Log("the last rows came in", time.Since(start))
	page.staysSmall("/batches/", 2000)
	page.fits("batch-million")
}
