#!/usr/bin/env bash
# nights.sh PROGRAM [NODE_MODULES]: captures real platforms with no flags, over quiet nights and edits.
# NODE_MODULES holds Next.js. SITES="django nextjs" runs only those.
set -euo pipefail
# shellcheck source=tests/deployment/common.sh
source "$(dirname "$0")/../deployment/common.sh"
# shellcheck source=tests/real_sites/sites.sh
source "$(dirname "$0")/sites.sh"
# shellcheck source=tests/real_sites/applications.sh
source "$(dirname "$0")/applications.sh"
program=$(readlink -f "$1")
node_modules=$(readlink -m "${2:-/nonexistent}")
isolate offline "$@"
cd "$work"

day=0
# night SITE [FLAG...], where SITE is the name of its address and of its archive.
night() {
  set_day $((++day))
  "$program" capture "${!1}/" --archive "archive-$1" --report never --json "${@:2}" >summary.json ||
    fail "$(cat summary.json)"
}

stored() { jq -r 'select(.state == "stored") | .url' "$(jq -r .manifest summary.json)"; }
real_changes() { jq '.changes | del(.cosmetic) | add // 0' summary.json; }
# The first entry of the last night's diff, without the site's address.
first_entry() { "$program" diff --archive "archive-$1" | awk 'NR == 2 { print $1, $2 }' | sed "s|${!1}||"; }
mentions() { "$program" diff --archive "archive-$1" | grep -cF "$2"; }
first_entry_mentions() {
  "$program" diff --archive "archive-$1" | awk 'NR > 2 && /^[a-z]/ { later = 1 } !later' | grep -cF "$2"
}
marks() { grep -rhoE 'MARK-[a-z]+(-[0-9]+)?' "archive-$1"/{pages,assets} | sort -u | wc -l; }

quiet_nights() {
  local changes=0
  for _ in {1..10}; do
    night "$1"
    changes=$((changes + $(real_changes)))
  done
  expect "changes in ten quiet nights" 0 "$changes"
}

check_wordpress() {
  step WordPress
  start_wordpress "${wordpress#*//}"
  night wordpress
  expect "at most 100 stored URLs" true "$(jq '.counts.stored <= 100' summary.json)"
  expect "posts and pages" 14 "$(stored | grep -cE '/(notice-[0-9]+|fares|offer)/$')"
  quiet_nights wordpress

  in_wordpress <<<"wp_update_post(['ID' => url_to_postid('/notice-3/'), 'post_content' => 'Pier 3 opens at ten.']);"
  night wordpress
  expect "an edited post" "changed /notice-3/" "$(first_entry wordpress)"
  expect "mentions of the edit" 1 "$(mentions wordpress '3 opens at [-nine-]{+ten+}')"

  in_wordpress <<<"wp_insert_post(['post_status' => 'publish', 'post_title' => 'Strike', 'post_content' => 'No boats.']);"
  night wordpress
  expect "a new post" "added /strike/" "$(first_entry wordpress)"

  in_wordpress <<<"wp_delete_post(url_to_postid('/offer/'), true);"
  night wordpress
  expect "a deleted page" "removed /offer/" "$(first_entry wordpress)"

  "$program" capture "$wordpress/fares/" --archive signed-in --report never --login-url /wp-login.php \
    --login-user editor --login-password editor-password >login.log || (($? == 3))
  expect "signed in" 1 "$("$program" cat --text /fares/ --archive signed-in | grep -c 'Howdy, editor')"
}

check_dokuwiki() {
  step DokuWiki
  start_dokuwiki
  night dokuwiki
  expect "at most 100 stored URLs" true "$(jq '.counts.stored <= 100' summary.json)"
  expect "pages and the document" 4 "$(stored | grep -cE 'doku.php\?id=(start|fares|routes)$|fetch.php\?media=rules.pdf$')"
  quiet_nights dokuwiki

  edit_wiki fares "Edition 3."
  night dokuwiki
  expect "an edited page" "changed /doku.php?id=fares" "$(first_entry dokuwiki)"
  expect "changes" 1 "$(real_changes)"
}

check_django() {
  step Django
  start_django
  local login=(--login-url /admin/login/ --login-user clerk --login-password clerk-password)
  night django_admin "${login[@]}"
  expect "at most 300 stored URLs" true "$(jq '.counts.stored <= 300' summary.json)"
  expect "records" 25 "$(marks django_admin)"

  deploy_django
  night django_admin "${login[@]}"
  expect "changes after a restart" 0 "$(real_changes)"

  in_django shell --command "from library.models import Book; Book.objects.filter(pk=7).update(price='13.50')"
  night django_admin "${login[@]}"
  expect "the new price in the first entry" 1 "$(first_entry_mentions django_admin '{+13.50+}')"
}

check_nextjs() {
  step Next.js
  if [[ ! -x $node_modules/.bin/next ]]; then
    echo "skipped: Next.js is not installed, which needs npm"
    return
  fi
  start_nextjs "$node_modules"
  night nextjs
  expect "at most 150 stored URLs" true "$(jq '.counts.stored <= 150' summary.json)"
  expect "pages, with those that only a browser finds" 13 "$(marks nextjs)"

  deploy_nextjs
  night nextjs
  expect "changes after a rebuild" 0 "$(real_changes)"

  sed -i 's/12\.00/13.50/' nextjs/app/prices/page.js
  deploy_nextjs
  night nextjs
  expect "an edited price" "changed /prices" "$(first_entry nextjs)"
}

set_day 0
for site in ${SITES:-wordpress dokuwiki django nextjs}; do "check_$site"; done
