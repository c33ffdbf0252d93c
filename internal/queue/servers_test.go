package queue

// These tests hold the queue to what clusters, leaf nodes and accounts really do.

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/fewest/fewest/connect"
)

// startStock runs a stock server on loopback. STORE in its configuration stands for a store of its own.
func startStock(t *testing.T, config string, args ...any) *server.Server {
	t.Helper()
	folder := t.TempDir()
	path := filepath.Join(folder, "server.conf")
	config = strings.ReplaceAll(fmt.Sprintf(config, args...), "STORE", fmt.Sprintf("store_dir: %q", folder))
	check(t, os.WriteFile(path, []byte("listen: 127.0.0.1:-1\n"+config), 0o600))
	options, err := server.ProcessConfigFile(path)
	check(t, err)
	options.NoSigs = true
	s, err := server.NewServer(options)
	check(t, err)
	s.Start()
	t.Cleanup(s.Shutdown)
	if !s.ReadyForConnections(time.Minute) {
		t.Fatal("the server did not start")
	}
	return s
}

func freeAddress(t *testing.T) string {
	t.Helper()
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	check(t, err)
	defer listener.Close()
	return listener.Addr().String()
}

func dial(t *testing.T, s *server.Server, domain string) *nats.Conn {
	t.Helper()
	conn, err := connect.Dial(t.Context(), connect.Config{URL: s.ClientURL(), Domain: domain})
	check(t, err)
	t.Cleanup(conn.Close)
	return conn
}

// eventually retries until nothing is amiss.
func eventually(t *testing.T, amiss func(context.Context) error) {
	t.Helper()
	ctx, stop := context.WithTimeout(t.Context(), time.Minute)
	defer stop()
	check(t, connect.Retry(ctx, func() error { return amiss(ctx) }, func(error) bool { return false }))
}

// startNode starts one of the nodes of a cluster.
func startNode(t *testing.T, routes []string, i int, listen string) *server.Server {
	t.Helper()
	return startStock(t, "server_name: n%d\njetstream {STORE}\ncluster {name: c, listen: %q, routes: [\"nats://%s\"]}",
		i, listen, strings.Join(routes, `", "nats://`))
}

func threeRoutes(t *testing.T) []string {
	t.Helper()
	return []string{freeAddress(t), freeAddress(t), freeAddress(t)}
}

func startCluster(t *testing.T, routes []string) (nodes []*server.Server) {
	t.Helper()
	for i, route := range routes {
		nodes = append(nodes, startNode(t, routes, i, route))
	}
	eventually(t, func(context.Context) error {
		if slices.ContainsFunc(nodes, func(s *server.Server) bool { return len(s.JetStreamClusterPeers()) == len(nodes) }) {
			return nil
		}
		return errors.New("the cluster has not formed")
	})
	return nodes
}

func TestAClusterOutlastsANodeOrSaysWhyNot(t *testing.T) {
	t.Parallel()
	nodes := startCluster(t, threeRoutes(t))
	single := open(t, dial(t, nodes[0], ""), Config{Namespace: "single", Settings: Settings{Replicas: 1}})
	holder := (*single.jobs.handle.Load()).CachedInfo().Cluster.Leader
	dead := slices.IndexFunc(nodes, func(s *server.Server) bool { return s.Name() == holder })
	conn := dial(t, nodes[(dead+1)%3], "")
	single, plain := open(t, conn, Config{Namespace: "single"}), open(t, conn, Config{})
	looker := open(t, conn, Config{Namespace: "single", ReadOnly: true})
	check(t, plain.PublishJob(t.Context(), hardJob("a")))

	nodes[dead].Shutdown()
	looked := make(chan error, 1)
	go func() {
		looked <- looker.Retry(t.Context(), func() error { _, err := looker.Flows(t.Context()); return err })
	}()
	eventually(t, func(ctx context.Context) error {
		flows, err := plain.Flows(ctx)
		if err == nil && flows[Flow{slowPuzzles, "a"}] != 1 {
			t.Errorf("the queue holds %v", flows)
		}
		return errors.Join(err, plain.PublishReply(ctx, "a", "w", nil), plain.PutManifest(ctx, "a", Manifest{}))
	})
	eventually(t, func(ctx context.Context) error {
		if err := single.PublishJob(ctx, hardJob("a")); !errors.Is(err, ErrUnavailable) {
			return fmt.Errorf("storing a job gives %w", err)
		}
		return nil
	})
	standing, err := strings.Join(single.Refusals(), "\n"), <-looked
	if !strings.Contains(standing, "FEWEST_single_JOBS") || !strings.Contains(standing, "--replicas 3") || !strings.Contains(err.Error(), standing) {
		t.Errorf("the refusals are %q, and looking gives %v", standing, err)
	}
}

func TestStreamsGetTheirReplicasOnceTheThirdNodeIsUp(t *testing.T) {
	t.Parallel()
	routes := []string{freeAddress(t), freeAddress(t)}
	conn := dial(t, startCluster(t, routes)[0], "")
	plain := open(t, conn, Config{})
	chosen := open(t, conn, Config{Namespace: "chosen", Settings: Settings{Replicas: 1}})
	hasReplicas := func(ctx context.Context, q *Queue, want int) error {
		_ = q.AddReplicas(ctx) // what counts is its effect
		for _, s := range q.streams() {
			if info, err := q.describe(ctx, s, "", 0); err != nil || info.Config.Replicas != want {
				return fmt.Errorf("%s has %d replicas (%w)", s.config.Name, info.Config.Replicas, err)
			}
		}
		return nil
	}
	check(t, hasReplicas(t.Context(), plain, 1))
	startNode(t, routes, 2, "127.0.0.1:-1")
	later := open(t, conn, Config{})
	eventually(t, func(ctx context.Context) error {
		return errors.Join(hasReplicas(ctx, later, 3), hasReplicas(ctx, chosen, 1))
	})
}

func TestAnAccountWithOnlyAThreefoldTierCanReadReplies(t *testing.T) {
	t.Parallel()
	nodes := startCluster(t, threeRoutes(t))
	for _, node := range nodes {
		check(t, node.GlobalAccount().UpdateJetStreamLimits(map[string]server.JetStreamAccountLimits{
			"R3": {MaxMemory: 1 << 20, MaxStore: 1 << 24, MaxStreams: 3, MaxConsumers: 6},
		}))
	}
	q := open(t, dial(t, nodes[0], ""), Config{})
	check(t, q.Retry(t.Context(), func() error {
		feed, err := q.OpenFeed(t.Context(), "a", 0)
		if err == nil {
			feed.Close(t.Context())
		}
		return err
	}))
}

func TestFeedsPassTheServersDefaultLimitButNotAnAccounts(t *testing.T) {
	t.Parallel()
	for config, want := range map[string]error{
		"jetstream {STORE, limits {default_max_consumers: 2}}":                                                  nil,
		"jetstream {STORE}\naccounts {A {jetstream {max_consumers: 2}, users: [{user: me}]}}\nno_auth_user: me": ErrLimit,
	} {
		q := open(t, dial(t, startStock(t, "%s", config), ""), Config{})
		var err error
		for range 3 {
			_, err = q.OpenFeed(t.Context(), "a", 0)
		}
		if !errors.Is(err, want) {
			t.Errorf("with %s: %v", config, err)
		}
	}
}

// Each takes what sets its JetStream's domain, and the address of the link.
const (
	hubConfig  = "max_payload: 32KB\njetstream {STORE%s}\nleafnodes {listen: %q}"
	edgeConfig = "max_payload: 32KB\njetstream {STORE%s}\nleafnodes {reconnect: 100ms, remotes: [{url: \"nats://%s\"}]}"
	inHub      = ", domain: hub"
	inEdge     = ", domain: edge"
)

func TestAQueueCanWaitForALeafNodesHub(t *testing.T) {
	t.Parallel()
	leaves := freeAddress(t)
	conn, opened := dial(t, startStock(t, edgeConfig, inEdge, leaves), "hub"), make(chan error, 1)
	go func() {
		_, err := Open(t.Context(), conn, Config{AwaitJetStream: true})
		opened <- err
	}()
	for range 2 { // so the one that waits has waited longer than these
		if _, err := Open(t.Context(), conn, Config{}); !errors.Is(err, connect.ErrNoJetStream) {
			t.Errorf("without waiting: %v", err)
		}
	}
	startStock(t, hubConfig, inHub, leaves)
	check(t, <-opened)
}

// startLeaf returns a hub and a leaf node that are linked.
func startLeaf(t *testing.T, hubDomain, edgeDomain string) (hub, edge *server.Server) {
	t.Helper()
	t.Parallel()
	leaves := freeAddress(t)
	hub, edge = startStock(t, hubConfig, hubDomain, leaves), startStock(t, edgeConfig, edgeDomain, leaves)
	_, err := dial(t, hub, "").Subscribe("linked", func(msg *nats.Msg) { _ = msg.Respond(nil) })
	check(t, err)
	conn := dial(t, edge, "")
	eventually(t, func(ctx context.Context) error {
		_, err := conn.RequestWithContext(ctx, "linked", nil)
		return err
	})
	return hub, edge
}

func TestLinkedFleetsKeepApart(t *testing.T) {
	t.Run("in two domains", func(t *testing.T) {
		hub, edge := startLeaf(t, inHub, inEdge)
		// Each is used from across the link, so whatever it sends passes both servers.
		keepApart(t, dial(t, edge, "hub"), dial(t, hub, "edge"))
	})
	for name, hubDomain := range map[string]string{"with one domain": inHub, "with no domain": ""} {
		t.Run(name, func(t *testing.T) {
			hub, edge := startLeaf(t, hubDomain, "")
			keepApart(t, dial(t, hub, ""), dial(t, edge, ""))
		})
	}
}

func keepApart(t *testing.T, hub, edge *nats.Conn) {
	t.Helper()
	ctx, config := t.Context(), Config{AwaitJetStream: true}
	fleets := map[string]*Queue{"hub": open(t, hub, config), "edge": open(t, edge, config)}
	held := map[string]*Delivery{}
	for name, q := range fleets {
		_, err := q.Attend(func() Presence { return Presence{Name: name} }, nil)
		check(t, errors.Join(err, q.PublishJob(ctx, hardJob(name)), q.PutManifest(ctx, name, Manifest{}), q.PutManifest(ctx, name, Manifest{})))
		consumer, err := q.Consumer(ctx, slowPuzzles, time.Hour)
		check(t, err)
		held[name], err = consumer.Take(ctx, time.Minute)
		check(t, err)
	}
	check(t, held["hub"].Ack())
	for name, jobs := range map[string]int{"hub": 0, "edge": 1} {
		eventually(t, func(ctx context.Context) error {
			q := fleets[name]
			workers, err := q.RollCall(ctx)
			flows, flowsErr := q.Flows(ctx)
			batches, batchesErr := q.list(ctx, q.batches, ">")
			if len(workers) != 1 || workers[0].Name != name || len(flows) != jobs || len(batches.subjects) != 1 || batches.subjects[q.names.manifestOf(name)] != 1 {
				err = fmt.Errorf("%s has the workers %v, the jobs %v and the batches %v", name, workers, flows, batches.subjects)
			}
			return errors.Join(err, flowsErr, batchesErr)
		})
	}
	// Other clients know only the plain subjects.
	if _, err := fleets["hub"].js.Publish(ctx, "fewest.jobs.puzzle.slow.plain.0", nil, jetstream.WithExpectStream("FEWEST_JOBS")); err != nil {
		t.Error(err)
	}
}

func TestAFleetTakesUpTheNameOfANewcomersStream(t *testing.T) {
	t.Parallel()
	s, ctx := startStock(t, "jetstream {STORE}"), t.Context()
	old := open(t, dial(t, s, ""), Config{})
	_, err := old.Attend(func() Presence { return Presence{Name: "old"} }, nil)
	check(t, errors.Join(err, old.js.DeleteStream(ctx, "FEWEST_JOBS"), Pause(ctx, deletionPause)))
	newcomer := open(t, dial(t, s, ""), Config{})
	_, err = old.js.CreateConsumer(ctx, "FEWEST_JOBS", jetstream.ConsumerConfig{
		Durable: consumerName(slowPuzzles, old.fleetName()), FilterSubject: "fewest.jobs.puzzle.slow.>",
	})
	check(t, errors.Join(err, old.Retry(ctx, func() error { return old.PublishJob(ctx, hardJob("a")) }), old.PublishReply(ctx, "a", "old", nil)))

	consumer, err := newcomer.Consumer(ctx, slowPuzzles, time.Hour)
	check(t, err)
	_, err = consumer.Take(ctx, time.Minute)
	check(t, err)
	eventually(t, func(ctx context.Context) error {
		if workers, err := newcomer.RollCall(ctx); err != nil || len(workers) != 1 {
			return fmt.Errorf("the roll call gives %v (%w)", workers, err)
		}
		return nil
	})
}

func TestACrowdedQueueIsListedAcrossALeafLink(t *testing.T) {
	hub, edge := startLeaf(t, inHub, inEdge)
	near, far, ctx := open(t, dial(t, hub, ""), Config{}), open(t, dial(t, edge, "hub"), Config{AwaitJetStream: true}), t.Context()
	const many = 800 // their subjects take more than max_payload
	want := map[Flow]uint64{{slowPuzzles, "new"}: 1}
	publish := func(route Route, tag int) {
		job := hardJob("a-batch-that-is-large")
		job.Route, job.Tag = route, PageTag(int64(tag))
		want[Flow{route, job.Batch}]++
		check(t, near.PublishJob(ctx, job))
	}
	for i := range many {
		publish(slowPuzzles, i)
		publish(slowPuzzles, i/2)
		publish(nextPuzzles, i/3)
		check(t, near.PutManifest(ctx, fmt.Sprint("a-batch-that-is-stored-", i), Manifest{}))
	}
	_, err := near.Consumer(ctx, nextPuzzles, time.Hour) // only one of the crowded lanes has had a worker
	check(t, errors.Join(err, near.PublishJob(ctx, hardJob("new"))))

	if flows, err := far.Flows(ctx); err != nil || !maps.Equal(flows, want) {
		t.Errorf("the flows are %v (%v), want %v", flows, err, want)
	}
	if tags, err := far.QueuedTags(ctx, "a-batch-that-is-large", "0", "00"); err != nil || !tags["0"] || tags["00"] {
		t.Errorf("a tag that is queued gives %v, and one that is not %v (%v)", tags["0"], tags["00"], err)
	}
	if batches, err := far.Batches(ctx); err != nil || len(batches) != many {
		t.Errorf("%d batches (%v)", len(batches), err)
	}
}
