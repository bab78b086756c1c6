#!/usr/bin/env bash
# Times sitekeep beside its peers on loopback: bench.sh PROGRAM [PART...]
# docs/performance.md describes the parts. ROUNDS sets the runs for each median.
set -euo pipefail

# The manuals link outwards, so everything runs where there is no way out.
if [[ -z ${SITEKEEP_BENCH_INSIDE-} ]]; then
  unshare=(unshare --net)
  ((EUID == 0)) || unshare+=(--map-root-user)
  SITEKEEP_BENCH_INSIDE=1 exec "${unshare[@]}" "$0" "$@"
fi
ip link set lo up
unset http_proxy https_proxy all_proxy HTTP_PROXY HTTPS_PROXY ALL_PROXY

program=$(readlink -f "$1")
shift
(($# > 0)) || set -- python httrack jdk latency https history reading erase status ledger years audit render cms large
rounds=${ROUNDS:-5}
here=$(dirname "$(readlink -f "$0")")
work=$(mktemp -d)
cp "$(dirname "$0")/nginx.conf" "$work"
cd "$work"
mkdir times
openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=bench -addext subjectAltName=IP:127.0.0.1 \
  -keyout server.key -out server.pem 2>/dev/null
/usr/sbin/nginx -p "$work" -c nginx.conf -e stderr &
server=$!
trap 'kill "$server"; rm -rf "$work"' EXIT
until [[ -s nginx.pid ]]; do sleep 0.1; done

with_browser=("$program" capture --concurrency 16 --no-offsite-assets --quiet --archive archive)
capture=("${with_browser[@]}" --no-render) # As the peers, which run no script.
wget2=(wget2 -q -r -l 0 -p --max-threads=16 -P site)

# timed NAME COMMAND... notes the wall time and the peak memory. Exit 8 is the wgets' word for a 404.
timed() {
  local start=$EPOCHREALTIME status=0
  /usr/bin/time -q -f %M -o "$work/peak" "${@:2}" >/dev/null || status=$?
  awk -v start="$start" -v end="$EPOCHREALTIME" '{ print end - start, $1 }' "$work/peak" \
    >>"$work/times/$1"
  ((status == 0 || status == 8)) || {
    echo "$1 failed with exit $status" >&2
    exit 1
  }
}

# Moves to an empty folder, with nothing left to write out. Earlier ones stay, since ext4 is slow
# to reuse what was just deleted.
afresh() {
  cd "$(mktemp -d -p "$work")"
  sleep 0.2
  : >"$work/served.log"
  sync -f .
}

# served NAME keeps the paths that the last run got.
served() {
  sleep 0.2
  awk '$1 == 200 { print $2 }' "$work/served.log" | sort -u >"$work/times/$1.urls"
}

median() { sort -n "$work/times/$1" | awk '{ v[NR] = $1 } END { print v[int((NR + 1) / 2)] }'; }
peak_mb() { awk '$2 > most { most = $2 } END { printf "%.0f", most * 1.024 / 1000 }' "$work/times/$1"; }

spread() { sort -n "$work/times/$1" | awk 'NR == 1 { least = $1 } END { printf "%.3f to %.3f", least, $1 }'; }

show() { printf '%-44s %8.3f s (%s) %6d MB\n' "$1" "$(median "$1")" "$(spread "$1")" "$(peak_mb "$1")"; }

# compare OURS THEIRS
compare() {
  local ours=$work/times/$1.urls theirs=$work/times/$2.urls
  show "$1"
  show "$2"
  awk -v a="$(median "$1")" -v b="$(median "$2")" 'BEGIN { printf "  ratio %.2f", a / b }'
  if [[ -f $ours && -f $theirs ]]; then
    printf '; URLs: %d both, %d only ours, %d only theirs' "$(comm -12 "$ours" "$theirs" | wc -l)" \
      "$(comm -23 "$ours" "$theirs" | wc -l)" "$(comm -13 "$ours" "$theirs" | wc -l)"
  fi
  printf '\n\n'
}

# fetching NAME COMMAND...
fetching() {
  afresh
  timed "$@"
  served "$1"
}

bench_python() {
  local url=http://127.0.0.1:18401/ peer
  for _ in $(seq "$rounds"); do
    fetching "python: capture" "${capture[@]}" --report never $url
    fetching "python: wget2" "${wget2[@]}" $url
    fetching "python: wget --warc-file" wget -q -r -l inf -p --warc-file=site $url
  done
  for peer in wget2 "wget --warc-file"; do compare "python: capture" "python: $peer"; done
}

# HTTrack is slow, so it gets one round.
bench_httrack() {
  local url=http://127.0.0.1:18401/
  fetching "httrack: capture" "${capture[@]}" --report never $url
  fetching "httrack: httrack" httrack $url -q -c16 -%c0 -A0 --disable-security-limits
  compare "httrack: capture" "httrack: httrack"
}

bench_jdk() {
  local url=http://127.0.0.1:18402/ ours theirs
  for _ in $(seq "$rounds"); do
    fetching "jdk: capture" "${capture[@]}" --report never $url
    sync -f .
    timed "jdk: unchanged recapture" "${capture[@]}" --report never $url
    fetching "jdk: wget2" "${wget2[@]}" $url
    fetching "jdk: capture with report" "${capture[@]}" $url
    ours=$(readlink -f archive/reports/*.zip)
    sync -f .
    timed "jdk: unchanged recapture with report" "${capture[@]}" $url
    timed "jdk: verify" "$program" verify "$ours"
    timed "jdk: unzip -t of the report" unzip -qt "$ours"
    fetching "jdk: wget2, sha256sum, zip, unzip -t" bash -c "${wget2[*]} $url
      find site -type f -exec sha256sum {} + >sums && zip -qr site.zip site sums && unzip -qt site.zip"
    theirs=$PWD/site.zip
  done
  compare "jdk: capture" "jdk: wget2"
  compare "jdk: unchanged recapture" "jdk: capture"
  compare "jdk: capture with report" "jdk: wget2, sha256sum, zip, unzip -t"
  compare "jdk: unchanged recapture with report" "jdk: capture with report"
  compare "jdk: verify" "jdk: unzip -t of the report"
  printf 'jdk: ZIP sizes: ours %d bytes, theirs %d\n\n' "$(stat -c %s "$ours")" "$(stat -c %s "$theirs")"
}

bench_latency() {
  local url=http://127.0.0.1:18403/
  for _ in $(seq "$rounds"); do
    fetching "20 ms a reply: capture" "${capture[@]}" --report never $url
    fetching "20 ms a reply: wget2" "${wget2[@]}" $url
  done
  compare "20 ms a reply: capture" "20 ms a reply: wget2"
}

bench_https() {
  local url=https://127.0.0.1:18405/
  for _ in $(seq "$rounds"); do
    fetching "https: capture" "${capture[@]}" --report never --ca-file "$work/server.pem" $url
    fetching "https: wget2" "${wget2[@]}" --no-ocsp --no-check-certificate $url
  done
  compare "https: capture" "https: wget2"
}

bench_history() {
  local url=http://127.0.0.1:18404/2/ night name
  afresh
  for night in $(seq 365); do
    name="history: other captures"
    ((night < 2 || night > 10)) || name="history: captures 2 to 10"
    ((night < 357)) || name="history: captures 357 to 365"
    timed "$name" "${capture[@]}" --report never $url
    ((night > 1)) || "$program" retain --for 7y --reason Benchmark --archive archive >/dev/null
    ((night % 7 != 1)) || "$program" hold "case-$night" --reason Benchmark --archive archive >/dev/null
    ((night % 30 != 1)) || "$program" search page --archive archive >/dev/null
  done
  compare "history: captures 357 to 365" "history: captures 2 to 10"
  for _ in $(seq "$rounds"); do
    timed "history: list" "$program" list --archive archive
    timed "history: history" "$program" history ${url}42 --archive archive
    timed "history: cat" "$program" cat ${url}42 --archive archive
  done
  for name in list history cat; do show "history: $name"; done
  echo
}

# searching NAME QUERY... builds the index of ./archive, and times each query.
searching() {
  local query
  timed "$1: indexing" "$program" search "$2" --archive archive
  show "$1: indexing"
  printf '  the index has %d bytes\n' "$(stat -c %s archive/derived/search.sqlite)"
  for query in "${@:2}"; do
    for _ in $(seq "$rounds"); do timed "$1: search $query" "$program" search "$query" --archive archive; done
    show "$1: search $query"
  done
}

# latency NAME AB_ARGUMENT...
latency() {
  ab -q -k -l -n 500 "${@:2}" | awk -v name="$1" '
    /^Non-2xx/ || (/^Failed/ && $3 > 0) { print name ": " $0; exit 1 }
    /^Requests per second/ { rate = $4 }
    $1 == "95%" { printf "%-44s %6d ms at the 95th percentile, %d a second\n", name, $2, rate }'
}

# serving NAME URL... reads each URL's viewing copy from ./archive, and the URL itself from nginx.
serving() {
  local room url readers
  "$program" serve archive --listen 127.0.0.1:18410 --json >room.json &
  room=$!
  until [[ -s room.json ]]; do sleep 0.1; done
  for url in "${@:2}"; do
    for readers in 1 50; do
      latency "$1: ${url##*/}, $readers at once" -c $readers -H "Authorization: Bearer $(jq -r .token room.json)" \
        "http://127.0.0.1:18410/archive/2999/$url"
      latency "  nginx" -c $readers "$url"
    done
  done
  awk '/^VmHWM/ { printf "  the server peaked at %.0f MB\n", $2 * 1.024 / 1000 }' /proc/$room/status
  kill $room
  wait $room || true
}

bench_reading() {
  local url=http://127.0.0.1:18402/
  afresh
  "${capture[@]}" --report never $url
  searching jdk HashMap '"the specified element"' 'thread safe -deprecated' the
  serving jdk ${url}java.base/java/util/HashMap.html ${url}java.base/java/lang/String.html
  afresh
  "${capture[@]}" --report never http://127.0.0.1:18404/5/
  searching "111,111 pages" 31415 page '"text of page"'
  echo
}

bench_erase() {
  local url=http://127.0.0.1:18401/
  afresh
  for _ in $(seq 365); do "${capture[@]}" --report never $url; done
  timed "erase: one URL from 365 captures" "$program" erase ${url}glossary.html --yes --reason Benchmark --archive archive
  show "erase: one URL from 365 captures"
  searching "python, 365 captures" generator the
  serving "python, 365 captures" ${url}library/json.html
  echo
}

# 200 pages of the Python manual, in four tabs. Peak memory leaves out the browser's.
bench_render() {
  export NODE_PATH=$here/../../build/tools/npm/node_modules
  if [[ ! -d $NODE_PATH/playwright-core ]]; then
    echo "render: skipped, since playwright-core is not installed"
    return
  fi
  local pages=$work/pages.txt ours theirs
  find /usr/share/doc/python3.11/html/ -name '*.html' -size -100k -printf 'http://127.0.0.1:18401/%P\n' |
    sort | sed -n 1,200p >"$pages"
  for _ in $(seq "$rounds"); do
    fetching "render: capture" "${with_browser[@]}" --report never --seeds "$pages" --depth 0 \
      --render --render-tabs 4
    ours=$(find archive/assets -name '*.screenshot.png' | wc -l)
    fetching "render: Playwright" node "$here/playwright_peer.js" "$pages" 4
    theirs=$(find . -name '*.png' | wc -l)
  done
  compare "render: capture" "render: Playwright"
  printf 'render: screenshots: ours %d, theirs %d\n\n' "$ours" "$theirs"
}

bench_cms() {
  if ((EUID != 0)) || [[ ! -d /usr/share/wordpress ]]; then
    echo "cms: skipped, since it needs root and WordPress"
    return
  fi
  "$here/cms.sh" "$program"
  echo
}

bench_large() {
  local pages
  for pages in 5:111,111 6:1,111,111; do
    afresh
    timed "${pages#*:} pages: capture" "${capture[@]}" --report never "http://127.0.0.1:18404/${pages%:*}/"
  done
  compare "1,111,111 pages: capture" "111,111 pages: capture"
  timed "1,111,111 pages: report" "$program" report --archive archive
  timed "1,111,111 pages: verify" "$program" verify archive/reports/*.zip
  show "1,111,111 pages: report"
  show "1,111,111 pages: verify"
}

# Copies of one archive, by hard links, with a month of reports. All but the last are delivered.
bench_status() {
  local url=http://127.0.0.1:18404/2/ site
  afresh
  for _ in $(seq 29); do "${capture[@]}" --deliver delivered $url; done
  "${capture[@]}" $url
  mkdir sites
  for site in $(seq 1000); do cp -al archive "sites/$site"; done
  for _ in $(seq "$rounds"); do timed "status: 1,000 archives" "$program" status sites; done
  show "status: 1,000 archives"
  echo
}

# shellcheck source=tests/bench/years.sh
source "$here/years.sh"

for part in "$@"; do "bench_$part"; done
