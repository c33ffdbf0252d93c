package main

import (
	"context"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/fewest/fewest/cmd/internal/options"
	"github.com/fewest/fewest/connect"
	"github.com/fewest/fewest/internal/queue"
	"github.com/fewest/fewest/producer"
)

const (
	defaultAddress = connect.DefaultAddress
	// clientPatience lets a command that is started beside its server find it.
	clientPatience = 3 * time.Second
)

// serverFlags say how to reach a server, and how its streams should be.
type serverFlags struct {
	access  connect.Config
	streams queue.Config
}

// register adds the flags to a command that needs a server.
func (f *serverFlags) register(cmd *cobra.Command, patience time.Duration) {
	f.registerWith(cmd, patience, "`URL` of the NATS server (default $NATS_URL, else "+defaultAddress+")")
}

func (f *serverFlags) registerWith(cmd *cobra.Command, patience time.Duration, serverUsage string) {
	cmd.Flags().StringVar(&f.access.URL, "server", "", serverUsage)
	addFlags(cmd, connectionFlags, func(flags *pflag.FlagSet) {
		flags.StringVar(&f.access.Context, "context", "", "`name` or file of a nats CLI context with the server and its credentials")
		flags.DurationVar(&f.access.Patience, "connect-timeout", patience, "how long to wait for the server at the start; 0 waits for ever")
		flags.StringVar(&f.access.Token, "token", "", "the server's `token`")
		flags.StringVar(&f.access.User, "user", "", "user `name` on the server")
		flags.StringVar(&f.access.Password, "password", "", "that user's `password`")
		flags.StringVar(&f.access.Creds, "creds", "", "NATS credentials `file`")
		flags.StringVar(&f.access.NKey, "nkey", "", "`file` with the seed of an NKEY user")
		flags.StringVar(&f.access.CA, "tls-ca", "", "`file` of the authority that signed the server's certificate")
		flags.StringVar(&f.access.Cert, "tls-cert", "", "client certificate `file`")
		flags.StringVar(&f.access.Key, "tls-key", "", "client key `file`")
		flags.BoolVar(&f.access.TLSFirst, "tls-first", false, "begin with the TLS handshake, for a server with handshake_first")
		flags.StringVar(&f.access.Domain, "js-domain", "", "JetStream `domain` that holds the streams")
		flags.StringVar(&f.access.APIPrefix, "js-api-prefix", "", "`subject` under which another account's JetStream is imported")
		flags.StringVar(&f.access.InboxPrefix, "inbox-prefix", "", "`prefix` of reply subjects, in place of _INBOX")
	})
	registerStreams(cmd, &f.streams)
	addFlags(cmd, options.Sharing, func(flags *pflag.FlagSet) {
		flags.IntVar(&f.streams.Replicas, "replicas", 0, "copies of each stream in a cluster (default: as they are; if new, 3 where the cluster allows it)")
	})
}

// named reports whether the flags name a server.
func (f *serverFlags) named() bool { return f.access.URL != "" || f.access.Context != "" }

func registerStreams(cmd *cobra.Command, streams *queue.Config) {
	addFlags(cmd, options.Sharing, func(flags *pflag.FlagSet) {
		flags.StringVar((*string)(&streams.Namespace), "namespace", "", "`name` of a separate fleet on the same server")
		flags.DurationVar(&streams.Retention, "retention", 0, "how long the server keeps a batch after its end (default: as it is, 168h if new)")
		flags.Var((*byteSize)(&streams.MaxBytes), "max-stream-bytes", "the most that each stream may hold (default: as it is, no limit if new)")
	})
}

func checkStreams(streams queue.Config) error {
	if streams.Replicas < 0 || streams.Retention < 0 {
		return usagef("--replicas and --retention cannot be negative")
	}
	if err := streams.Namespace.Validate(); err != nil {
		return usageError{err}
	}
	return nil
}

// connect returns a connection to a server whose streams have the flags' settings.
func (a *app) connect(ctx context.Context, f serverFlags) (*nats.Conn, error) {
	if err := checkStreams(f.streams); err != nil {
		return nil, err
	}
	f.access.Log, f.streams.Log = a.log, a.log
	f.streams.AwaitJetStream = f.access.Patience == 0
	conn, err := connect.Dial(ctx, f.access)
	switch {
	case err != nil:
	case f.streams.ReadOnly && f.streams.Settings != queue.Settings{}:
		a.log.Warn().Msg("this command leaves the streams as they are, whatever --retention, --replicas or --max-stream-bytes say")
	case f.streams.Settings != queue.Settings{} || f.streams.AwaitJetStream:
		if _, err = queue.Open(ctx, conn, f.streams); err != nil {
			conn.Close()
		}
	}
	return conn, err
}

// withProducer runs a command that needs only a producer on a server.
func (a *app) withProducer(ctx context.Context, f serverFlags, config producer.Config, use func(*producer.Producer) error) error {
	f.streams.ReadOnly = config.ReadOnly
	conn, err := a.connect(ctx, f)
	if err != nil {
		return err
	}
	defer conn.Close()
	return a.produceOn(ctx, conn, f, config, use)
}

func (a *app) produceOn(ctx context.Context, conn *nats.Conn, f serverFlags, config producer.Config, use func(*producer.Producer) error) error {
	config.Log, config.Namespace = a.log, string(f.streams.Namespace)
	config.OnSearch = func(s producer.Search) {
		if newBound := a.progress.Searching(s); newBound && !a.working {
			s.Log(&a.log)
		}
	}
	p, err := producer.New(ctx, conn, config)
	if err != nil {
		return err
	}
	return use(p)
}
