#!/bin/bash
# Triage: 40 failures from each of 5 mutants of the passes' sources are reduced and filed in one
# folder. Each mutant's signatures are listed, with how many of its findings are new.
# triage.sh [PASS...] draws the mutants from these passes in turn, by SEED.
# shellcheck source=bench/common.sh
. "$(dirname "$0")/common.sh"
# shellcheck source=bench/reduce-cases.sh
. "$root/bench/reduce-cases.sh"
(($#)) || set -- mem2reg sroa sroa indvars licm
passes=("$@")
CACHE=${CACHE:-$scratch}
mkdir -p "$CACHE"

for index in 0 1 2 3 4; do
  pass=${passes[index % $#]} mutant=$CACHE/mutant$index
  if [ ! -d "$mutant.raw" ]; then
    "$VERIFY_PASS" gen "$pass" --seed $((${SEED:-1} + index)) --count 600 -o "$scratch/cases.ll"
    make_mutant "$pass" $((100 * ${SEED:-1} + index)) "$mutant" "$scratch/cases.ll" 40 >"$mutant.change"
    "$mutant" "$pass" "$scratch/cases.ll" --engine lockstep,concrete --budget 4 --jobs 1 --save "$mutant.raw" >/dev/null || true
  fi
  compile "$mutant.c" "$mutant.o"
  relink "$mutant" "$mutant.o"
  before=$(find "$scratch" -path '*/findings/*' | wc -l)
  find "$mutant.raw" -name '*-refuted-*' | sort | sed -n 1,40p | while read -r file; do
    "$mutant" reduce "$pass" "$file" --save "$scratch/findings" --json | jq -r .signature || echo "does not fail again"
  done | sort | uniq -c | sort -rn >"$scratch/signatures"
  echo "$(cat "$mutant.change"): $(($(find "$scratch" -path '*/findings/*' | wc -l) - before)) new findings"
  cat "$scratch/signatures"
done
echo "200 failures, $(find "$scratch/findings" -type f | wc -l) findings"
