#!/usr/bin/env bash
# Runs the real Dockerfile and compose file on stand-in base images, breaks the
# fleet in the middle of a batch, and compares the output with an undisturbed run.
# COMPOSE names the tool, if not docker compose or else docker-compose.
source "$(dirname "$0")/lib.sh"

docker info >/dev/null 2>&1 || fail "no Docker engine answers"
if [[ -z ${COMPOSE-} ]]; then
	docker compose version >/dev/null 2>&1 && COMPOSE="docker compose" || COMPOSE=docker-compose
fi
$COMPOSE version >/dev/null 2>&1 || fail "Docker Compose is missing"

# A name of its own and any free port keep the test clear of the user's fleet.
project=fewest-test-$$-$RANDOM
export COMPOSE_PROJECT_NAME=$project COMPOSE_FILE=$root/docker-compose.yml:$work/proxy.yml NATS_PORT=0 SERVE_PORT=0
export GO_IMAGE=$project-go BASE_IMAGE=$project-base NATS_IMAGE=$project-nats
cd "$work"

# Behind a proxy, Docker gives every container its address. Nothing listens at this one.
cat >proxy.yml <<'EOF'
services:
  nats:
    environment: &proxy {http_proxy: "http://127.0.0.1:9", HTTP_PROXY: "http://127.0.0.1:9"}
  worker:
    environment: *proxy
EOF

clean_up() {
	local status=$?
	set +e
	exec 3>&-
	if ((status != 0)); then
		compose logs --no-color --tail 10
		[[ ! -f producer.log ]] || tail producer.log
	fi >&2
	# The label also finds the containers of `compose run`, which `down` may leave.
	docker ps -aq --filter "label=fewest.stand-in=$project" | xargs -r docker rm -fv >/dev/null
	compose down --volumes >/dev/null 2>&1
	docker image prune -af --filter "label=fewest.stand-in=$project" >/dev/null
	wait
	remove_work
}
trap clean_up EXIT

# compose runs the tool, and stops it if it hangs.
# shellcheck disable=SC2086 # the tool may be two words
compose() { timeout --foreground 900 $COMPOSE "$@"; }

# await WHAT COMMAND... returns once the command succeeds. The limit only ends a
# hang, so it is far above what a busy machine needs.
await() {
	local deadline=$((SECONDS + 180))
	until "${@:2}"; do
		((SECONDS < deadline)) || fail "timed out waiting for $1"
		sleep 0.1
	done
}

containers() {
	docker ps -aq --filter "label=com.docker.compose.project=$project" --filter "label=com.docker.compose.service=$1"
}
healthy() { [[ $(docker inspect --format '{{.State.Health.Status}}' "$@" | sort -u) == healthy ]]; }

# logged PATTERN [--since TIME] CONTAINER reads the whole log, since with grep -q
# a match could fail as a broken pipe.
logged() { docker logs "${@:2}" 2>&1 | grep -E "$1" >/dev/null; }

# documented PATTERN prints the command in docs/compose.md that matches.
documented() {
	local line
	line=$(grep -m 1 "^docker compose $1" "$root/docs/compose.md") || fail "the docs show no 'docker compose $1'"
	echo "${line#docker }"
}

check_up() {
	quietly compose up -d
	nats=$(containers nats) producer=$(containers producer)
	mapfile -t workers < <(containers worker)
	((${#workers[@]} == 2)) || fail "up started ${#workers[@]} workers, want 2"
	[[ $(timeout --foreground 180 docker wait "$producer") == 0 ]] || fail "the producer failed"
	./fewest solve "$root/examples/boards.jsonl" >example.jsonl
	docker logs "$producer" 2>/dev/null | cmp - example.jsonl || fail "the producer's results are wrong"
	logged '^\{.*"message":"summary"' "$producer" || fail "the producer logged no summary"
	logged '^\{.*"id":"three-moves"' "${workers[0]}" || logged '^\{.*"id":"three-moves"' "${workers[1]}" ||
		fail "no worker logged a result"
	await "health" healthy "$nats" "${workers[@]}"
	say "up: two workers solved the example file"
}

check_set_up() {
	[[ $(docker exec "${workers[0]}" id -u) == [1-9]* ]] || fail "a worker runs as root"
	local published tables
	published=$(docker port "$nats" && docker port "${workers[0]}")
	[[ $published =~ ^4222/tcp\ -\>\ (127\.0\.0\.1:[0-9]+)$ ]] || fail "published ports: $published"
	./fewest solve "$root/examples/boards.jsonl" --server "${BASH_REMATCH[1]}" | cmp - example.jsonl ||
		fail "the published port gives wrong results"
	tables=$(docker exec "${workers[1]}" ls -R /cache)
	quietly docker exec "${workers[0]}" fewest tables build --shape 3x4
	[[ $(docker exec "${workers[1]}" ls -R /cache) != "$tables" ]] || fail "the workers do not share their tables"
	docker exec "$nats" wget -Y off -qO - http://127.0.0.1:8222/jsz | grep -E '"sync_always": *true' >/dev/null ||
		fail "the server does not sync each message"
	say "set-up: not root, one port on loopback, shared tables, synced messages"
}

check_serve() {
	local line serve
	serve=$(containers serve)
	[[ -n $serve ]] || fail "up did not start serve"
	line=$(documented 'up -d serve')
	quietly eval "$line"
	await "serve's health" healthy "$serve"
	[[ $(docker port "$serve") =~ ^8080/tcp\ -\>\ (127\.0\.0\.1:[0-9]+)$ ]] || fail "serve's ports: $(docker port "$serve")"
	logged "\"url\":\"http://127.0.0.1:$SERVE_PORT\"" "$serve" || fail "serve did not log its published address"
	busybox wget -Y off -qO - --post-data "$(<"$root/examples/boards.jsonl")" "http://${BASH_REMATCH[1]}/solve" | cmp - example.jsonl ||
		fail "serve gives wrong results"
	quietly docker stop "$serve"
	[[ $(docker wait "$serve") == 0 ]] || fail "serve did not stop cleanly"
	say "serve: answered on loopback, and stopped"
}

# feed COUNT sends the producer more boards. Each takes milliseconds, and with
# several marbles no table shortens that, so the workers stay busy for a while.
feed() {
	awk -v first="$fed" -v count="$1" 'BEGIN {
		srand(first)
		for (id = first; id < first + count; id++) {
			for (i = 0; i < 400; i++) cell[i] = rand() < 0.2 ? "#" : "."
			for (i = 0; i < 7; i++) cell[i * 57 + int(rand() * 57)] = substr("RRBORRR", i + 1, 1)
			board = cell[0]
			for (i = 1; i < 400; i++) board = board (i % 20 ? "" : "\",\"") cell[i]
			printf "{\"id\":%d,\"board\":[\"%s\"],\"max_moves\":13}\n", id, board
		}
	}' | tee -a fed.jsonl >&3
	fed=$((fed + $1))
}

answered() {
	kill -0 "$batch" 2>/dev/null || fail "the producer ended before its input did"
	(($(wc -l <results.jsonl) == fed))
}

# The batch is the documented line, on a pipe that stays open through every fault.
start_batch() {
	local line
	line=$(documented 'run .*< boards.jsonl > results.jsonl')
	mkfifo boards.jsonl
	: >results.jsonl
	eval "$line" 2>producer.log &
	batch=$! fed=0
	exec 3>boards.jsonl
	feed 1
	await "the first answer" answered
	producer=$(containers producer | grep -vx "$producer")
}

finish_batch() {
	exec 3>&-
	wait "$batch" || fail "the producer ended with status $?"
	./fewest solve fed.jsonl --timeout 0 | cmp - results.jsonl || fail "the output differs from an undisturbed run's"
	say "all $fed results are those of an undisturbed run"
}

# midway WORKER FAULT feeds boards, and calls FAULT WORKER TIME once that worker
# is solving them. A fault returns false if it met no work in progress, and is
# then tried again on more boards. set -e is off inside it, so each step must
# call fail itself.
midway() {
	local count since
	for count in 400 800 1600 3200 6400 12800 25600; do
		since=$(now)
		feed "$count"
		await "a worker to take boards" solving_or_done "$1" "$since"
		if ! answered && "$2" "$1" "$(now)"; then return; fi
		await "the answers" answered
	done
	fail "$2 never met work in progress"
}
now() { date +%s.%N; }
solving_or_done() { logged '"kind":"marble"' --since "$2" "$1" || answered; }

# taken_over SINCE waits for the answers, and says whether they needed a chunk
# that some worker had lost.
taken_over() {
	await "the other workers to finish" answered
	local worker
	for worker in "${workers[@]}"; do
		logged 'a chunk that was lost' --since "$1" "$worker" && return
	done
	return 1
}

kill_worker() {
	local since=$2 landed
	quietly docker kill "$1"
	taken_over "$since" && landed=true || landed=false
	quietly docker start "$1"
	$landed
}

cut_off_worker() {
	local since=$2 landed
	quietly docker network disconnect "${project}_default" "$1"
	taken_over "$since" && landed=true || landed=false
	await "the worker to notice" logged 'lost the server' --since "$since" "$1"
	quietly docker network connect "${project}_default" "$1"
	await "the worker to come back" logged 'the server is back' --since "$since" "$1"
	$landed
}

restart_nats() {
	local since=$2 landed
	quietly docker kill "$nats"
	# Until the producer has noticed, answers may still be on their way out.
	await "the producer to notice" logged 'lost the server' --since "$since" "$producer"
	answered && landed=false || landed=true
	quietly compose start nats
	await "the answers" answered
	logged 'Restored .* messages for stream' --since "$since" "$nats" || fail "nats came back without its store"
	$landed
}

# searching_on COUNT says whether that many workers have a thread on the board at hand.
searching_on() {
	(($(./fewest status --server "$published" --json | grep -oE '"busy":[1-9]' | wc -l) == $1))
}

# scale_up does so in the middle of one board, which no search can finish.
scale_up() {
	local line long published
	published=$(docker port "$nats" 4222)
	line=$(documented 'up .*--scale worker=4')
	long=$({ seq 35 -1 3 && echo 1 2 0; } | xargs | ./fewest submit --shape 6x6 --timeout 0 --server "$published" 2>/dev/null)
	await "both workers to share one board" searching_on 2
	quietly eval "$line"
	newcomer=$(containers worker | grep -vxF "$(printf '%s\n' "${workers[@]}")" | tail -n 1)
	mapfile -t workers < <(containers worker)
	((${#workers[@]} == 4)) || fail "scaling gave ${#workers[@]} workers, want 4"
	await "the new workers to join that board" searching_on 4
	quietly ./fewest cancel "$long" --server "$published"
	await "its parts to stop" searching_on 0
}

(cd "$root" && static_go build -o "$work/fewest" ./cmd/fewest)
"$root/scripts/stand-ins.sh" "$project"
say "made the stand-ins"
quietly compose build
say "built the Dockerfile"

check_up
check_set_up
check_serve
start_batch
scale_up
say "scaled to four workers in the middle of one board"
midway "$newcomer" kill_worker
say "killed a new worker that held a chunk"
midway "$newcomer" cut_off_worker
say "cut off a worker that held a chunk"
midway "$newcomer" restart_nats
say "restarted nats with boards unanswered"
finish_batch
