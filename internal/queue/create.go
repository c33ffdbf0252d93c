package queue

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/nats-io/nats.go/jetstream"

	"github.com/fewest/fewest/connect"
)

const (
	// defaultReplicas is the fewest that outlast the loss of a node.
	defaultReplicas = 3
	// requiredBytes is a stream's size on an account that demands one and has room.
	requiredBytes = 1 << 30
	// replicasKey is in the metadata of a stream that has fewer replicas than the default only for want of nodes.
	replicasKey = "fewest.replicas"
)

// createReplicated makes a stream that outlasts the loss of a node, where the
// server allows that and the settings do not say how many replicas it has.
func (q *Queue) createReplicated(ctx context.Context, config jetstream.StreamConfig) (handle jetstream.Stream, err error) {
	if config.Replicas > 0 || config.Storage == jetstream.MemoryStorage {
		return q.create(ctx, config)
	}
	config.Replicas = defaultReplicas
	// A cluster that has just started may not yet know all of its nodes.
	staysSmall := lasting(errNoPeers, requestTimeout/2)
	err = connect.Retry(ctx, func() (err error) {
		handle, err = q.create(ctx, config)
		return err
	}, func(err error) bool { return !errors.Is(err, errNoPeers) || staysSmall(err) })
	if !errors.Is(err, errNoPeers) && asRefusal("", err) == nil {
		return handle, err
	}
	cause := err
	if errors.Is(cause, errNoPeers) {
		config = withMetadata(config, replicasKey, fmt.Sprint(defaultReplicas))
	}
	config.Replicas = 1
	if handle, err = q.create(ctx, config); err == nil && codeOf(cause) != codeNoCluster {
		q.config.Log.Warn().Err(cause).Msg("the new streams have one replica, since the server refuses three for now")
	}
	return handle, err
}

// AddReplicas gives the streams the replicas for which the cluster lacked nodes when they were made, if it has them now.
func (q *Queue) AddReplicas(ctx context.Context) error {
	for _, s := range q.streams() {
		if s.config.Metadata[replicasKey] == "" {
			continue
		}
		info, err := q.describe(ctx, s, "", 0)
		if err == nil && info.Config.Metadata[replicasKey] != "" {
			config := withMetadata(info.Config, replicasKey, "")
			config.Replicas = max(config.Replicas, defaultReplicas)
			// A refusal here is in nobody's way, so it is not noted.
			if _, err = q.js.UpdateStream(ctx, config); err == nil {
				q.config.Log.Info().Str("stream", config.Name).Msg("the stream has three replicas now")
			}
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (q *Queue) create(ctx context.Context, config jetstream.StreamConfig) (jetstream.Stream, error) {
	handle, err := q.js.CreateStream(ctx, config)
	if codeOf(err) == codeMaxBytesRequired {
		if config.MaxBytes, err = q.affordableBytes(ctx, config.Replicas); err == nil {
			handle, err = q.js.CreateStream(ctx, config)
		}
	}
	if err == nil {
		q.skew.Store(int64(time.Until(cmp.Or(handle.CachedInfo().TimeStamp, time.Now()))))
	}
	return handle, err
}

// affordableBytes sizes a stream for an account that demands a size. The server
// reserves it in full, so each of the three takes a quarter of the account.
func (q *Queue) affordableBytes(ctx context.Context, replicas int) (int64, error) {
	account, err := q.js.AccountInfo(ctx)
	if err != nil {
		return 0, err
	}
	tier, copies := account.Tier, int64(max(replicas, 1))
	if own, tiered := account.Tiers[fmt.Sprint("R", replicas)]; tiered {
		tier, copies = own, 1
	}
	size := int64(requiredBytes)
	if most := tier.Limits.MaxStore; most > 0 {
		size = min(size, most/4/copies)
	}
	if most := tier.Limits.StoreMaxStreamBytes; most > 0 {
		size = min(size, most)
	}
	return size, nil
}
