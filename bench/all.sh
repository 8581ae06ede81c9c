#!/usr/bin/env bash
# Prints our figures beside the peers'. A benchmark whose setting is missing is
# skipped: see README.md.
cd "$(dirname "$0")" || exit
for benchmark in 'check.sh mem2reg 100' 'check.sh sroa 100' 'check.sh indvars 100' proof-shares.sh induction.sh \
  pairs.sh mutations.sh roundtrip.sh transform.sh library.sh scaling.sh sroa.sh indvars.sh statepoints.sh run.sh csmith.sh \
  fuzz-throughput.sh reduce.sh triage.sh report.sh; do
  echo "== $benchmark"
  read -ra words <<<"$benchmark"
  "./${words[0]}" "${words[@]:1}"
done
