#!/usr/bin/env bash
# One night as a Slurm job array:  slurm.sh OUT SHARDS [OPTIONS OF NIGHTLY...]
# OUT must be on a file system that the nodes share. A task that is requeued resumes its shard.
#SBATCH --job-name=verify-pass
#SBATCH --requeue
set -euo pipefail
out=${1:?usage: slurm.sh OUT SHARDS [OPTION...]} shards=${2:?how many shards?}

if [[ ${VERIFY_PASS_STAGE:-} == shard ]]; then
  exec verify-pass nightly --out "$out" --night "$NIGHT" --jobs "${SLURM_CPUS_PER_TASK:-1}" \
    --shard "$SLURM_ARRAY_TASK_ID/$shards" "${@:3}"
elif [[ ${VERIFY_PASS_STAGE:-} == report ]]; then
  exec verify-pass report "$out"
fi

export NIGHT=${NIGHT:-$(date -u +%F)}
mkdir -p "$out/logs"
array=$(VERIFY_PASS_STAGE=shard sbatch --parsable --array="1-$shards" --output="$out/logs/%A-%a.log" "$0" "$@")
VERIFY_PASS_STAGE=report sbatch --dependency="afterany:${array%%;*}" --output="$out/logs/%j.log" "$0" "$@"
