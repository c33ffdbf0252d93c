package queue

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
	"github.com/rs/zerolog"
)

// The reasons for which a server refuses. Each RefusalError matches one.
var (
	ErrDenied    = errors.New("the server denies a permission")
	ErrLimit     = errors.New("a limit or setting of the server is in the way")
	ErrStoreFull = errors.New("the server cannot store more")
)

// ErrCannotWrite is the ErrStoreFull that does not pass as the queue drains.
var ErrCannotWrite = errors.New("it answers everything but writes, as it does after a disk error")

// A RefusalError is something that the server will not do until it is changed.
type RefusalError struct {
	Reason error  // ErrDenied, ErrLimit or ErrStoreFull
	Action string // what was refused
	Cause  error  // the server's own words
	Advice string // what to change
}

func (e *RefusalError) Error() string {
	return fmt.Sprintf("%v: cannot %s (%v); %s", e.Reason, e.Action, e.Cause, e.Advice)
}

func (e *RefusalError) Unwrap() []error { return []error{e.Reason, e.Cause} }

// ErrUnavailable means that the server has not answered for a stream for some time, though the connection is up.
var ErrUnavailable = errors.New("JetStream does not answer")

const (
	codeMaxConsumers     jetstream.ErrorCode = 10026
	codeNoCluster        jetstream.ErrorCode = 10074
	codeConsumerOverlaps jetstream.ErrorCode = 10100
	codeMaxBytesRequired jetstream.ErrorCode = 10113
	codeNoTier           jetstream.ErrorCode = 10120
)

// errNoPeers matches a cluster's answer that it has too few nodes for a stream.
var errNoPeers = &jetstream.APIError{ErrorCode: 10005}

const (
	freeTheStore = "cancel batches that are no longer needed, or raise --max-store, --max-stream-bytes or the account's max_file"
	otherReader  = "delete the consumer that another program has made on the stream, since a work queue allows one for each subject"
)

// knownRefusals is by the codes in the server's errors.json.
var knownRefusals = map[jetstream.ErrorCode]struct {
	reason error
	advice string
}{
	10002: {ErrStoreFull, freeTheStore},
	10023: {ErrStoreFull, freeTheStore},
	10077: {ErrStoreFull, freeTheStore},
	10028: {ErrLimit, "raise the server's max_memory_store or the account's max_mem"},
	10047: {ErrLimit, "lower --max-stream-bytes, or raise the server's max_file_store or the account's max_file"},
	10026: {ErrLimit, "raise the account's or the stream's max_consumers to 6 for each game in use, and to the number of runs at a time"},
	10027: {ErrLimit, "raise the account's max_streams to 3 for each namespace"},
	10054: {ErrLimit, "remove the stream's max_msg_size"},
	10065: {ErrLimit, "another stream takes the subjects under fewest.>: narrow it"},
	10074: {ErrLimit, "--replicas needs a cluster"},
	10099: {ErrLimit, otherReader},
	10100: {ErrLimit, otherReader},
	10113: {ErrLimit, "give --max-stream-bytes"},
	10120: {ErrLimit, "give the --replicas for which the account has a tier of limits"},
	10121: {ErrLimit, "raise max_ack_pending"},
	10122: {ErrLimit, "lower --max-stream-bytes, or raise the account's disk_max_stream_bytes"},
}

// errPullLimit is the cause of a pull that exceeds one of its consumer's limits.
var errPullLimit = errors.New("the pull was refused")

func codeOf(err error) jetstream.ErrorCode {
	if api, ok := errors.AsType[*jetstream.APIError](err); ok {
		return api.ErrorCode
	}
	return 0
}

func isDenial(err error) bool { return errors.Is(err, nats.ErrPermissionViolation) }

func deniesSubscription(err error) bool { return strings.Contains(err.Error(), "for Subscription") }

// asRefusal returns nil for an error that may pass by itself, or that is an ordinary answer.
func asRefusal(action string, err error) *RefusalError {
	refusal := &RefusalError{Reason: ErrLimit, Action: action, Cause: err}
	api, isAPI := errors.AsType[*jetstream.APIError](err)
	switch known, isKnown := knownRefusals[codeOf(err)]; {
	case isKnown:
		refusal.Reason, refusal.Advice = known.reason, known.advice
	case isDenial(err):
		refusal.Reason = ErrDenied
		refusal.Advice = "let the user publish to fewest.>, $JS.API.>, $JS.ACK.> and _INBOX.>, and subscribe to fewest.>, _INBOX.> and $SRV.>"
	case errors.Is(err, ErrCannotWrite):
		refusal.Reason, refusal.Advice = ErrStoreFull, "free its disk, and then restart it unless it is fewest broker"
	case errors.Is(err, errPullLimit):
		refusal.Advice = "raise that limit of the consumer"
	case errors.Is(err, nats.ErrMaxPayload):
		refusal.Advice = "raise the server's max_payload"
	case isAPI && isFinal(api):
		refusal.Advice = "see the server's log and its limits"
	default:
		return nil
	}
	return refusal
}

// isFinal reports whether the server has judged a request, and would judge it so again.
func isFinal(api *jetstream.APIError) bool {
	// These come of a race with another client, or of a cluster that lacks a node.
	passing := []jetstream.ErrorCode{
		10005, 10043, 10158, 10164, jetstream.JSErrCodeStreamWrongLastSequence,
		jetstream.JSErrCodeStreamNameInUse, jetstream.JSErrCodeConsumerExists,
		jetstream.JSErrCodeConsumerNameExists, jetstream.JSErrCodeConsumerAlreadyExists,
	}
	const invalidStreamConfig = 10052
	return api.ErrorCode == invalidStreamConfig || api.Code == http.StatusBadRequest && !slices.Contains(passing, api.ErrorCode)
}

// A refusal is forgotten when its action succeeds, or once it has not recurred
// for longer than its action takes to be tried again.
const (
	refusalLife = 15 * time.Second
	denialLife  = time.Minute
)

// refusals logs each refusal once, and lists those that stand.
type refusals struct {
	log zerolog.Logger

	mu       sync.Mutex
	standing map[string]standingRefusal // by action
	denial   error                      // the last of the connection's that was noted
}

type standingRefusal struct {
	text    string
	expires time.Time
}

// note returns the outcome of an action, as a *RefusalError if it is one.
func (r *refusals) note(action string, err error) error {
	refusal := asRefusal(action, err)
	switch {
	case err == nil:
		r.lift(action)
		return nil
	case refusal == nil:
		return fmt.Errorf("%s: %w", action, err)
	}
	r.raise(action, refusal)
	return refusal
}

// raise makes a refusal stand, and logs it if it is new.
func (r *refusals) raise(action string, err error) {
	r.mu.Lock()
	before, life := r.standing[action], refusalLife
	if refusal, ok := errors.AsType[*RefusalError](err); ok && isDenial(refusal.Cause) {
		life, r.denial = denialLife, refusal.Cause
	}
	r.standing[action] = standingRefusal{err.Error(), time.Now().Add(life)}
	r.mu.Unlock()
	if time.Now().After(before.expires) {
		r.log.Warn().Msg(err.Error())
	}
}

// lift lets a refusal stand a moment longer, so that a store on the brink of full is not logged at every turn.
func (r *refusals) lift(action string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if before, soon := r.standing[action], time.Now().Add(time.Second); before.expires.After(soon) {
		r.standing[action] = standingRefusal{before.text, soon}
	}
}

// silencePatience is how long a stream may go without an answer, as it does while a cluster elects a leader.
const silencePatience = 6 * time.Second

// noteSilence returns the error of a call made at start, as ErrUnavailable once the stream has been
// silent for long. That stands as a refusal does, so every report names it.
func (q *Queue) noteSilence(s *stream, start time.Time, err error) error {
	const noLeader, offline = 10008, 10118
	silent := errors.Is(err, context.DeadlineExceeded) || errors.Is(err, nats.ErrNoResponders) ||
		errors.Is(err, jetstream.ErrNoStreamResponse) || codeOf(err) == noLeader || codeOf(err) == offline
	if !silent || !q.conn.IsConnected() { // the connection reports its own outages
		if s.silentSince.Swap(nil) != nil {
			q.refusals.lift(s.config.Name)
		}
		return err
	}
	s.silentSince.CompareAndSwap(nil, &start)
	if since := s.silentSince.Load(); since == nil || time.Since(*since) < silencePatience {
		return err
	}
	advice := "start the server or the nodes that hold it"
	if s.config.Replicas == 1 && q.conn.ConnectedClusterName() != "" {
		advice += ", and then give --replicas 3, with which a cluster outlasts the loss of a node"
	}
	unavailable := fmt.Errorf("%w for stream %s: %s", ErrUnavailable, s.config.Name, advice)
	q.refusals.raise(s.config.Name, unavailable)
	return fmt.Errorf("%w (%w)", unavailable, err)
}

// Refusals lists what the server is refusing this Queue, each with what to change.
func (q *Queue) Refusals() []string {
	r, last := &q.refusals, q.conn.LastError()
	r.mu.Lock()
	unnoted := isDenial(last) && (last != r.denial || deniesSubscription(last)) //nolint:errorlint // a new error, not a new kind
	r.mu.Unlock()
	if unnoted { // acknowledgements, pulls and subscriptions wait for no answer
		_ = r.note("use a subject", last)
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	var texts []string
	for _, action := range slices.Sorted(maps.Keys(r.standing)) {
		if time.Now().Before(r.standing[action].expires) {
			texts = append(texts, r.standing[action].text)
		}
	}
	return texts
}
