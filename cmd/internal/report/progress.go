package report

import (
	"fmt"
	"strings"
	"sync"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/rs/zerolog"
)

// refresh is also the delay before the first bar, so a quick run shows none.
const refresh = 200 * time.Millisecond

// Progress shows the rows done and any table being built.
type Progress struct {
	Console *Console
	Log     zerolog.Logger

	mu       sync.Mutex
	building string  // the status line of the build under way
	logged   float64 // the share of it that was last logged
	searches map[searchKey]heardSearch
}

// A Gauge returns the rows done so far, and an estimate of all, or 0 if there is none.
type Gauge func() (done, total int64)

// Watch draws a bar on a terminal until stop is called. The gauge may be nil.
func (p *Progress) Watch(gauge Gauge) (stop func()) {
	if !p.Console.Terminal() {
		return func() {}
	}
	start, quit := time.Now(), make(chan struct{})
	var drawing sync.WaitGroup
	drawing.Go(func() {
		defer p.Console.Show("")
		for tick := time.Tick(refresh); ; {
			select {
			case <-tick:
				p.Console.Show(p.line(gauge, time.Since(start)))
			case <-quit:
				return
			}
		}
	})
	return func() {
		close(quit)
		drawing.Wait()
	}
}

func (p *Progress) line(gauge Gauge, elapsed time.Duration) string {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.building != "" || gauge == nil {
		return p.building
	}
	done, total := gauge()
	rate := float64(done) / elapsed.Seconds()
	line := fmt.Sprintf("%s rows  %s/s", humanize.Comma(done), PerSecond(rate))
	searches := p.searchLine()
	if total == 0 {
		return line + searches
	}
	left := "?"
	if done > 0 {
		left = (time.Duration(float64(max(total-done, 0))/rate+0.999) * time.Second).String()
	}
	if searches != "" { // it takes the place of the bar
		return fmt.Sprintf("%s  %s left%s", line, left, searches)
	}
	return fmt.Sprintf("%s  %s  %s left", bar(float64(done)/float64(total)), line, left)
}

// Building reports the share of a table that is built. Away from a terminal it
// logs each quarter; small tables are built too quickly to be worth that.
func (p *Progress) Building(name string, done float64) {
	p.mu.Lock()
	defer p.mu.Unlock()
	level := zerolog.InfoLevel
	if !strings.HasSuffix(name, "large") {
		level = zerolog.DebugLevel
	}
	switch {
	case done >= 1:
		p.building = ""
		p.Log.WithLevel(level).Str("tables", name).Msg("built tables")
		return
	case p.building == "" || !p.Console.Terminal() && done >= p.logged+0.25:
		p.logged = done
		p.Log.WithLevel(level).Str("tables", name).Int("percent", int(100*done)).Msg("building tables")
	}
	p.building = fmt.Sprintf("%s  building tables %s", bar(done), name)
}

func bar(share float64) string {
	const width = 24
	share = min(max(share, 0), 1)
	filled := int(share * width)
	return fmt.Sprintf("%s%s %3d%%", strings.Repeat("█", filled), strings.Repeat("░", width-filled), int(100*share))
}

// PerSecond spells a rate.
func PerSecond(rate float64) string {
	if rate < 10 {
		return fmt.Sprintf("%.2f", rate)
	}
	return humanize.Comma(int64(rate))
}
