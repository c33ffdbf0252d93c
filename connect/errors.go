package connect

import (
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net"
	"regexp"
	"strings"

	"github.com/nats-io/nats.go"
)

// The ways in which a server can be of no use. Match them with errors.Is.
var (
	ErrUnreachable = errors.New("the server is unreachable")
	ErrFull        = errors.New("the server takes no more connections (raise its max_connections, or the account's)")
	ErrCredentials = errors.New("the server refused the credentials")
	ErrTLS         = errors.New("TLS failed")
	ErrTooOld      = errors.New("the server is too old")
	ErrNoJetStream = errors.New("the server has no JetStream: start it with -js, or use fewest broker; " +
		"if JetStream is on another server of its network, check --js-domain")
)

// Explain says what an error of nats.Connect or of a closed connection means.
func Explain(err error) error {
	_, certificate := errors.AsType[*tls.CertificateVerificationError](err)
	plain, isPlain := errors.AsType[tls.RecordHeaderError](err)
	network, isNetwork := errors.AsType[*net.OpError](err)
	file, isFile := errors.AsType[*fs.PathError](err)
	// The client has no error values for what a server says while connecting.
	says := func(words string) bool { return strings.Contains(strings.ToLower(err.Error()), words) }
	switch {
	case err == nil:
		return nil
	case isFile && mayBeSecret.MatchString(file.Path):
		return fmt.Errorf("%w: credentials, keys and certificates are given as files, and an NKEY as the file that holds its seed "+
			"(the name is not shown, since it may be the secret itself)", file.Err)
	case errors.Is(err, nats.ErrAuthorization), errors.Is(err, nats.ErrAuthExpired), errors.Is(err, nats.ErrAuthRevoked),
		errors.Is(err, nats.ErrAccountAuthExpired), says("authentication timeout"):
		return fmt.Errorf("%w: %w", ErrCredentials, err)
	case says(nats.MAX_CONNECTIONS_ERR), says(nats.MAX_ACCOUNT_CONNECTIONS_ERR),
		isPlain && string(plain.RecordHeader[:]) == "-ERR ": // a full server says so before the handshake
		return fmt.Errorf("%w: %w", ErrFull, err)
	case certificate:
		return fmt.Errorf("%w: the server's certificate is not trusted (see --tls-ca): %w", ErrTLS, err)
	case isNetwork && network.Op == "remote error":
		return fmt.Errorf("%w: the server refused the client (see --tls-cert): %w", ErrTLS, err)
	case isPlain:
		return fmt.Errorf("%w: the server does not begin with a handshake (see --tls-first): %w", ErrTLS, err)
	case errors.Is(err, nats.ErrSecureConnWanted):
		return fmt.Errorf("%w: the server does not offer it: %w", ErrTLS, err)
	case errors.Is(err, nats.ErrNoServers), errors.Is(err, nats.ErrStaleConnection), isNetwork,
		errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF): // a forwarded port takes the call even if nothing is behind it
		return fmt.Errorf("%w: %w", ErrUnreachable, err)
	}
	return err
}

// mayBeSecret matches what people give in place of a name: the lines of a file,
// a seed, a JWT or other encoded bytes, a URL, or JSON. No error may quote that.
var mayBeSecret = regexp.MustCompile(`\n|[A-Za-z0-9+]{50}|(?i:data:)|://|\{"`)

// kindOf tells causes apart whose words differ only in a port or a node.
func kindOf(explained error) string {
	for _, kind := range []error{ErrUnreachable, ErrFull, ErrCredentials, ErrTLS} {
		if errors.Is(explained, kind) {
			return kind.Error()
		}
	}
	return explained.Error()
}
