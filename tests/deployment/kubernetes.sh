#!/usr/bin/env bash
# Has a real kube-apiserver on loopback validate the CronJob; no pod runs: kubernetes.sh PROGRAM
set -euo pipefail
# shellcheck source=tests/deployment/common.sh
source "$(dirname "$0")/common.sh"
require etcd kube-apiserver kubectl openssl ip
program=$(readlink -f "${1:?usage: kubernetes.sh PROGRAM}")
isolate offline "$program"
cd "$work"

token=$(openssl rand -hex 16)
kube() {
  kubectl --kubeconfig=/dev/null --cache-dir=cache --server=https://127.0.0.1:18342 \
    --certificate-authority=certs/apiserver.crt --token="$token" "$@"
}

step "Starting $(kube-apiserver --version)"
echo "$token,admin,1,system:masters" >tokens.csv
openssl genrsa -out accounts.key 2048
etcd --listen-client-urls http://127.0.0.1:18340 --advertise-client-urls http://127.0.0.1:18340 \
  --listen-peer-urls http://127.0.0.1:18341 &>etcd.log &
await 120 grep 'ready to serve' etcd.log
kube-apiserver --etcd-servers=http://127.0.0.1:18340 --bind-address=127.0.0.1 \
  --advertise-address=127.0.0.1 --endpoint-reconciler-type=none --secure-port=18342 \
  --cert-dir=certs --token-auth-file=tokens.csv --service-account-issuer=test \
  --service-account-key-file=accounts.key --service-account-signing-key-file=accounts.key \
  &>apiserver.log &
await 300 kube get namespace default
kube label namespace default pod-security.kubernetes.io/warn=restricted

step "A CronJob for 1,000 sites"
mkdir sites
count=0
for name in {1..996} '항만 공사' 'a: "b" #c' "it's" "\$(HOME)"; do
  printf '%s\n' "url = 'http://127.0.0.1:9/'" "archive = 'archives/$((++count))'" >"sites/$name.toml"
done
"$program" schedule --for kubernetes --image localhost/sitekeep:1 sites >cronjob.yaml
kube apply --validate=strict --warnings-as-errors --filename=cronjob.yaml
kube create job --from=cronjob/sitekeep --validate=strict --warnings-as-errors tonight

# The server drops, without a word, fields whose feature it lacks.
field() { kube get job tonight --output="jsonpath={.spec.$1}"; }
expect "mode" Indexed "$(field completionMode)"
expect "completions" 1000 "$(field completions)"
expect "retries for each site" 6 "$(field backoffLimitPerIndex)"
expect "actions" "Ignore FailIndex" "$(field 'podFailurePolicy.rules[*].action')"
expect "final exits" "[1,2,3]" "$(field 'podFailurePolicy.rules[1].onExitCodes.values')"
expect "the last sites" "a: \"b\" #c.toml it's.toml 항만 공사.toml" \
  "$(field 'template.spec.containers[0].args[-3:]')"

step "The server refuses a wrong one"
sed 's/Indexed/NonIndexed/' cronjob.yaml >wrong.yaml
! kube apply --dry-run=server --filename=wrong.yaml 2>refusal.log || fail "it was accepted"
grep -q 'requires indexed completion mode' refusal.log
step passed
