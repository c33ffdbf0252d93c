// Package serve answers boards and replies over HTTP. Each request is one batch
// on the queue, read and written by the same code as a file. It also serves the
// web page, and the routes from which that takes its data.
package serve

import (
	"context"
	"errors"
	"fmt"
	"log"
	"net"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/rs/zerolog"
	"golang.org/x/sync/semaphore"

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
	// InMemory says that the fleet is this process's own, so that stored batches take its memory.
	InMemory bool
	Monitor  *metrics.Monitor
	Version  string
	Log      zerolog.Logger
}

type server struct {
	Config
	// slots holds a value for each request in progress.
	slots        chan struct{}
	bodies, rows *pool
	requests     *prometheus.CounterVec
	watcher      *watcher
	// uploading lets one file at a time into a fleet that is InMemory, and guards uploaded.
	uploading *semaphore.Weighted
	// uploaded is at least the bytes of the files that such a fleet holds.
	uploaded int64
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
	s := &server{
		Config: config, slots: make(chan struct{}, config.MaxRequests),
		watcher: &watcher{newProducer: config.NewProducer}, uploading: semaphore.NewWeighted(1),
	}
	s.bodies, s.rows = newPool(s.Memory/bodiesPart, s.MaxRequests), newPool(s.Memory/rowsPart, s.MaxRequests)
	s.requests = prometheus.NewCounterVec(
		prometheus.CounterOpts{Namespace: "fewest", Name: "http_requests_total", Help: "Requests that set the fleet to work."}, []string{"route", "code"})
	config.Monitor.Register(s.requests, prometheus.NewGaugeFunc(
		prometheus.GaugeOpts{Namespace: "fewest", Name: "http_requests_running", Help: "Requests in progress."},
		func() float64 { return float64(len(s.slots)) }))
	return s
}

func (s *server) routes() http.Handler {
	mux := http.NewServeMux()
	for pattern, do := range map[string]work{
		"POST /solve":               s.reading(options.Solve, s.solve),
		"POST /grade":               s.reading(options.Grade, s.grade),
		"POST /inspect":             s.reading(options.Submit, inspect),
		"POST /batches":             s.reading(options.Submit, s.submit),
		"GET /batches/{id}/rows":    s.browse,
		"GET /batches/{id}/results": s.download,
		"POST /batches/{id}/cancel": s.change((*producer.Producer).Cancel),
		"POST /batches/{id}/retry":  s.change(retry),
		"DELETE /batches/{id}":      s.change((*producer.Producer).Delete),
		"POST /position":            s.position,
		"POST /deal":                s.deal,
	} {
		mux.Handle(pattern, s.working(do))
	}
	mux.Handle("GET /fleet", s.looking(s.fleet))
	mux.Handle("GET /batches/{id}", s.looking(s.batch))
	routePage(mux)
	mux.HandleFunc("GET /openapi.json", s.describe)
	s.Monitor.Route(mux)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("X-Content-Type-Options", "nosniff")
		w.Header().Set("Content-Security-Policy", contentPolicy)
		w.Header().Set("Cache-Control", "no-store")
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

// work answers a request. Its error is the response, unless that has begun.
type work func(*response, *http.Request) error

// looking is the handler of work that only reads what the watcher has seen. It takes
// no slot, so that the page still shows the fleet while every slot is taken.
func (s *server) looking(do work) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		out, err := newResponse(w, r), s.authorize(r)
		if err == nil {
			err = do(out, r)
		}
		out.end(statusOf(err, r.Context().Err() != nil))
	}
}

// working is the handler of all other work. It holds a slot, and is counted and logged.
func (s *server) working(do work) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		start, out := time.Now(), newResponse(w, r)
		_, route, _ := strings.Cut(r.Pattern, " ")
		err := s.admit(r)
		if err == nil {
			defer func() { <-s.slots }()
			err = do(out, r)
		}
		if err != nil && errors.Is(context.Cause(r.Context()), errShutdown) {
			err = errShutdown
		}
		code, cause := statusOf(err, r.Context().Err() != nil)
		out.end(code, cause)
		s.requests.WithLabelValues(route, strconv.Itoa(code)).Inc()
		level := zerolog.DebugLevel
		if code >= http.StatusInternalServerError {
			level = zerolog.WarnLevel
		} else if code == http.StatusBadRequest {
			cause = nil // it may quote the query, where a caller may have put a token
		}
		s.Log.WithLevel(level).Err(cause).Str("route", route).Int("code", code).Int64("rows", out.rows).Dur("ms", time.Since(start)).Msg("request")
		if err != nil && out.begun {
			panic(http.ErrAbortHandler) // so that the caller cannot take a part for the whole
		}
	}
}
