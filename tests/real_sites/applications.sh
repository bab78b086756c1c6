# shellcheck shell=bash
# A Next.js shop and Django's admin with a little content, in the current folder. Each word that
# begins with MARK- stands in one place, so they count what a capture holds.

nextjs=http://127.0.0.1:8083
django=http://127.0.0.1:8084
# shellcheck disable=SC2034 # nights.sh finds it by its name.
django_admin=$django/admin
# shellcheck disable=SC2154 # From common.sh.
applications=$source_tree/tests/real_sites

stop_server() {
  [[ -n ${server-} ]] || return 0
  kill "$server"
  wait "$server" || true
  server=
}

# Builds the shop afresh, as a deployment does, and serves it.
deploy_nextjs() {
  stop_server
  rm -rf nextjs/.next
  export NEXT_TELEMETRY_DISABLED=1
  (cd nextjs && node_modules/.bin/next build) &>>nextjs.log || fail "Next.js could not build the shop"
  (cd nextjs && exec node_modules/.bin/next start --hostname 127.0.0.1 --port "${nextjs##*:}") &>>nextjs.log &
  server=$!
  await 60 curl --fail "$nextjs"
}

# start_nextjs NODE_MODULES
start_nextjs() {
  cp -R "$applications/nextjs" nextjs
  cp -a "$1" nextjs/node_modules
  deploy_nextjs
}

in_django() { /usr/bin/python3 django/manage.py "$@"; }

deploy_django() {
  stop_server
  /usr/bin/python3 django/manage.py runserver --noreload --insecure "${django#*//}" &>>django.log &
  server=$!
  await 30 curl --fail "$django/admin/login/"
}

start_django() {
  cp -R "$applications/django" django
  in_django migrate --run-syncdb &>>django.log
  in_django shell --command 'from library.models import fill; fill()' &>>django.log
  deploy_django
}
