package report

import (
	"regexp"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/rs/zerolog"

	"github.com/fewest/fewest/producer"
)

func gauge(done, total int64) Gauge { return func() (int64, int64) { return done, total } }

func TestTheLineShowsWhatIsKnown(t *testing.T) {
	var p Progress
	expect(t, p.line(gauge(5000, 0), 2*time.Second), "5,000 rows  2,500/s")
	expect(t, p.line(gauge(0, 8), time.Second), strings.Repeat("░", 24)+"   0%  0 rows  0.00/s  ? left")
	expect(t, p.line(gauge(2, 8), 3*time.Second), strings.Repeat("█", 6)+strings.Repeat("░", 18)+"  25%  2 rows  0.67/s  9s left")
	expect(t, p.line(gauge(9, 8), time.Second), strings.Repeat("█", 24)+" 100%  9 rows  9.00/s  0s left") // the total is an estimate
}

func TestTheFirstLongSearchIsShownWhileItIsHeard(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var p Progress
		var news []bool
		for _, s := range []producer.Search{
			{Index: 7, LowerBound: 90}, {Index: 3, LowerBound: 80}, {Index: 3, LowerBound: 82}, {Index: 3, LowerBound: 82, Share: 0.5, Threads: 2},
		} {
			news = append(news, p.Searching(s))
		}
		if !news[0] || !news[1] || !news[2] || news[3] {
			t.Errorf("the bounds that are new are %v, want all but the last", news)
		}
		expect(t, p.line(gauge(3, 0), time.Second), "3 rows  3.00/s  row 3: bound 82, 50% done, 2 threads (+1 more)")
		time.Sleep(2 * searchLife)
		expect(t, p.line(gauge(3, 0), time.Second), "3 rows  3.00/s")
	})
}

func TestALargeBuildIsLoggedByQuarters(t *testing.T) {
	var log strings.Builder
	p := Progress{Console: &Console{}, Log: zerolog.New(&log).Level(zerolog.InfoLevel)}
	for _, name := range []string{"4x4-small", "4x4-large"} {
		for eighths := range 9 {
			p.Building(name, float64(eighths)/8)
		}
	}
	events := regexp.MustCompile(`"percent":\d+|built`).FindAllString(log.String(), -1)
	expect(t, strings.Join(events, " "), `"percent":0 "percent":25 "percent":50 "percent":75 built`)
	expect(t, p.line(nil, time.Second), "")
}
