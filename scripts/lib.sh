# Sourced by the scripts beside it. It stops them at the first error, and gives
# each the checkout as $root and a scratch folder outside it as $work.
# shellcheck shell=bash disable=SC2034

set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
work=$(mktemp -d)

remove_work() {
	chmod -R u+w "$work" # Go makes what it downloads read-only
	rm -rf "$work"
}
trap remove_work EXIT

# The caller's settings and tables must not change what a check sees.
unset "${!FEWEST_@}" "${!NATS_@}"
export FEWEST_CACHE_DIR=$work/cache FEWEST_LOG_LEVEL=warn

say() { printf '[%3ds] %s\n' "$SECONDS" "$*"; }

fail() {
	echo "${0##*/}: $*" >&2
	exit 1
}

# quietly COMMAND... shows the command's output only if it fails.
quietly() { "$@" </dev/null >"$work/log" 2>&1 || fail "$*: $(cat "$work/log")"; }

# static_go COMMAND ARG... compiles as the Dockerfile does. With -trimpath a
# compiled package does not depend on its folder, so all these builds share one.
static_go() { CGO_ENABLED=0 go "$1" -trimpath "${@:2}"; }

# module_cache_url prints a GOPROXY that serves this project's dependencies from
# the user's module cache, for filling another one without the network.
module_cache_url() {
	go -C "$root" mod download && echo "file://$(go env GOMODCACHE)/cache/download"
}

# macOS has only shasum.
sha256() {
	if command -v sha256sum >/dev/null; then sha256sum "$@"; else shasum -a 256 "$@"; fi
}
