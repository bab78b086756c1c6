#!/usr/bin/env bash
# cms.sh PROGRAM: a first and a quiet night of a WordPress with 2,000 posts, beside wget with WARC.
set -euo pipefail
# shellcheck source=tests/deployment/common.sh
source "$(dirname "$0")/../deployment/common.sh"
# shellcheck source=tests/real_sites/sites.sh
source "$(dirname "$0")/../real_sites/sites.sh"
program=$(readlink -f "$1")
isolate offline "$@"
cd "$work"

# A page cache stands in front, so that PHP does not take the crawlers' cores.
cat >nginx.conf <<CONF
load_module /usr/lib/nginx/modules/ngx_http_echo_module.so;
daemon off; master_process off; pid nginx.pid;
events {}
http {
  client_body_temp_path tmp; proxy_temp_path tmp; fastcgi_temp_path tmp;
  uwsgi_temp_path tmp; scgi_temp_path tmp;
  proxy_cache_path cache keys_zone=pages:20m inactive=1d;
  access_log served.log;
  server {
    listen ${wordpress#*//};
    location / { echo_sleep 0.02; echo_exec @cms; }
    location @cms {
      proxy_pass http://127.0.0.1:8091;
      proxy_set_header Host \$http_host;
      proxy_cache pages;
      proxy_cache_valid 200 301 404 1d;
      proxy_ignore_headers Cache-Control Expires Vary;
    }
  }
}
CONF
nginx -p "$work" -c nginx.conf -e stderr 2>nginx.log &
set_day 0
start_wordpress 127.0.0.1:8091
in_wordpress <<'PHP'
wp_defer_term_counting(true);
$wpdb->query('START TRANSACTION');
foreach (range(13, 2000) as $n) wp_insert_post(['post_status' => 'publish', 'post_title' => "Notice $n",
  'post_name' => "notice-$n", 'post_content' => str_repeat("Pier $n opens at nine. ", 100),
  'post_date' => date('Y-m-d H:i:s', time() - $n * 3600)]);
$wpdb->query('COMMIT');
wp_defer_term_counting(false);
PHP
find cache -type f -delete

ours=("$program" capture "$wordpress/" --report never --quiet)
# wget is told to leave out the views that sitekeep leaves out by itself, and short links too.
theirs=(wget -q -r -l inf -p --delete-after --reject-regex 'wp-json|/feed/|[?]p=|replytocom|xmlrpc|wp-login'
  "$wordpress/")

# night NAME FOLDER COMMAND...
night() {
  local before start status=0
  mkdir -p "$2"
  before=$(du -sb "$2" | cut -f1)
  : >served.log
  start=$EPOCHREALTIME
  "${@:3}" || status=$?
  ((status == 0 || status == 8)) || fail "$1 ended with exit $status"
  awk -v start="$start" -v end="$EPOCHREALTIME" -v bytes=$(($(du -sb "$2" | cut -f1) - before)) \
    '$7 ~ /^\/notice-[0-9]+\/$/ { ++posts } END { print end - start, NR, posts, bytes / 1e6 }' \
    served.log >>"times/$1"
}

mkdir times
"${ours[@]}" --archive warming --no-render
for round in $(seq "${ROUNDS:-5}"); do
  warcs=warcs-$round
  night "first capture" "archive-$round" "${ours[@]}" --archive "archive-$round"
  night "quiet capture" "archive-$round" "${ours[@]}" --archive "archive-$round"
  night "first capture, no browser" "plain-$round" "${ours[@]}" --archive "plain-$round" --no-render
  night "quiet capture, no browser" "plain-$round" "${ours[@]}" --archive "plain-$round" --no-render
  night "first wget --warc-file" "$warcs" "${theirs[@]}" --warc-file="$warcs/first" --warc-cdx
  night "quiet wget --warc-dedup" "$warcs" "${theirs[@]}" --warc-file="$warcs/quiet" --warc-dedup="$warcs/first.cdx"
done
for file in times/*; do
  sort -n "$file" | awk -v name="cms: ${file#*/}" '{ row[NR] = $0; time[NR] = $1 }
    END { $0 = row[int((NR + 1) / 2)]
      printf "%-32s %6.1f s (%.1f to %.1f) %6d requests, %d posts, %6.1f MB stored\n", name, $1, time[1], time[NR], $2, $3, $4 }'
done
