package connect

import (
	"cmp"
	"errors"
	"net"
	"net/url"
	"slices"
	"strings"
)

// hostsOf strips the URLs of everything that may be secret. Its error does not
// quote them, as the parser's would.
func hostsOf(urls string) (hosts []string, err error) {
	for text := range strings.SplitSeq(urls, ",") {
		text = strings.TrimSpace(text)
		if !strings.Contains(text, "://") {
			text = "nats://" + text
		}
		parsed, err := url.Parse(text)
		if err != nil || parsed.Host == "" || strings.Contains(parsed.Path+parsed.RawQuery+parsed.Fragment, "@") ||
			strings.Count(urls, "@") > 0 && parsed.User == nil && len(hosts) == 0 {
			return nil, errors.New("the server's address is not a URL such as nats://host:4222 " +
				"(escape any special character in a password, or use --password)")
		}
		hosts = append(hosts, parsed.Host)
	}
	return hosts, nil
}

// shareServer reports whether two lists of URLs have a server in common.
func shareServer(a, b string) bool {
	ours, _ := hostsOf(a) // a list that is no URLs has none
	theirs, _ := hostsOf(b)
	return slices.ContainsFunc(ours, func(our string) bool {
		return slices.ContainsFunc(theirs, func(their string) bool { return canonical(our) == canonical(their) })
	})
}

func canonical(host string) string {
	parsed := url.URL{Host: strings.ToLower(host)}
	name := parsed.Hostname()
	if name == "localhost" {
		name = "127.0.0.1"
	}
	return net.JoinHostPort(name, cmp.Or(parsed.Port(), "4222"))
}
