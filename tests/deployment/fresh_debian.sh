#!/usr/bin/env bash
# Follows the README, and installs the .deb, in minimal Debian 12 roots: fresh_debian.sh [DEB]
# Given a .deb, it tests only that. BASE may name a root that debootstrap made earlier.
set -euo pipefail
# shellcheck source=tests/deployment/common.sh
source "$(dirname "$0")/common.sh"
require debootstrap git python3
isolate online "$@"

# new_root NAME makes the root that `as` works in. It has one ordinary user.
new_root() {
  root=$work/$1
  cp -a "$BASE" "$root"
  # sudo needs the root to be a mount of its own.
  mount --bind "$root" "$root"
  mount -t proc proc "$root/proc"
  as root 'useradd --create-home ann'
}

# as USER COMMANDS
as() {
  chroot "$root" env -i PATH=/usr/sbin:/usr/bin runuser --login "$1" \
    --shell /bin/bash --command "set -euo pipefail; $2" </dev/null
}

apt_install() {
  as root "export DEBIAN_FRONTEND=noninteractive; apt-get -qq update
           apt-get -qq install --no-install-recommends $*" &>>"$work/apt.log"
}

main_job_runs() {
  as ann "cd \$(mktemp -d); sitekeep capture $site --archive a; sitekeep verify a/reports/*.zip
          cat a/pages/*/fares__*.html >/tmp/fares.html"
  cmp "$root/tmp/fares.html" "$source_tree/fixtures/demo-site/fares.html"
}

from_source() {
  new_root source
  apt_install sudo
  echo 'ann ALL=(ALL) NOPASSWD: ALL' >"$root/etc/sudoers.d/ann"
  git clone --quiet "file://$source_tree" "$root/home/ann/sitekeep"
  as root 'chown -R ann: /home/ann'

  step "The README's commands, as a user with sudo"
  as ann 'cd sitekeep; ./run demo' 2>"$work/demo.log" | tee "$work/demo.out"
  grep -q 'The report is' "$work/demo.out"
  as ann "cd sitekeep; ./run capture $site; ./run verify 127.0.0.1_*"

  step "./run package"
  package=$root$(as ann 'cd sitekeep; ./run package' 2>"$work/package.log")

  step "The demo as root, without sudo or Python"
  as root 'SUDO_FORCE_REMOVE=yes apt-get -qq purge sudo python3' &>>"$work/apt.log"
  as root '/home/ann/sitekeep/run demo' &>"$work/root-demo.log"

  step "cmake --install, without the tests' packages; then without the checkout"
  as root '! dpkg --status catch2 &>/dev/null'
  as root 'cmake --install /home/ann/sitekeep/build' >"$work/install.log"
  mv "$package" "$work"
  package=$work/${package##*/}
  rm -rf "$root/home/ann/sitekeep"
  main_job_runs
}

from_package() {
  step "The .deb, where nothing else is installed"
  new_root package
  cp "$package" "$root/tmp/sitekeep.deb"
  apt_install /tmp/sitekeep.deb
  main_job_runs
  expect "files that differ from the package's" "" "$(as root 'dpkg --verify sitekeep')"

  step "Its units, manual page and completions"
  apt_install systemd man-db zsh
  expect "systemd-analyze verify" "" \
    "$(as root 'systemd-analyze verify sitekeep@site.service sitekeep@site.timer 2>&1')"
  as root 'systemd-analyze security --offline=yes --threshold=25 sitekeep@site.service | tail -1'
  as root 'systemd-sysusers; id sitekeep'
  as ann 'man sitekeep | grep -c -e --max-size' >/dev/null
  expect "zsh's completion" _sitekeep \
    "$(as ann "zsh -c 'autoload compinit; compinit; echo \$_comps[sitekeep]'")"

  step "A purge keeps the settings"
  as root "sitekeep init $site --config /etc/sitekeep/site.toml; dpkg --purge sitekeep
           test -f /etc/sitekeep/site.toml; test ! -e /usr/bin/sitekeep" &>"$work/purge.log"
}

if [[ -z ${BASE-} ]]; then
  step debootstrap
  BASE=$work/base
  debootstrap --variant=minbase bookworm "$BASE" >"$work/debootstrap.log"
fi

python3 -u -m http.server --bind 127.0.0.1 --directory "$source_tree/fixtures/demo-site" 0 \
  &>"$work/server.log" &
await 60 grep Serving "$work/server.log"
site=$(grep -o -m 1 'http://[^)]*' "$work/server.log")

package=${1-}
[[ -n $package ]] || from_source
from_package
step passed
