# shellcheck shell=bash
# What the scripts in this folder share.

# shellcheck disable=SC2034 # Used by the scripts.
source_tree=$(readlink -f "$(dirname "${BASH_SOURCE[0]}")/../..")
PATH=$PATH:/usr/sbin:$source_tree/build/tools/bin

step() { printf '== %s\n' "$*"; }

fail() {
  printf 'FAILED: %s\n' "$*" >&2
  exit 1
}

require() {
  local tool
  for tool; do command -v "$tool" >/dev/null || fail "$tool is missing; see docs/testing.md"; done
}

# isolate online|offline "$@" starts the script again as the first process of its own namespaces,
# so that no process or mount outlives it. Sets $work, which stays after a failure.
isolate() {
  ((EUID == 0)) || fail "this needs root"
  if (($$ != 1)); then
    local flags=(--mount --pid --kill-child --mount-proc)
    [[ $1 == online ]] || flags+=(--net --uts)
    work=$(mktemp -d)
    chmod 755 "$work"
    work=$work unshare "${flags[@]}" "$0" "${@:2}" || fail "the logs are in $work"
    rm -rf --one-file-system "$work"
    exit
  fi
  [[ $1 == online ]] && return
  hostname localhost
  ip link set lo up
  # Without a second address, getaddrinfo takes IPv4 to be unconfigured.
  ip address add 127.0.0.2/8 dev lo
  unset http_proxy https_proxy all_proxy HTTP_PROXY HTTPS_PROXY ALL_PROXY
}

# await SECONDS COMMAND...
await() {
  local limit=$((SECONDS + $1))
  until "${@:2}" &>/dev/null; do
    ((SECONDS < limit)) || fail "still not so after $1 s: ${*:2}"
    sleep 0.3
  done
}

# expect WHAT WANTED FOUND
expect() {
  [[ $3 == "$2" ]] || fail "$1: wanted '$2', found '$3'"
  echo "ok: $1: $3"
}

# make_site FOLDER PAGES
make_site() {
  local page
  mkdir -p "$1"
  for page in $(seq "$2"); do
    echo "<title>Page $page of $1</title>" >"$1/$page.html"
    echo "<a href=$page.html>$page</a>"
  done >"$1/index.html"
}

# digests FOLDER, of the pages in it.
digests() { find "$1" -name '*.html' -exec sha256sum {} + | cut -d ' ' -f 1 | sort; }
