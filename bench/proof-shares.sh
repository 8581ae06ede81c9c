#!/usr/bin/env bash
# proof-shares.sh [PASS...]: the verdicts of the lockstep prover alone on the real-code workload, for
# our passes and for opt's. The loop passes get the workload after mem2reg, where they have work.
# shellcheck source=bench/common.sh
. "$(dirname "$0")/common.sh"
need WORKLOAD
(($#)) || set -- mem2reg sroa lcssa loop-simplify loop-rotate licm

mkdir "$scratch/ssa"
for file in "$WORKLOAD"/alloca/*.ll; do "$VERIFY_PASS" opt mem2reg "$file" -o "$scratch/ssa/${file##*/}"; done
for pass; do
  folder=$scratch/ssa
  [[ $pass != mem2reg && $pass != sroa ]] || folder=$WORKLOAD/alloca
  seconds=$(cpu "$VERIFY_PASS" "$pass" "$folder" --engine lockstep --jobs 1 --json)
  echo "$pass, ours: $(verdicts <"$scratch/out"); $seconds s"
  cpu "$VERIFY_PASS" "$pass" "$folder" --opt "$OPT" --engine lockstep --jobs 1 --json >/dev/null
  echo "$pass, $OPT's: $(verdicts <"$scratch/out")"
done
# What sroa does beyond mem2reg.
cpu "$VERIFY_PASS" sroa "$scratch/ssa" --engine lockstep --jobs 1 --json >/dev/null
echo "sroa after mem2reg, ours: $(verdicts <"$scratch/out")"
