// Package metrics serves a worker's Prometheus metrics and its health check.
package metrics

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"sync/atomic"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"github.com/fewest/fewest/solver"
	"github.com/fewest/fewest/worker"
)

// A Server serves /metrics and /healthz. It is unhealthy until Watch is called.
type Server struct {
	listener net.Listener
	registry *prometheus.Registry
	conn     atomic.Pointer[nats.Conn]
}

// Listen opens the address.
func Listen(ctx context.Context, address string) (*Server, error) {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", address)
	if err != nil {
		return nil, fmt.Errorf("--metrics: %w", err)
	}
	s := &Server{listener: listener, registry: prometheus.NewRegistry()}
	s.registry.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	return s, nil
}

// Address returns the host and port that the server listens on.
func (s *Server) Address() string { return s.listener.Addr().String() }

// Watch adds a worker's metrics, and ties health to its connection.
func (s *Server) Watch(w *worker.Worker, conn *nats.Conn) {
	counter := func(name, help string, labels prometheus.Labels, read func(worker.Stats) float64) {
		s.registry.MustRegister(prometheus.NewCounterFunc(
			prometheus.CounterOpts{Namespace: "fewest", Name: name, Help: help, ConstLabels: labels},
			func() float64 { return read(w.Stats()) }))
	}
	for status := solver.Solved; status <= solver.Failed; status++ {
		counter("results_total", "Results found.", prometheus.Labels{"status": status.String()},
			func(s worker.Stats) float64 { return float64(s.Results[status]) })
	}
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
	s.conn.Store(conn)
}

// Run serves until ctx ends.
func (s *Server) Run(ctx context.Context) error {
	mux := http.NewServeMux()
	mux.Handle("GET /metrics", promhttp.HandlerFor(s.registry, promhttp.HandlerOpts{}))
	mux.HandleFunc("GET /healthz", s.health)
	server := &http.Server{Handler: mux, ReadHeaderTimeout: 10 * time.Second}
	defer context.AfterFunc(ctx, func() { _ = server.Close() })()
	if err := server.Serve(s.listener); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}

func (s *Server) health(w http.ResponseWriter, _ *http.Request) {
	if conn := s.conn.Load(); conn == nil || !conn.IsConnected() {
		http.Error(w, "not connected to the server", http.StatusServiceUnavailable)
		return
	}
	_, _ = fmt.Fprintln(w, "ok")
}
