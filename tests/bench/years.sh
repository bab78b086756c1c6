# shellcheck shell=bash disable=SC2154  # bench.sh reads this file, and sets what it uses.
# The parts that need an archive with a long past: years, audit and ledger.
# PAGES, NIGHTS and ENTRIES make them smaller.

site_pages=${PAGES:-2000}
nights=${NIGHTS:-366}
edited_url=http://127.0.0.1:18406

# write_pages FIRST LAST adds pages of 20 kB to the site, and links to them from its home page.
write_pages() {
  awk -v site="$work/edited" -v first="$1" -v last="$2" -v pages="$site_pages" 'BEGIN {
    srand(first + 1)
    for (page = first; page <= last; page++) {
      file = site "/" page ".html"
      printf "<title>Page %d</title><link rel=stylesheet href=style.css><h1>Page %d</h1>\n", page, page >file
      for (line = 0; line < 40; line++) {
        printf "<p><a href=%d.html>More</a>", rand() * pages >file
        for (word = 0; word < 60; word++) printf " word%d", rand() ^ 3 * 5000 >file
        print "</p>" >file
      }
      close(file)
      printf "<a href=%d.html>Page %d</a>\n", page, page >>(site "/index.html")
    }
  }'
}

day_of() { date -ud "2024-12-30 +$1 days" +%F; }

# clock_for NIGHT HOUR sets `clock` to the words that run a command at that time. Night 2 is the
# first of 2025. The files keep their true times, by which sitekeep knows that they are unchanged.
clock_for() {
  clock=(env TZ=UTC LD_PRELOAD="/usr/\$LIB/faketime/libfaketime.so.1" FAKETIME_DONT_FAKE_MONOTONIC=1
    NO_FAKE_STAT=1 FAKETIME="@$(day_of "$1") $2:00:00")
}

# note_sizes NIGHT keeps what `du` says of each of the archive's folders.
note_sizes() { (cd archive && du -sB1 -- *) >"sizes-$1"; }
size_after() { awk '{ sum += $1 } END { printf "%.0f", sum }' "sizes-$1"; }

# Makes $work/years/archive, unless an earlier part has: a site with five edits a day, each
# reviewed, and a new page on five days of the week, captured with the settings that `init` writes.
live_through_years() {
  if [[ -d $work/years ]]; then
    cd "$work/years" || exit
    return
  fi
  mkdir "$work/years" "$work/edited"
  cd "$work/years" || exit
  local night page edited next=$site_pages
  write_pages 0 $((site_pages - 1))
  echo 'body { font-family: sans-serif }' >"$work/edited/style.css"
  clock_for 0 00
  "${clock[@]}" openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=bench -days 3650 \
    -keyout key.pem -out certificate.pem 2>/dev/null
  "${clock[@]}" "$program" init $edited_url/ --archive archive >/dev/null
  printf 'sign-key = "key.pem"\nsign-cert = "certificate.pem"\n' >>site.toml
  mkdir -p archive/captures
  "${clock[@]}" "$program" retain --for 7y --reason Benchmark --config site.toml >/dev/null
  for night in $(seq "$nights"); do
    edited=()
    ((night == 1)) || for page in 0 1 2 3 4; do edited+=($(((night * 5 + page) % site_pages))); done
    for page in "${edited[@]}"; do
      echo "<p>The fee of page $page is $night euros.</p>" >>"$work/edited/$page.html"
    done
    if ((night > 1 && night % 7 < 5)); then
      write_pages "$next" "$next"
      next=$((next + 1))
    fi
    clock_for "$night" 02
    /usr/bin/time -f "$night %e %U %S" -a -o nights "${clock[@]}" "$program" capture --config site.toml --quiet
    clock_for "$night" 09
    for page in "${edited[@]}"; do
      "${clock[@]}" "$program" review "/$page.html" --as approved --config site.toml >/dev/null
    done
    ((night > 2 && night != 4 && night != nights)) || note_sizes "$night"
  done
}

# median_night FIRST LAST EXPRESSION, in which $2 is the wall time and $3 + $4 the processor's.
median_night() {
  awk -v first="$1" -v last="$2" "\$1 >= first && \$1 <= last { print $3 }" nights | sort -n |
    awk '{ v[NR] = $1 } END { print v[int((NR + 1) / 2)] }'
}

# shellcheck disable=SC2016  # The $ are awk's.
bench_years() {
  local night kind late=$((nights - 8))
  live_through_years
  for night in 1 2 "$nights"; do
    printf 'years: after night %-4d %10.1f MB\n' "$night" "$(size_after "$night")e-6"
  done
  # By night 4, reports/ has as many reports as it keeps.
  echo "years: the growth of a night, from night 4 on"
  awk -v nights=$((nights - 4)) 'NR == FNR { before[$2] = $1; next }
    $1 != before[$2] { printf "  %-21s %10.1f kB\n", $2, ($1 - before[$2]) / nights / 1e3 }' sizes-4 "sizes-$nights"
  awk -v early="$(size_after 4)" -v now="$(size_after "$nights")" -v nights="$nights" 'BEGIN {
    printf "years: after seven years %9.2f GB at that rate (the target is 12)\n",
      (now + (now - early) / (nights - 4) * (2557 - nights)) / 1e9 }'
  clock_for "$nights" 12
  "${clock[@]}" "$program" status archive --json | jq -r '.sites[0].size | "\(.bytes) \(.at_end_of_retention // 0)"' |
    awk '{ printf "years: status predicts %11.2f GB, and gives the size as %.1f MB\n", $2 / 1e9, $1 / 1e6 }'
  for kind in 'wall:$2' 'processor:$3 + $4'; do
    awk -v kind="${kind%:*}" -v late=$late -v nights="$nights" \
      -v second="$(median_night 2 2 "${kind#*:}")" -v early="$(median_night 2 10 "${kind#*:}")" \
      -v last="$(median_night $late "$nights" "${kind#*:}")" 'BEGIN {
      printf "years: %s time of nights %d to %d: %.2f s; of nights 2 to 10: %.2f s; ratio %.2f", kind, late, nights, last, early, last / early
      printf " (the target is 1.2); night 2 alone: %.2f s\n", second }'
  done
  echo
}

bench_audit() {
  live_through_years
  for _ in $(seq "$rounds"); do
    timed "audit: a year of $site_pages pages" "$program" audit archive --from 2025 --to 2025 --output audit.zip --overwrite
    timed "audit: verify" "$program" verify audit.zip
  done
  show "audit: a year of $site_pages pages"
  show "audit: verify"
  printf '  %d MB\n\n' $(($(stat -c %s audit.zip) / 1000000))
}

# Two archives of one site, which differ only in the number of reviews in their ledgers.
bench_ledger() {
  local url=http://127.0.0.1:18404/2/ many=${ENTRIES:-10000} count job
  afresh
  for count in 10 "$many"; do
    mkdir "$count" && cd "$count" || exit
    "${capture[@]}" --report never $url
    "$program" retain --for 7y --reason Benchmark --archive archive >/dev/null
    for _ in $(seq 2 "$count"); do "$program" review $url --as approved --archive archive; done >/dev/null
    cd ..
  done
  sync -f .
  for _ in $(seq "$rounds"); do
    for count in 10 "$many"; do
      cd "$count" || exit
      timed "ledger: review, $count entries" "$program" review $url --as approved --archive archive
      timed "ledger: capture, $count entries" "${capture[@]}" --keep-reports 1 $url
      timed "ledger: status, $count entries" "$program" status archive
      cd ..
    done
  done
  for job in review capture status; do compare "ledger: $job, $many entries" "ledger: $job, 10 entries"; done
}
