#!/usr/bin/env bash
# Usage: check_objects.sh BACKEND OBJECT...
set -euo pipefail
backend=$1
shift

if [[ $backend == gpu ]]; then
  grep -aq 'fma\.rn\.f32' "$@" || { echo "no PTX found"; exit 1; }
  # ptxas may fuse an add or multiply that has no rounding suffix.
  if grep -aohE '\b(add|sub|mul|mad)\.f(32|64)|\.approx\.|\.ftz\.|div\.full' "$@" | sort | uniq -c; then
    echo "these instructions can give other bits than the CPU"
    exit 1
  fi
else
  # A symbol that another backend defines too could win the link with the wrong instructions.
  symbols=$(nm --demangle --defined-only --extern-only "$@" | grep -E '^[0-9a-f]+ [TW] ')
  if grep -vE "ecotope::($backend::|entry<)" <<<"$symbols"; then
    echo "these functions were not inlined; mark them ECOTOPE_FN"
    exit 1
  fi
fi
