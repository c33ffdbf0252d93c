#!/usr/bin/env bash
# Builds an archive and a Python wheel for each platform, and their checksums.
# Usage: dist.sh FOLDER VERSION OS/ARCH...
source "$(dirname "$0")/lib.sh"

mkdir -p "$1"
out=$(cd "$1" && pwd) version=$2 platforms=("${@:3}")
[[ ${platforms[*]} != *windows* ]] || command -v zip >/dev/null || fail "the Windows archives need zip"
for python in ${PYTHON:-python3 /usr/bin/python3} ""; do
	[[ -n $python ]] || fail "the wheels need a Python with pip, setuptools and wheel; PYTHON may name it"
	if "$python" -c 'import setuptools, wheel, pip' 2>/dev/null; then break; fi
done
umask 022
cd "$root"

mkdir -p "$work/common/completions"
cp -R README.md CHANGELOG.md LICENSE docs examples "$work/common"
static_go build -o "$work/fewest" ./cmd/fewest
for pair in bash:fewest.bash zsh:_fewest fish:fewest.fish powershell:fewest.ps1; do
	"$work/fewest" completion "${pair%:*}" >"$work/common/completions/${pair#*:}"
done

# wheel_tag OS/ARCH prints the platform as pip names it. The binary is static, so any Linux will do.
wheel_tag() {
	case $1 in
	linux/amd64) echo manylinux2014_x86_64 ;;
	linux/arm64) echo manylinux2014_aarch64 ;;
	darwin/amd64) echo macosx_12_0_x86_64 ;;
	darwin/arm64) echo macosx_12_0_arm64 ;;
	windows/amd64) echo win_amd64 ;;
	windows/arm64) echo win_arm64 ;;
	esac
}

# Only a release's version is one that pip understands. Other wheels have the package's own.
if [[ $version =~ ^v?([0-9]+\.[0-9]+\.[0-9]+)$ ]]; then export FEWEST_WHEEL_VERSION=${BASH_REMATCH[1]}; fi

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

	tag=$(wheel_tag "$platform")
	[[ -n $tag ]] || continue
	cp -R clients/python "$work/python-$tag" # which keeps pip's build files out of the checkout
	cp LICENSE "$work/python-$tag"
	FEWEST_WHEEL_BINARY=$(echo "$work/$name"/fewest*) FEWEST_WHEEL_PLATFORM=$tag \
		quietly "$python" -m pip wheel --no-index --no-build-isolation --no-cache-dir --wheel-dir "$work/wheels" "$work/python-$tag"
	archive=$(cd "$work/wheels" && echo ./*.whl)
	mv "$work/wheels/$archive" "$out"
	archives+=("${archive#./}")
	say "${archive#./}"
done

cd "$out"
sha256 "${archives[@]}" >"fewest_${version}_checksums.txt"
