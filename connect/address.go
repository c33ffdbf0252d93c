package connect

import (
	"cmp"
	"errors"
	"net"
	"net/url"
	"slices"
	"strings"
)

// parseURLs reads a list of servers. Its error does not quote them, as the parser's would.
func parseURLs(list string) (urls []*url.URL, err error) {
	texts := strings.Split(list, ",")
	for i, text := range texts {
		text = strings.TrimSpace(text)
		if !strings.Contains(text, "://") {
			text = "nats://" + text
		}
		parsed, err := url.Parse(text)
		// An @ beyond the host means that what looks like the host may be part of a password.
		if err != nil || parsed.Host == "" || strings.Contains(parsed.Path+parsed.RawQuery+parsed.Fragment, "@") ||
			parsed.User == nil && strings.Contains(strings.Join(texts[i:], ""), "@") {
			return nil, errors.New("the server's address is not a URL such as nats://host:4222 " +
				"(escape any special character in a password, or use --password)")
		}
		// The client would speak to any other, such as https:// or a misspelt tls://, in the clear.
		if !slices.Contains([]string{"nats", "tls", "ws", "wss"}, parsed.Scheme) {
			return nil, errors.New("the server's address must begin with nats://, tls://, ws:// or wss://")
		}
		urls = append(urls, parsed)
	}
	return urls, nil
}

// hostsOf strips a list of servers of everything that may be secret.
func hostsOf(list string) (hosts []string, err error) {
	urls, err := parseURLs(list)
	for _, u := range urls {
		hosts = append(hosts, u.Host)
	}
	return hosts, err
}

// sharedServers returns the URLs of one list whose servers another list has too.
func sharedServers(list, other string) []*url.URL {
	ours, _ := parseURLs(list) // a list that is no URLs has none
	theirs, _ := parseURLs(other)
	return slices.DeleteFunc(ours, func(our *url.URL) bool {
		return !slices.ContainsFunc(theirs, func(their *url.URL) bool { return canonical(our) == canonical(their) })
	})
}

// requiresTLS reports whether a context's list asks for TLS to a server of another list.
func requiresTLS(list, other string) bool {
	return slices.ContainsFunc(sharedServers(list, other), func(u *url.URL) bool { return u.Scheme == "tls" || u.Scheme == "wss" })
}

func canonical(server *url.URL) string {
	name := strings.ToLower(server.Hostname())
	if name == "localhost" {
		name = "127.0.0.1"
	}
	return net.JoinHostPort(name, cmp.Or(server.Port(), "4222"))
}
