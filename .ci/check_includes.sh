#!/usr/bin/env bash
# Fails if a source file lies in no room, or includes a room that CMakeLists.txt does not give it.
# The headers in storage/record/raw/ read past the Snapshot, so only storage/ may include them.
set -euo pipefail
cd "$(dirname "$0")/.."

# shellcheck disable=SC2016  # The $ are awk's.
find cli common crawler report server storage -name '*.[ch]pp' -not -path cli/main.cpp -print0 |
  xargs -0 awk '
    function room_of(path, parts) {
      split(path, parts, "/")
      return parts[1] in name ? parts[1] : parts[1] "/" parts[2]
    }
    function refuse(message) { print FILENAME ":" FNR ": " message; failed = 1 }
    FILENAME == "CMakeLists.txt" {
      if (!sub(/^room\(/, "")) next
      while (!sub(/\).*/, "") && (getline more) > 0) $0 = $0 " " more
      name[$1] = $1
      sub(/.*\//, "", name[$1])
      for (word = 2; word <= NF; ++word) uses[$1, $word] = 1
      next
    }
    FNR == 1 && !((own = room_of(FILENAME)) in name) { refuse("lies in no room"); nextfile }
    /^#include "/ && split($0, quoted, "\"") && quoted[2] !~ /^embedded\// {
      other = room_of(quoted[2])
      if (other != own && !(other in name && (own, name[other]) in uses))
        refuse(own " does not name the room of " quoted[2] " among those that it USES")
      if (quoted[2] ~ /^storage\/record\/raw\// && own !~ /^storage\//)
        refuse(own " must read through the Snapshot, and not through " quoted[2])
    }
    END { exit failed }' CMakeLists.txt
