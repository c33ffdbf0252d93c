package metrics

import (
	"context"
	"sync"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/fewest/fewest/internal/queue"
)

// backlogTimeout is under Prometheus's default for a scrape.
const backlogTimeout = 5 * time.Second

var (
	backlogSeconds = prometheus.NewDesc("fewest_backlog_seconds", "Forecast search time of the chunks that wait for a thread, and of the long searches.", nil, nil)
	oldestWait     = prometheus.NewDesc("fewest_oldest_wait_seconds", "How long the oldest waiting chunk has waited.", nil, nil)
)

// WatchQueue adds the metrics of a fleet's backlog, in place of any other's.
func (m *Monitor) WatchQueue(q *queue.Queue) {
	m.backlog.mu.Lock()
	defer m.backlog.mu.Unlock()
	m.backlog.queue = q
}

// A backlog asks the server at each scrape, and so costs nothing between them.
type backlog struct {
	mu    sync.Mutex
	queue *queue.Queue
}

func (*backlog) Describe(descriptions chan<- *prometheus.Desc) {
	descriptions <- backlogSeconds
	descriptions <- oldestWait
}

// Collect gives nothing if the server does not answer, since a zero would have
// an autoscaler stop the workers. The health check says why.
func (b *backlog) Collect(metrics chan<- prometheus.Metric) {
	ctx, cancel := context.WithTimeout(context.Background(), backlogTimeout)
	defer cancel()
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.queue == nil {
		return
	}
	if found, err := b.queue.Backlog(ctx); err == nil {
		metrics <- prometheus.MustNewConstMetric(backlogSeconds, prometheus.GaugeValue, found.Work.Seconds())
		metrics <- prometheus.MustNewConstMetric(oldestWait, prometheus.GaugeValue, found.OldestWait.Seconds())
	}
}
