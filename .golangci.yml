version: "2"

run:
  build-tags: [compose]

linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - dupl
    - durationcheck
    - errname
    - errorlint
    - gocognit
    - gocritic
    - intrange
    - misspell
    - modernize
    - nilerr
    - nolintlint
    - revive
    - thelper
    - unconvert
    - unparam
    - usestdlibvars
    - usetesting
    - wastedassign
    - zerologlint
  settings:
    gocognit:
      min-complexity: 30
    thelper:
      test:
        # The body of a test in virtual time looks like a helper, and marking it as one would hide the failing line.
        begin: false
    nolintlint:
      require-explanation: true
      require-specific: true
  exclusions:
    # Closing what was only read, and printing, have no error worth handling.
    presets: [std-error-handling]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0

formatters:
  enable: [gofumpt, goimports]
  settings:
    goimports:
      local-prefixes: [github.com/fewest/fewest]
