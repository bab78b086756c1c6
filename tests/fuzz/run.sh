#!/usr/bin/env bash
# Fuzzes the parsers with libFuzzer, under ASan and UBSan, for crashes, slow inputs and greedy ones:
#
#   tests/fuzz/run.sh [SECONDS [TARGET…]]      by default, 20 seconds for every target, one on each core
#
# Needs libclang-rt-19-dev, besides what ./run test installs. Corpora, logs and failing
# inputs stay in build-fuzz/. To replay one: FUZZ_TARGET=url build-fuzz/tests/fuzz/fuzzer FILE
set -euo pipefail
cd "$(dirname "$0")/../.."

seconds=${1:-20}
targets=("${@:2}")
fuzzer=build-fuzz/tests/fuzz/fuzzer

cmake -S . -B build-fuzz -G Ninja -DCMAKE_CXX_COMPILER=clang++-19 -DCMAKE_BUILD_TYPE=Fuzz \
  -DCMAKE_CXX_FLAGS="-O1 -w -D_GLIBCXX_ASSERTIONS" -DSITEKEEP_TESTS=ON \
  -DSITEKEEP_SANITIZE=address,undefined,fuzzer-no-link >/dev/null
cmake --build build-fuzz --target fuzzer --parallel 2
((${#targets[@]} > 0)) || mapfile -t targets < <("$fuzzer")

# Under this instrumentation, linear code takes up to half a minute for a megabyte.
fuzz() {
  local folder=build-fuzz/runs/$1
  mkdir -p "$folder/corpus"
  if FUZZ_TARGET=$1 FUZZ_CORPUS=$folder/corpus nice "$fuzzer" "$folder/corpus" \
    -max_total_time="$seconds" -timeout=90 -malloc_limit_mb=256 -artifact_prefix="$folder/" >"$folder/log" 2>&1; then
    echo "$1: $(tail -n 1 "$folder/log")"
  else
    echo "$1: FAILED, see $folder/log"
    return 1
  fi
}

export -f fuzz
export fuzzer seconds
# shellcheck disable=SC2016  # The $1 is the inner shell's.
printf '%s\n' "${targets[@]}" | xargs -n 1 -P "$(nproc)" bash -c 'fuzz "$1"' -
