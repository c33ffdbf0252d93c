# Run `make help` for the targets.

GOLANGCI_VERSION := v2.15.0
GOLANGCI := bin/golangci-lint-$(GOLANGCI_VERSION)/golangci-lint

# The race detector needs a C compiler, which a machine with only Go lacks.
# RACE=-race insists on it, and RACE= turns it off.
RACE ?= $(shell [ "$$(go env CGO_ENABLED)" = 1 ] && command -v $$(go env CC) >/dev/null && echo -race)

.PHONY: help build test lint bench fuzz dist test-oracle test-install test-compose clean

help: ## List the targets
	@awk -F ':.*## ' '/^[a-z-]+:.*## / { printf "  %-13s %s\n", $$1, $$2 }' $(MAKEFILE_LIST)

build: ## Build bin/fewest
	go build -o bin/fewest ./cmd/fewest

test: ## Run the tests, with the race detector if there is a C compiler
	@$(if $(RACE),,echo "Testing without the race detector, which needs cgo and a C compiler.")
	go test $(RACE) ./...

lint: $(GOLANGCI) ## Run golangci-lint and go vet, and check that go.mod is tidy
	$(GOLANGCI) run --allow-parallel-runners ./...
	go vet ./...
	go mod tidy -diff

bench: ## Print the table of speed ratios
	go run ./bench

test-oracle: build ## Check bin/fewest against the oracle and data in ../shared
	scripts/test-oracle.sh bin/fewest ../shared

clean: ## Remove bin/ and dist/
	rm -rf bin dist

$(GOLANGCI):
	GOBIN="$(CURDIR)/$(@D)" go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$(GOLANGCI_VERSION)
