#!/usr/bin/env bash
# Two hosts capture into one archive, each through its own FUSE mount: shared_folder.sh PROGRAM
set -euo pipefail
# shellcheck source=tests/deployment/common.sh
source "$(dirname "$0")/common.sh"
require bindfs python3 ip
program=$(readlink -f "${1:?usage: shared_folder.sh PROGRAM}")
isolate offline "$program"
cd "$work"
make_site www 200
python3 -m http.server --bind 127.0.0.1 --directory www 8000 &>www.log &
await 60 bash -c ': </dev/tcp/127.0.0.1/8000'

capture_on() {
  # shellcheck disable=SC2016 # For the inner shell.
  unshare --uts sh -c 'hostname "$0"; exec "$@"' "$1" \
    "$program" capture http://127.0.0.1:8000/ --archive "$1/archive" --delay 0.05
} &>"$1.log"

# race NAME WANTED_EXITS [BINDFS_OPTION...] starts the second host while the first is writing.
race() {
  local host first=0 second=0
  mkdir "$work/$1"
  cd "$work/$1"
  mkdir disk one two
  for host in one two; do bindfs --multithreaded "${@:3}" disk $host; done
  capture_on one &
  await 60 compgen -G 'disk/archive/pages/*/20__*'
  capture_on two || second=$?
  wait $! || first=$?
  expect "the hosts' exits" "$2" "$first $second"
  "$program" verify disk/archive >verify.log
  "$program" verify disk/archive/reports/*.zip >>verify.log
  [[ $(digests disk/archive/pages) == "$(digests ../www)" ]] || fail "the pages differ"
}

step "Locks reach the other host, so the second run is refused"
race shared "0 75" --enable-lock-forwarding
step "Locks stay on their host, so the second run takes over and the first stops"
race local "75 0"
step passed
