#!/usr/bin/env bash
# Captures 50 loopback sites on a real Slurm with two nodes, and kills one midway: slurm.sh PROGRAM
set -euo pipefail
shopt -s nullglob
# shellcheck source=tests/deployment/common.sh
source "$(dirname "$0")/common.sh"
require munged slurmctld slurmd sbatch python3 ip
program=$(readlink -f "${1:?usage: slurm.sh PROGRAM}")
isolate offline "$program"
cd "$work"

# Tasks go by the files' names. Task 50 has no site at all.
readonly late=0 gappy=1 dead=50 requeues=4

# add_site NUMBER PORT
add_site() {
  local name
  printf -v name %02d "$1"
  make_site "www/$name" 40
  mkdir -p sites
  printf '%s\n' "url = 'http://127.0.0.1:$2/$name/'" "archive = '../archives/$name'" \
    'delay = 0.1' 'attempts = 2' 'max-size = 5000' >"sites/$name.toml"
}

serve() { python3 -m http.server --bind 127.0.0.1 --directory www "$1" &>"www-$1.log" & }

# A node is a host name and a process namespace, so one signal ends all that runs on it.
start_node() {
  mkdir "$1"
  unshare --uts --pid --kill-child --mount-proc \
    bash -c "hostname $1; slurmd -D -N $1 & wait" &>"$1.log" &
}

start_cluster() {
  echo '127.0.0.1 localhost n1 n2' >hosts
  mount --bind hosts /etc/hosts
  export SLURM_CONF=$work/slurm.conf
  sed "s|WORK|$work|" "$source_tree/tests/deployment/slurm.conf" >"$SLURM_CONF"
  mkdir state
  mungekey --create --keyfile="$work/munge.key"
  munged --foreground --key-file="$work/munge.key" --socket="$work/munge.sock" \
    --pid-file="$work/munge.pid" --seed-file="$work/munge.seed" &>munge.log &
  await 60 test -S munge.sock
  slurmctld -D &>slurmctld.log &
  start_node n1
  start_node n2
  node_two=$!
  await 120 both_nodes_idle
}

both_nodes_idle() { [[ $(sinfo --noheader --format='%D %t') == '2 idle' ]]; }
queue_is_empty() { [[ $(squeue --noheader 2>&1) == '' ]]; }
finished() { compgen -G "$1/captures/*/capture.json" >/dev/null; }

# Sets $victim to an archive that n2 has half written, once a fifth of all are done.
midway() {
  local done=(archives/*/captures/*/capture.json) pages
  ((${#done[@]} >= 10)) || return
  for victim in archives/*; do
    pages=("$victim"/pages/*/*/*)
    ((${#pages[@]} >= 5 && ${#pages[@]} <= 25)) && grep 'on n2' "$victim/.sitekeep-lock" && return
  done
  return 1
}

# fact TASK NAME, from Slurm's record of the task.
fact() { scontrol show job "${job}_$1" | grep -oP "(?<= $2=)[^ :]+"; }

step "Starting 50 sites and $(slurmd -V)"
add_site $late 8001
for number in {1..49}; do add_site "$number" 8000; done
add_site $dead 8002
head -c 9000 /dev/zero >www/01/large.pdf
echo '<a href=large.pdf>Too large</a>' >>www/01/index.html
serve 8000
start_cluster

job=$("$program" schedule --for slurm --requeues $requeues sites | sbatch --parsable)
await 600 midway
kill -KILL "$node_two"
step "Killed n2 while it wrote $victim"
! finished "$victim" || fail "it had finished"
await 120 grep -q . "sitekeep-${job}_$late.log"
serve 8001
await 1200 queue_is_empty

step "Checking what Slurm did"
task=$((10#${victim##*/}))
expect "n2" down "$(sinfo --noheader --nodes=n2 --format=%t | tr -d '*')"
expect "the killed task's restarts, last node and exit" "1 n1 0" \
  "$(fact $task Restarts) $(fact $task BatchHost) $(fact $task ExitCode)"
expect "its resumptions" 1 "$(grep -c 'Resuming capture' "sitekeep-${job}_$task.log")"
expect "the late site was retried, and its exit" "1 0" \
  "$(($(fact $late Restarts) > 0)) $(fact $late ExitCode)"
expect "the restarts and exit of the site with a gap" "0 3" \
  "$(fact $gappy Restarts) $(fact $gappy ExitCode)"
expect "the restarts and exit of the task without a site" "$requeues 75" \
  "$(fact $dead Restarts) $(fact $dead ExitCode)"
echo "resumed after the kill: $(grep -l 'Resuming capture' sitekeep-*.log | wc -l) captures"

step "Checking every archive"
for name in {00..49}; do
  results=(archives/"$name"/captures/* archives/"$name"/reports/*.zip)
  ((${#results[@]} == 2)) || fail "site $name has not one capture and one report"
  "$program" verify "archives/$name" >>verify.log
  "$program" verify "${results[1]}" >>verify.log
  [[ $(digests "archives/$name/pages") == "$(digests "www/$name")" ]] ||
    fail "the pages of site $name differ from those served"
done
step "passed in $SECONDS s"
