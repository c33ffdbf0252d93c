// Package queue is the protocol between producers and workers: subjects,
// streams, headers and encodings. docs/protocol.md describes it for other clients.
package queue

import (
	"crypto/rand"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/fewest/fewest/solver"
)

// Version is the version of every message and stream of this protocol.
const Version = "1"

const (
	jobsStream    = "FEWEST_JOBS"
	resultsStream = "FEWEST_RESULTS"
	batchesStream = "FEWEST_BATCHES"

	jobsPrefix    = "fewest.jobs."
	resultsPrefix = "fewest.results."
	batchesPrefix = "fewest.batches."
	cancelPrefix  = "fewest.cancel."
	rollSubject   = "fewest.workers"

	// SolveSubject takes one row as a plain request.
	SolveSubject = "fewest.solve"
)

const (
	versionHeader = "Fewest-Version"
	replyHeader   = "Fewest-Reply"
	timeoutHeader = "Fewest-Timeout-Ms"
	lengthHeader  = "Fewest-Length-Only"
	workerHeader  = "Fewest-Worker"
	errorHeader   = "Fewest-Error"
	firstHeader   = "Fewest-First"
	partsHeader   = "Fewest-Parts-Left"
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
)

// A Route is one consumer's share of the jobs.
type Route struct {
	Kind solver.Kind
	Lane Lane
}

func (r Route) prefix() string   { return jobsPrefix + r.Kind.String() + "." + string(r.Lane) + "." }
func (r Route) consumer() string { return r.Kind.String() + "-" + string(r.Lane) }

// jobsOf matches every job of a batch.
func jobsOf(batch string) string { return jobsPrefix + "*.*." + batch + ".*" }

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
func NewBatchID() string {
	return time.Now().UTC().Format(batchTime) + "-" + strings.ToLower(rand.Text()[:10])
}

func batchCreated(id string) (time.Time, bool) {
	created, err := time.Parse(batchTime, id[:min(len(id), len(batchTime))])
	return created, err == nil
}

// A VersionError means that something was written by a release with another protocol.
type VersionError struct{ What, Found string }

func (e *VersionError) Error() string {
	return fmt.Sprintf("%s has protocol version %.20q, and this release of fewest knows only version %s",
		e.What, e.Found, Version)
}

func checkVersion(what, found string) error {
	if found != Version {
		return &VersionError{what, found}
	}
	return nil
}
