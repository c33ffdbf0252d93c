package serve

import (
	_ "embed"
	"fmt"
	"net/http"
	"strconv"
	"strings"

	"github.com/spf13/pflag"

	"github.com/fewest/fewest/cmd/internal/options"
)

//go:embed openapi.json
var openAPI string

// describe fills the version and the options into the description, so that they cannot fall behind.
func (s *server) describe(w http.ResponseWriter, _ *http.Request) {
	w.Header().Set("Content-Type", "application/json")
	filler := strings.NewReplacer(`"VERSION"`, strconv.Quote(s.Version),
		`"SOLVE_OPTIONS"`, parameters(options.Solve), `"GRADE_OPTIONS"`, parameters(options.Grade),
		`"SUBMIT_OPTIONS"`, parameters(options.Submit), `"RESULTS_OPTIONS"`, parameters(options.Results))
	_, _ = filler.WriteString(w, openAPI) // a caller who has left needs no more
}

func parameters(command options.Traits) string {
	var list []string
	for _, flag := range options.New().RemoteFlags(command) {
		_, usage := pflag.UnquoteUsage(flag)
		kind := "string"
		if flag.NoOptDefVal == "true" {
			kind = "boolean"
		}
		list = append(list, fmt.Sprintf(`{"name": %q, "in": "query", "description": %q, "schema": {"type": %q}}`, flag.Name, usage, kind))
	}
	return strings.Join(list, ",\n        ")
}
