// Package queue is the protocol between producers and workers: subjects,
// streams, headers and encodings. docs/protocol.md describes it for other clients.
package queue

import (
	"crypto/rand"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/fewest/fewest/solver"
)

// Version is the version of the messages of this protocol.
const Version = "1"

// A Namespace is one fleet's names on a server. The empty one has the plain names.
type Namespace string

// Validate refuses a name that would not fit in subjects and streams' names.
func (n Namespace) Validate() error {
	if n != "" && CheckBatch(string(n)) != nil {
		return fmt.Errorf("%.80q is not a namespace: a namespace is up to 64 letters, digits, - and _", string(n))
	}
	return nil
}

// subject keeps every namespace under fewest.>, so that one set of permissions serves all.
func (n Namespace) subject(rest string) string {
	if n == "" {
		return "fewest." + rest
	}
	return "fewest.ns." + string(n) + "." + rest
}

func (n Namespace) stream(name string) string {
	if n == "" {
		return "FEWEST_" + name
	}
	return "FEWEST_" + string(n) + "_" + name
}

// SolveSubject takes one row as a plain request.
func (n Namespace) SolveSubject() string { return n.subject("solve") }

// lane is the start of the subjects of a route's jobs.
func (n Namespace) lane(r Route) string { return n.subject("jobs." + r.String() + ".") }

func (n Namespace) jobsOf(batch string) string    { return n.subject("jobs.*.*." + batch + ".*") }
func (n Namespace) resultsOf(batch string) string { return n.subject("results." + batch) }
func (n Namespace) manifestOf(batch string) string {
	return n.subject("batches." + batch + ".manifest")
}
func (n Namespace) pagesOf(batch string) string { return n.subject("batches." + batch + ".rows") }
func (n Namespace) cancelledOf(batch string) string {
	return n.subject("batches." + batch + ".cancelled")
}

const (
	versionHeader  = "Fewest-Version"
	replyHeader    = "Fewest-Reply"
	timeoutHeader  = "Fewest-Timeout-Ms"
	optionsHeader  = "Fewest-Options"
	lengthHeader   = "Fewest-Length-Only"
	priorityHeader = "Fewest-Priority"
	patienceHeader = "Fewest-Patience-Ms"
	workerHeader   = "Fewest-Worker"
	errorHeader    = "Fewest-Error"
	firstHeader    = "Fewest-First"
	piecesHeader   = "Fewest-Parts-Left"
	boundHeader    = "Fewest-Lower-Bound"
	leaderHeader   = "Fewest-Leader"
)

// A Lane keeps one sort of work from waiting behind another.
type Lane string

// The lanes.
const (
	Quick    Lane = "quick"    // searches that take milliseconds at worst
	Brief    Lane = "brief"    // those that probably do
	Slow     Lane = "slow"     // all others
	Returned Lane = "returned" // work handed back, which has waited its turn once
	Suspect  Lane = "suspect"  // single instances from a chunk whose workers kept dying
	Next     Lane = "next"     // jobs that a worker has taken out of turn, and is about to start
)

// A Route is one consumer's share of the jobs.
type Route struct {
	Kind solver.Kind
	Lane Lane
}

// String returns the route as subjects spell it, such as "puzzle.slow".
func (r Route) String() string { return r.Kind.String() + "." + string(r.Lane) }

// Routes returns every route of these games.
func Routes(kinds []solver.Kind) (routes []Route) {
	for _, kind := range kinds {
		for _, lane := range []Lane{Quick, Brief, Slow, Returned, Suspect, Next} {
			routes = append(routes, Route{kind, lane})
		}
	}
	return routes
}

// PageTag returns the Job.Tag of the page that starts at this index.
func PageTag(first int64) string { return strconv.FormatInt(first, 10) }

func lastToken(subject string) string { return subject[strings.LastIndexByte(subject, '.')+1:] }

// CheckBatch refuses an id that is not one plain token of a subject.
func CheckBatch(id string) error {
	const allowed = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-"
	if id == "" || len(id) > 64 || strings.Trim(id, allowed) != "" {
		return fmt.Errorf("%.80q is not a batch id: an id is up to 64 letters, digits, - and _", id)
	}
	return nil
}

const batchTime = "20060102-150405"

// NewBatchID returns an id that begins with the time, so that a batch of which
// nothing is left can still be told to have expired.
func (q *Queue) NewBatchID() string {
	return q.Now().UTC().Format(batchTime) + "-" + strings.ToLower(rand.Text()[:10])
}

func batchCreated(id string) (time.Time, bool) {
	created, err := time.Parse(batchTime, id[:min(len(id), len(batchTime))])
	return created, err == nil
}

// ErrVersion means that something was written by a release with another protocol.
var ErrVersion = errors.New("another release of fewest is in use")

func errVersion(what, found string) error {
	return fmt.Errorf("%w: %s has protocol version %.20q, and this release of fewest knows only version %s", ErrVersion, what, found, Version)
}
