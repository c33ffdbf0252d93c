// Package serve answers boards and replies over HTTP. Each request is one batch
// on the queue, read and written by the same code as a file.
package serve

import (
	"context"
	"errors"
	"fmt"
	"log"
	"net"
	"net/http"
	"strconv"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/rs/zerolog"

	"github.com/fewest/fewest/cmd/internal/metrics"
	"github.com/fewest/fewest/cmd/internal/options"
	"github.com/fewest/fewest/producer"
)

const (
	// callerTimeout is how long a caller may take to send a request, or to take a piece of its response.
	callerTimeout = 30 * time.Second
	// drainTime is how long requests may go on after a shutdown begins.
	drainTime = 5 * time.Second
	// farewellTime is how long those that are then cut off have to tell their callers.
	farewellTime = time.Second
)

var errShutdown = refuse(http.StatusServiceUnavailable, "the server is shutting down")

// Config configures a server. Its limits are all positive.
type Config struct {
	// Token, if set, is what callers must give as a bearer token.
	Token string
	// Open says that callers without a token may reach the server under any name.
	Open bool

	// Memory is what the process may use. Requests keep to half of it.
	Memory      int64
	MaxBody     int64
	MaxRequests int
	// Timeout is each board's search time where a request names none, and MaxTimeout the most that it may name.
	Timeout, MaxTimeout time.Duration

	// NewProducer returns a producer on the fleet.
	NewProducer func(context.Context, producer.Config) (*producer.Producer, error)
	Monitor     *metrics.Monitor
	Version     string
	Log         zerolog.Logger
}

type server struct {
	Config
	// slots holds a value for each request in progress.
	slots        chan struct{}
	bodies, rows *pool
	requests     *prometheus.CounterVec
}

// Run serves until ctx ends. It then takes no new request, and cuts off those that outlast drainTime.
func Run(ctx context.Context, listener net.Listener, config Config) error {
	s := newServer(config)
	requests, cutOff := context.WithCancelCause(context.WithoutCancel(ctx))
	defer cutOff(nil)
	web := &http.Server{
		Handler: s.routes(), ReadHeaderTimeout: 10 * time.Second, IdleTimeout: 2 * time.Minute, MaxHeaderBytes: 64 << 10,
		ErrorLog:    log.New(config.Log, "", 0),
		BaseContext: func(net.Listener) context.Context { return requests },
		ConnContext: func(ctx context.Context, conn net.Conn) context.Context {
			return context.WithValue(ctx, connKey{}, conn)
		},
	}
	failed := make(chan error, 1)
	go func() { failed <- web.Serve(listener) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	drained := time.AfterFunc(drainTime, func() {
		config.Log.Warn().Int("requests", len(s.slots)).Msg("cutting off the requests that are still running")
		cutOff(errShutdown)
	})
	defer drained.Stop()
	closing, cancel := context.WithTimeout(context.WithoutCancel(ctx), drainTime+farewellTime)
	defer cancel()
	err := web.Shutdown(closing)
	if errors.Is(err, context.DeadlineExceeded) {
		err = web.Close()
	}
	for range config.MaxRequests { // each request withdraws its searches before it frees its slot
		s.slots <- struct{}{}
	}
	return err
}

func newServer(config Config) *server {
	s := &server{Config: config, slots: make(chan struct{}, config.MaxRequests)}
	s.bodies, s.rows = newPool(s.Memory/bodiesPart, s.MaxRequests), newPool(s.Memory/rowsPart, s.MaxRequests)
	s.requests = prometheus.NewCounterVec(
		prometheus.CounterOpts{Namespace: "fewest", Name: "http_requests_total", Help: "Requests to solve or grade."}, []string{"route", "code"})
	config.Monitor.Register(s.requests, prometheus.NewGaugeFunc(
		prometheus.GaugeOpts{Namespace: "fewest", Name: "http_requests_running", Help: "Requests in progress."},
		func() float64 { return float64(len(s.slots)) }))
	return s
}

func (s *server) routes() http.Handler {
	mux := http.NewServeMux()
	mux.Handle("POST /solve", s.batchHandler(options.Solve))
	mux.Handle("POST /grade", s.batchHandler(options.Grade))
	mux.HandleFunc("GET /openapi.json", s.describe)
	s.Monitor.Route(mux)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("X-Content-Type-Options", "nosniff")
		// This bounds the body of any request, even of one that is refused unread.
		_ = http.NewResponseController(w).SetReadDeadline(time.Now().Add(callerTimeout)) // it fails only on a closed connection
		mux.ServeHTTP(w, r)
	})
}

// A refusal is an error that has its own HTTP status.
type refusal struct {
	code    int
	message string
}

func (r refusal) Error() string { return r.message }

func refuse(code int, format string, args ...any) error {
	return refusal{code, fmt.Sprintf(format, args...)}
}

func (s *server) batchHandler(command options.Traits) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		start, out := time.Now(), newResponse(w, r)
		err := s.admit(r)
		if err == nil {
			defer func() { <-s.slots }()
			err = s.answer(out, r, command)
		}
		if err != nil && errors.Is(context.Cause(r.Context()), errShutdown) {
			err = errShutdown
		}
		code, cause := statusOf(err, r.Context().Err() != nil)
		out.end(code, cause)
		s.requests.WithLabelValues(r.URL.Path, strconv.Itoa(code)).Inc()
		level := zerolog.DebugLevel
		if code >= http.StatusInternalServerError {
			level = zerolog.WarnLevel
		} else if code == http.StatusBadRequest {
			cause = nil // it may quote the query, where a caller may have put a token
		}
		s.Log.WithLevel(level).Err(cause).Str("route", r.URL.Path).Int("code", code).Int64("rows", out.rows).Dur("ms", time.Since(start)).Msg("request")
		if err != nil && out.begun {
			panic(http.ErrAbortHandler) // so that the caller cannot take a part for the whole
		}
	}
}
