#!/usr/bin/env bash
# Builds an archive for each platform, and their checksums.
# Usage: dist.sh FOLDER VERSION OS/ARCH...
source "$(dirname "$0")/lib.sh"

mkdir -p "$1"
out=$(cd "$1" && pwd) version=$2 platforms=("${@:3}")
[[ ${platforms[*]} != *windows* ]] || command -v zip >/dev/null || fail "the Windows archives need zip"
umask 022
cd "$root"

mkdir -p "$work/common/completions"
cp -R README.md LICENSE docs examples "$work/common"
static_go build -o "$work/fewest" ./cmd/fewest
for pair in bash:fewest.bash zsh:_fewest fish:fewest.fish powershell:fewest.ps1; do
	"$work/fewest" completion "${pair%:*}" >"$work/common/completions/${pair#*:}"
done

archives=()
for platform in "${platforms[@]}"; do
	os=${platform%/*} arch=${platform#*/}
	name=fewest_${version}_${os}_$arch
	cp -R "$work/common" "$work/$name"
	GOOS=$os GOARCH=$arch static_go build -ldflags "-s -w -X main.release=$version" -o "$work/$name/" ./cmd/fewest
	if [[ $os == windows ]]; then
		archive=$name.zip
		(cd "$work" && zip -qr "$archive" "$name")
	else
		archive=$name.tar.gz
		tar -czf "$work/$archive" -C "$work" "$name"
	fi
	mv "$work/$archive" "$out"
	archives+=("$archive")
	say "$archive"
done

cd "$out"
sha256 "${archives[@]}" >"fewest_${version}_checksums.txt"
