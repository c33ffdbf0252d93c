package main

import "regexp"

var (
	urlLogin = regexp.MustCompile(`(://)[^\s"]*@`)
	// A long flag with one dash is read as a run of short ones, and its value quoted with them.
	oneDashValue = regexp.MustCompile(`(shorthand flag: .* in -[^\s=]*=).*(; see )`)
)

// withoutSecrets returns an error's text for the log. An error may quote an
// argument, which may be a server's URL or a token that was put in the wrong place.
func withoutSecrets(err error) string {
	return oneDashValue.ReplaceAllString(urlLogin.ReplaceAllString(err.Error(), "${1}xxxxx@"), "${1}xxxxx${2}")
}
