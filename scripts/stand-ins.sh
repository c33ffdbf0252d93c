#!/usr/bin/env bash
# Makes stand-ins for the golang, alpine and nats images from this machine's Go
# and busybox, so that the real Dockerfile builds without pulling anything.
# Usage: stand-ins.sh NAME
# They are tagged NAME-go, NAME-base and NAME-nats. They and all that is built
# on them carry the label fewest.stand-in=NAME.
source "$(dirname "$0")/lib.sh"

name=$1
[[ $(uname) == Linux ]] || fail "the stand-ins are made of this machine's programs, so it must run Linux"
busybox=$(command -v busybox) || fail "busybox is missing; on Debian and Ubuntu, install busybox-static"
umask 022
cd "$root"

# import TAG INSTRUCTION makes an image of $tree, less what only Go's own tests need.
import() {
	tar -c -C "$tree" --exclude=testdata --exclude='*_test.go' --exclude=./usr/local/go/{test,src/cmd} . |
		docker import --change "LABEL fewest.stand-in=$name" --change "$2" \
			--change "ENV PATH=/usr/local/go/bin:/usr/local/bin:/bin" - "$name-$1" >/dev/null
}

# Each image is this tree, with more in it than the one before.
tree=$work/tree
mkdir -p "$tree"/{bin,compiled,etc,tmp,usr/local/bin}
chmod 1777 "$tree/tmp"
cp "$busybox" "$tree/bin/busybox"
for applet in $("$busybox" --list | grep -vx busybox); do
	ln -s busybox "$tree/bin/$applet"
done
# A busybox that is not static needs its libraries.
for library in $(ldd "$busybox" 2>/dev/null | grep -o '/[^ ]*'); do
	cp --parents "$library" "$tree"
done
import base 'CMD ["sh"]'

# This is the server that go.mod names, which fewest embeds and so compiles anyway.
static_go build -o "$tree/usr/local/bin/nats-server" github.com/nats-io/nats-server/v2
import nats 'ENTRYPOINT ["nats-server"]'

# Only this project's modules go in, not the whole of the user's cache.
GOPROXY=$(module_cache_url) GOMODCACHE=$tree/modules go mod download

# So do their compiled packages, which turns minutes of building into seconds.
# Go finds each through an index entry that holds the hash in its file's name.
static_go list -deps -export -f '{{.Export}}' ./cmd/fewest | grep -o '../[0-9a-f]*-d$' >"$work/packages"
(
	cd "$(go env GOCACHE)"
	sed 's|^../||; s|-d$||' "$work/packages" | grep -rlFf - --include='*-a' . >"$work/entries"
	cat "$work/packages" "$work/entries" | xargs cp --parents -t "$tree/compiled"
)

cp -rL "$(go env GOROOT)" "$tree/usr/local/go"
import go 'ENV GOMODCACHE=/modules GOCACHE=/compiled GOPROXY=off GOTOOLCHAIN=local'
