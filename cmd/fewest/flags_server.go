package main

import (
	"context"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/spf13/cobra"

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
	access   connect.Config
	settings queue.Settings
}

// register adds the flags to a command that needs a server.
func (f *serverFlags) register(cmd *cobra.Command, patience time.Duration) {
	f.registerWith(cmd, patience, "`URL` of the NATS server (default $NATS_URL, else "+defaultAddress+")")
}

func (f *serverFlags) registerWith(cmd *cobra.Command, patience time.Duration, serverUsage string) {
	flags := cmd.Flags()
	flags.StringVar(&f.access.URL, "server", "", serverUsage)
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
	flags.IntVar(&f.settings.Replicas, "replicas", 0, "copies of each stream in a cluster (default: as they are, 1 if new)")
	registerRetention(cmd, &f.settings)
}

// named reports whether the flags name a server.
func (f *serverFlags) named() bool { return f.access.URL != "" || f.access.Context != "" }

func registerRetention(cmd *cobra.Command, settings *queue.Settings) {
	cmd.Flags().DurationVar(&settings.Retention, "retention", 0, "how long the server keeps a batch (default: as it is, 168h if new)")
}

// connect returns a connection to a server that has the streams.
func (a *app) connect(ctx context.Context, f serverFlags) (*nats.Conn, error) {
	if f.settings.Replicas < 0 || f.settings.Retention < 0 {
		return nil, usagef("--replicas and --retention cannot be negative")
	}
	f.access.Log = a.log
	conn, err := connect.Dial(ctx, f.access)
	if err != nil {
		return nil, err
	}
	if err := queue.Prepare(ctx, conn, f.settings, a.log); err != nil {
		conn.Close()
		return nil, err
	}
	return conn, nil
}

// withProducer runs a command that needs only a producer on a server.
func (a *app) withProducer(ctx context.Context, f serverFlags, config producer.Config, use func(*producer.Producer) error) error {
	conn, err := a.connect(ctx, f)
	if err != nil {
		return err
	}
	defer conn.Close()
	return a.produceOn(ctx, conn, config, use)
}

func (a *app) produceOn(ctx context.Context, conn *nats.Conn, config producer.Config, use func(*producer.Producer) error) error {
	config.Log = a.log
	p, err := producer.New(ctx, conn, config)
	if err != nil {
		return err
	}
	return use(p)
}
