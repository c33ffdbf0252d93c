package serve

import (
	"embed"
	"net/http"
)

// page holds the web page. It is plain modules, so it needs no build step.
//
//go:embed page/*.html page/*.css page/*.js page/*.svg
var page embed.FS

// contentPolicy lets the page run only its own files and call only this server. Pictures come
// as data URLs, in which no script runs, and the last rule forbids making markup from any text.
const contentPolicy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; connect-src 'self'; " +
	"base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'"

// routePage serves the page to anyone, since it has no data of its own.
func routePage(mux *http.ServeMux) {
	mux.HandleFunc("GET /{$}", func(w http.ResponseWriter, r *http.Request) { http.ServeFileFS(w, r, page, "page/index.html") })
	mux.Handle("GET /page/{file}", http.FileServerFS(page))
}
