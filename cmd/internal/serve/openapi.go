package serve

import (
	_ "embed"
	"net/http"
	"strconv"
	"strings"

	"github.com/fewest/fewest/cmd/internal/options"
)

//go:embed openapi.json
var openAPI string

// describe fills the version and the options into the description, so that they cannot fall behind.
func (s *server) describe(w http.ResponseWriter, _ *http.Request) {
	w.Header().Set("Content-Type", "application/json")
	filler := strings.NewReplacer(`"VERSION"`, strconv.Quote(s.Version), `"SOLVE_OPTIONS"`, parameters(false), `"GRADE_OPTIONS"`, parameters(true))
	_, _ = filler.WriteString(w, openAPI) // a caller who has left needs no more
}

func parameters(grading bool) string {
	var list []string
	for _, name := range options.RequestOptions(grading) {
		list = append(list, `{"name": "`+name+`", "in": "query", "description": "As the flag --`+name+`", "schema": {"type": "string"}}`)
	}
	return strings.Join(list, ",\n        ")
}
