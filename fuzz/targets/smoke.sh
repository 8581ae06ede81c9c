#!/bin/bash
# smoke.sh [SECONDS]: builds the targets for both engines and runs each for so long (default: 2).
# It needs build/verify-pass, and fails on any finding.
set -euo pipefail
root=$(cd "$(dirname "$0")/../.." && pwd)
program=${VERIFY_PASS:-$root/build/verify-pass}
out=$(dirname "$program")/fuzz-smoke
rm -rf "$out"
for engine in libfuzzer afl; do
  "$root/fuzz/targets/build.sh" "$engine" "$(dirname "$program")/fuzz-targets" >/dev/null
  # shellcheck disable=SC2016 # the inner shell expands them
  sed -n 's/^TARGET("\([^"]*\)".*/\1/p' "$root/fuzz/harness/targets.def" |
    xargs -P "$(nproc)" -n 1 bash -c \
      'result=$("$0" fuzz "$4" --engine "$1" --time "$2" --jobs 1 --out "$3" 2>&1)
       status=$?; echo "$1 $4: ${result//[[:space:]]/ }"; exit $status' \
      "$program" "$engine" "${1:-2}" "$out"
done
