#!/usr/bin/env bash
# Installs fewest outside the checkout in each way that docs/install.md gives,
# and uses it.
source "$(dirname "$0")/lib.sh"

module=$(go -C "$root" list -m)
version=v0.0.0-check
# Outside the checkout, no go.mod picks the toolchain.
PATH=$(go -C "$root" env GOROOT)/bin:$PATH
cd "$work"

check_main_job() {
	[[ $("$1" version) == "fewest $version "* ]] || fail "$1 is not version $version: $("$1" version)"
	"$1" solve "$2" >results.jsonl
	grep -qxF '{"index":0,"id":"three-moves","kind":"puzzle","status":"solved","length":3,"moves":"DRD"}' results.jsonl ||
		fail "$1 gave wrong results"
	(($(wc -l <results.jsonl) == $(wc -l <"$2"))) || fail "$1 left boards out"
}

check_archive() {
	local os arch file
	os=$(go env GOHOSTOS) arch=$(go env GOHOSTARCH)
	unpacked=$work/fewest_${version}_${os}_$arch
	"$root/scripts/dist.sh" dist "$version" "$os/$arch" >/dev/null
	(cd dist && sha256 -c ./*_checksums.txt >/dev/null)
	tar -xzf "dist/${unpacked##*/}.tar.gz"
	for file in README.md LICENSE docs/install.md completions/{fewest.bash,_fewest,fewest.fish,fewest.ps1}; do
		[[ -s $unpacked/$file ]] || fail "the archive lacks $file"
	done
	if [[ $os == linux ]] && ldd "$unpacked/fewest" >/dev/null 2>&1; then
		fail "the archive's binary is not static"
	fi
	check_main_job "$unpacked/fewest" "$unpacked/examples/boards.jsonl"
	say "the archive's binary solves the examples"
}

# offers LINE prints what bash offers when Tab is pressed at the end of the line.
offers() {
	PATH=$unpacked:$PATH COMP_LINE=$1 bash -c '
		source "$1" && source "$2"
		read -ra COMP_WORDS <<<"$COMP_LINE"
		COMP_CWORD=$((${#COMP_WORDS[@]} - 1)) COMP_POINT=${#COMP_LINE}
		compopt() { :; } # the builtin works only at a prompt
		[[ $(complete -p fewest) =~ -F\ ([^ ]+) ]] && "${BASH_REMATCH[1]}" fewest
		echo "${COMPREPLY[*]}"' bash "$bash_completion" "$unpacked/completions/fewest.bash"
}

check_completion() {
	local line got
	bash_completion=${BASH_COMPLETION_FILE:-/usr/share/bash-completion/bash_completion}
	[[ -f $bash_completion ]] || fail "install bash-completion, or name its script in BASH_COMPLETION_FILE"
	for line in 'fewest sol:solve' 'fewest solve --max-m:--max-moves' 'fewest worker --kinds ma:marble'; do
		got=$(offers "${line%:*}")
		[[ $got == "${line#*:}" ]] || fail "bash completes '${line%:*}' with '$got'"
	done
	say "bash completes commands, flags and values"
}

# publish makes Go find the module in a local git repository, a tagged copy of
# the working tree. A module cache of its own keeps the tag out of the user's.
publish() {
	export GIT_CONFIG_GLOBAL=$work/gitconfig GIT_CONFIG_NOSYSTEM=1
	git config --global user.name check
	git config --global user.email check@example.invalid
	git config --global "url.file://$work/origin.git.insteadOf" "https://$module"
	git init -q --bare --initial-branch=main origin.git
	git -C "$root" --git-dir="$work/origin.git" --work-tree=. add -A
	git -C "$root" --git-dir="$work/origin.git" --work-tree=. commit -qm "Copy the working tree"
	git -C origin.git tag "$version"
	GOPROXY=$(module_cache_url)
	export GOPROXY GOPRIVATE=$module GOSUMDB=off GOMODCACHE=$work/modules
}

check_go_install() {
	GOBIN=$work/bin quietly static_go install "$module/cmd/fewest@$version"
	check_main_job bin/fewest "$unpacked/examples/boards.jsonl"
	say "the binary from go install solves the examples"
}

# check_pip NAME SOURCE installs the Python package in a new virtual environment, and uses it with
# nothing else on the path. PYTHON_WHEELS is a folder with wheels of setuptools and wheel.
check_pip() {
	quietly "${PYTHON:-python3}" -m venv "$1"
	quietly "$1/bin/pip" install --no-index --no-cache-dir --find-links "${PYTHON_WHEELS:-/usr/share/python-wheels}" "$2"
	env -u PYTHONPATH PATH=/nonexistent "$work/$1/bin/python" - <<-'END' || fail "the package from the $1 does not work"
		import fewest, importlib.resources
		assert importlib.resources.files(fewest).joinpath("py.typed").is_file()
		client = fewest.Client()
		assert client.solve("103425786")["moves"] == "DRD"
		assert client.reward(completions=["Answer: L R D R D"], board=["103425786"]) == [0.6]
		assert client.env("123456708").step("R")[1:3] == (1.0, True)
	END
	PATH=/nonexistent "$1/bin/python" -m fewest version >/dev/null
	say "the package from the $1 solves, grades and steps"
}

# block LANGUAGE prints the fenced block of docs/install.md in that language.
block() { sed -n "/^\`\`\`$1\$/,/^\`\`\`\$/p" "$root/docs/install.md" | sed '1d; $d'; }

check_library() {
	mkdir user
	cd user
	block go >main.go
	quietly go mod init example.com/user
	quietly go get "$module"/{solver,producer,local,worker,connect}"@$version"
	static_go run . | diff <(block text) - || fail "the program in docs/install.md prints something else"
	say "a program in another module uses solver, producer and local"
}

check_archive
check_completion
check_pip wheel dist/*.whl
publish
check_pip git-url "git+file://$work/origin.git#subdirectory=clients/python"
check_go_install
check_library
