// Package metrics serves the Prometheus metrics and the health check of a long-running command.
package metrics

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"sync/atomic"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"github.com/fewest/fewest/solver"
	"github.com/fewest/fewest/worker"
)

// ErrNotConnected is the health of a process that has no server.
var ErrNotConnected = errors.New("not connected to the server")

// A Monitor answers /metrics and /healthz. It is unhealthy until SetHealth is called.
type Monitor struct {
	registry *prometheus.Registry
	backlog  backlog
	check    atomic.Pointer[func() error]
}

// NewMonitor returns a Monitor with the metrics of the process.
func NewMonitor() *Monitor {
	m := &Monitor{registry: prometheus.NewRegistry()}
	m.Register(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}), &m.backlog)
	return m
}

// Register adds metrics whose names are new.
func (m *Monitor) Register(metrics ...prometheus.Collector) { m.registry.MustRegister(metrics...) }

// Route adds the Monitor's two routes.
func (m *Monitor) Route(mux *http.ServeMux) {
	mux.Handle("GET /metrics", promhttp.HandlerFor(m.registry, promhttp.HandlerOpts{}))
	mux.HandleFunc("GET /healthz", m.health)
}

// A Server serves a Monitor on an address of its own.
type Server struct {
	*Monitor
	listener net.Listener
}

// Listen opens the address.
func Listen(ctx context.Context, address string) (*Server, error) {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", address)
	if err != nil {
		return nil, fmt.Errorf("--metrics: %w", err)
	}
	return &Server{NewMonitor(), listener}, nil
}

// Address returns the host and port that the server listens on.
func (s *Server) Address() string { return s.listener.Addr().String() }

// SetHealth makes /healthz fail whenever check does, and give its reason.
func (m *Monitor) SetHealth(check func() error) { m.check.Store(&check) }

// WatchWorker adds a worker's metrics.
func (s *Server) WatchWorker(w *worker.Worker) {
	counter := func(name, help string, labels prometheus.Labels, read func(worker.Stats) float64) {
		s.registry.MustRegister(prometheus.NewCounterFunc(
			prometheus.CounterOpts{Namespace: "fewest", Name: name, Help: help, ConstLabels: labels},
			func() float64 { return read(w.Stats()) }))
	}
	for status := solver.Solved; status <= solver.Failed; status++ {
		counter("results_total", "Results found.", prometheus.Labels{"status": status.String()},
			func(s worker.Stats) float64 { return float64(s.Results[status]) })
	}
	counter("parts_total", "Parts of long searches done.", nil, func(s worker.Stats) float64 { return float64(s.Parts) })
	counter("chunks_total", "Chunks taken.", nil, func(s worker.Stats) float64 { return float64(s.Chunks) })
	counter("chunks_redelivered_total", "Chunks taken that another worker had lost.", nil,
		func(s worker.Stats) float64 { return float64(s.Redelivered) })
	counter("chunks_handed_back_total", "Chunks published again for others to take.", nil,
		func(s worker.Stats) float64 { return float64(s.HandedBack) })
	counter("busy_seconds_total", "Time that threads spent on finished chunks.", nil,
		func(s worker.Stats) float64 { return s.BusyTime.Seconds() })
	s.registry.MustRegister(prometheus.NewGaugeFunc(
		prometheus.GaugeOpts{Namespace: "fewest", Name: "busy_threads", Help: "Threads that hold a chunk."},
		func() float64 { return float64(w.Stats().Busy) }))
}

// Run serves until ctx ends.
func (s *Server) Run(ctx context.Context) error {
	mux := http.NewServeMux()
	s.Route(mux)
	server := &http.Server{Handler: mux, ReadHeaderTimeout: 10 * time.Second}
	defer context.AfterFunc(ctx, func() { _ = server.Close() })()
	if err := server.Serve(s.listener); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}

func (m *Monitor) health(w http.ResponseWriter, _ *http.Request) {
	err := ErrNotConnected
	if check := m.check.Load(); check != nil {
		err = (*check)()
	}
	if err != nil {
		http.Error(w, err.Error(), http.StatusServiceUnavailable)
		return
	}
	_, _ = fmt.Fprintln(w, "ok")
}
