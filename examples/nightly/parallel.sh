#!/usr/bin/env bash
# One night in shards under GNU Parallel:  parallel.sh OUT SHARDS [OPTIONS OF NIGHTLY...]
# For several machines with a shared OUT, set PARALLEL="--sshloginfile hosts --workdir .".
set -uo pipefail
out=${1:?usage: parallel.sh OUT SHARDS [OPTION...]} shards=${2:?how many shards?}
night=${NIGHT:-$(date -u +%F)}

seq "$shards" | parallel --quote --line-buffer \
  verify-pass nightly --out "$out" --night "$night" --jobs 1 --shard "{}/$shards" "${@:3}"
failed=$?
verify-pass report "$out" && ((failed == 0))
