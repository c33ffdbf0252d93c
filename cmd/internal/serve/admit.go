package serve

import (
	"crypto/sha256"
	"crypto/subtle"
	"net/http"
	"net/netip"
	"net/url"
	"strings"
)

// authorize checks who is calling.
func (s *server) authorize(r *http.Request) error {
	// A page can make its own name point at this machine, and is then of the same origin.
	// A browser names the origin of a POST, but nothing tells its GET from a program's.
	mayBeRebound := s.Token == "" && (!s.Open || r.Header.Get("Origin") != "" || r.Method == http.MethodGet)
	// The check lets every GET pass, but here even that may set the fleet to work.
	asChange := *r
	asChange.Method = http.MethodPost
	switch {
	case new(http.CrossOriginProtection).Check(&asChange) != nil:
		return refuse(http.StatusForbidden, "a web page on another origin may not call this server")
	case mayBeRebound && !IsLoopback((&url.URL{Host: r.Host}).Hostname()):
		return refuse(http.StatusForbidden, "without --auth-token this server answers only to localhost or a loopback address")
	case s.Token != "" && !s.hasToken(r):
		return refuse(http.StatusUnauthorized, "the header Authorization: Bearer must give the server's --auth-token")
	case r.ContentLength > s.MaxBody:
		return s.tooLarge()
	}
	return nil
}

// admit authorizes a request and takes a slot, which the caller must free, if it returns nil.
func (s *server) admit(r *http.Request) error {
	if err := s.authorize(r); err != nil {
		return err
	}
	select {
	case s.slots <- struct{}{}:
		return nil
	default:
		return refuse(http.StatusServiceUnavailable, "%d requests are running, which is the server's --max-requests", s.MaxRequests)
	}
}

// hasToken compares digests, so that the time does not show even the token's length.
func (s *server) hasToken(r *http.Request) bool {
	scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	given, wanted := sha256.Sum256([]byte(token)), sha256.Sum256([]byte(s.Token))
	return subtle.ConstantTimeCompare(given[:], wanted[:]) == 1 && strings.EqualFold(scheme, "Bearer")
}

// IsLoopback reports whether a host can only be this machine.
func IsLoopback(host string) bool {
	address, _ := netip.ParseAddr(host) // the zero address is no loopback
	return address.IsLoopback() || strings.EqualFold(host, "localhost")
}
