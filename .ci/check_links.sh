#!/usr/bin/env bash
# Fails if the README or the manual links to a file that does not exist.
set -euo pipefail
cd "$(dirname "$0")/.."

status=0
while IFS=: read -r page link; do
  target=${link#']('}
  if [[ $target != *://* && ! -e $(dirname "$page")/$target ]]; then
    echo "$page links to $target, which does not exist"
    status=1
  fi
done < <(grep --only-matching '\]([^)#]*' README.md docs/*.md)
exit "$status"
