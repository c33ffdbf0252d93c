# Sourced by the scripts beside it. It stops them at the first error, and gives
# each the checkout as $root and a scratch folder outside it as $work.
# shellcheck shell=bash disable=SC2034

set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# The caller's settings and tables must not change what a check sees.
unset "${!FEWEST_@}" NATS_URL
export FEWEST_CACHE_DIR=$work/cache FEWEST_LOG_LEVEL=warn

say() { printf '[%3ds] %s\n' "$SECONDS" "$*"; }

fail() {
	echo "${0##*/}: $*" >&2
	exit 1
}
