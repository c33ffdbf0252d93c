# Run `make help` for the targets.

GOLANGCI_VERSION := v2.15.0
GOLANGCI := bin/golangci-lint-$(GOLANGCI_VERSION)/golangci-lint

OLDEST_VERSION := $(shell sed -n 's/.*OldestServer = "\(.*\)"/v\1/p' connect/version.go)
OLDEST_SERVER := bin/nats-server-$(OLDEST_VERSION)/nats-server

VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo devel)
PLATFORMS ?= linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64 windows/arm64
FUZZTIME ?= 10s

.PHONY: help deps build test lint bench fuzz dist test-oldest test-arm64 test-system test-oracle test-parquet test-arrays test-install test-python test-page test-deploy test-compose clean

help: ## List the targets
	@awk -F ':.*## ' '/^[a-z-]+:.*## / { printf "  %-13s %s\n", $$1, $$2 }' $(MAKEFILE_LIST)

deps: $(GOLANGCI) $(OLDEST_SERVER) ## Download the modules, and install the linter and the oldest nats-server under bin/
	go mod download

build: ## Build bin/fewest
	go build -o bin/fewest ./cmd/fewest

# Fault tests mostly wait for leases to end, so more of them than cores run at once.
# Nothing is cached: Go cannot see the sources of the binary that e2e builds.
test: ## Run the tests; RACE=-race adds the race detector, which needs a C compiler
	go test $(RACE) -count 1 -parallel 8 ./...

lint: $(GOLANGCI) ## Run golangci-lint and go vet, and check go.mod
	$(GOLANGCI) run --allow-parallel-runners ./...
	go vet ./...
	go mod tidy -diff

bench: ## Print the table of speed ratios
	go run ./cmd/bench

fuzz: ## Run each fuzz test for FUZZTIME (10s)
	scripts/fuzz.sh $(FUZZTIME)

dist: ## Build archives and Python wheels of VERSION for PLATFORMS, with checksums, in dist/
	scripts/dist.sh dist $(VERSION) $(PLATFORMS)

test-oldest: $(OLDEST_SERVER) ## Run the fault tests on the oldest nats-server that is supported
	scripts/test-server.sh $(OLDEST_SERVER)

test-arm64: ## Run the solver's tests, but for the slowest, as arm64 code; needs qemu-user
	GOARCH=arm64 CGO_ENABLED=0 go test -short -exec qemu-aarch64 ./solver/...

test-system: ## Run the tests that need nginx, strace and curl
	PATH="$$PATH:/usr/sbin" go test -count 1 -parallel 8 ./e2e -run '^TestSystem' -system

test-oracle: build ## Check bin/fewest against the oracle and data in ../shared
	scripts/test-oracle.sh bin/fewest ../shared

test-parquet: build ## Check bin/fewest's Parquet with Apache Arrow; PARQUET_DIR adds a folder of files
	go -C e2e/arrow test -count 1 . -folder "$(abspath $(PARQUET_DIR))"

test-arrays: build ## Check bin/fewest's .npy, .npz and .xlsx with NumPy and openpyxl
	$${PYTHON:-python3} -B e2e/python/test_arrays.py bin/fewest

test-install: ## Check the archive, the wheel, pip and go install, completion and use as a library
	scripts/test-install.sh

test-python: build ## Lint, type-check and test clients/python and its examples; needs flake8 and mypy
	scripts/test-python.sh bin/fewest

# The browser's module is linted here, since make lint covers only the main one.
test-page: build $(GOLANGCI) ## Lint the web page and drive a browser over it; needs Debian's eslint and chromium
	NODE_PATH=/usr/share/nodejs eslint --format unix cmd/internal/serve/page
	cd e2e/browser && "$(CURDIR)/$(GOLANGCI)" run --allow-parallel-runners . && go test -count 1 .

test-deploy: build ## Check the Kubernetes manifests, and run their commands with bin/fewest
	go -C deploy test -count 1 .

test-compose: ## Check the Compose fleet under faults; needs Docker but pulls no image
	scripts/test-compose.sh

clean: ## Remove bin/ and dist/
	rm -rf bin dist

$(GOLANGCI):
	GOBIN="$(CURDIR)/$(@D)" go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$(GOLANGCI_VERSION)

$(OLDEST_SERVER):
	GOBIN="$(CURDIR)/$(@D)" go install github.com/nats-io/nats-server/v2@$(OLDEST_VERSION)
