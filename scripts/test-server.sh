#!/usr/bin/env bash
# Runs the tests of faults and of stored batches with another nats-server in
# place of fewest broker.
# Usage: test-server.sh NATS_SERVER
source "$(dirname "$0")/lib.sh"

server=$(cd "$(dirname "$1")" && pwd)/${1##*/}
unset FEWEST_LOG_LEVEL # the tests wait on the log
cd "$root/e2e"
tests=$(sed -n 's/^func \(Test[A-Za-z0-9]*\)(t .*/\1/p' ./*faults*_test.go batches_test.go outage_test.go | paste -sd '|' -)
say "$("$server" --version)"
go test -count 1 -parallel 12 -run "^($tests)\$" . -schedules 3 -nats-server "$server"
