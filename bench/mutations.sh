#!/usr/bin/env bash
# mutations.sh [OPTION...]: looks for false proofs. Changes one instruction in what each pass makes
# of COUNT generated functions, and puts each mutant before all rungs. Those that are proved go to
# alive-tv too, which has ALIVE_CPU seconds for each. KEEP names a folder for the modules.
# shellcheck source=bench/common.sh
. "$(dirname "$0")/common.sh"
# shellcheck source=bench/relink.sh
. "$root/bench/relink.sh"
COUNT=${COUNT:-260} SIZE=${SIZE:-12} SEED=${SEED:-1} ALIVE_CPU=${ALIVE_CPU:-1} KEEP=${KEEP:-$scratch}
passes=(mem2reg sroa indvars licm loop-rotate lcssa loop-simplify rewrite-statepoints-for-gc)
mkdir -p "$KEEP"
compile "$root/bench/mutate.c" "$scratch/mutate.o"
cc -o "$scratch/mutate" "$scratch/mutate.o" "$build"/libverify-pass-{fuzz,verify,core}.a -lgmp -lm

# Leaves out the few functions in which nothing could be changed.
mutated() {
  awk '/^define/ { match($0, /@[^(]*/); name = substr($0, RSTART + 1, RLENGTH - 1) }
    name { body[FILENAME, name] = body[FILENAME, name] $0 }
    /^}/ { if (FILENAME == ARGV[2] && body[ARGV[1], name] != body[ARGV[2], name]) print name; name = "" }' "$@" | jq -R .
}

for pass in "${passes[@]}"; do
  at=$KEEP/$pass
  "$VERIFY_PASS" gen "$pass" --seed "$SEED" --count "$COUNT" --size "$SIZE" -o "$at.source.ll"
  "$VERIFY_PASS" opt "$pass" "$at.source.ll" -o "$at.right.ll"
  # LLVM refuses the whole module where an assume with bundles has any other condition.
  "$scratch/mutate" "$SEED" <"$at.right.ll" | sed 's/assume(i1 [^)]*) \[/assume(i1 true) [/' >"$at.mutant.ll"
  { "$VERIFY_PASS" compare "$at.source.ll" "$at.mutant.ll" --engine cross-check --json "$@" || true; } |
    jq -c --arg pass "$pass" --slurpfile names <(mutated "$at.right.ll" "$at.mutant.ll") \
      'select(.function | IN($names[])) | .pass = $pass' >"$at.jsonl"
  echo "$pass: $(verdicts <"$at.jsonl")"
  cat "$at.jsonl" >>"$scratch/all"
done
jq -r 'select(.verdict == "error") | "ERROR: \(.pass) @\(.function): \(.reason)"' "$scratch/all" | tee "$scratch/errors"
echo "$(wc -l <"$scratch/all") mutants: $(verdicts <"$scratch/all")"

# alive-tv has no statepoints, and its own reading of uninitialized memory: judge what it reports.
if [ -x "${ALIVE_TV:-}" ]; then
  jq -r 'select(.verdict | IN("proved", "unchanged")) | select(.pass | test("statepoints") | not) |
    "\(.pass) \(.function)"' "$scratch/all" | while read -r pass name; do
    at=$KEEP/$pass
    (ulimit -t "$ALIVE_CPU"; "$ALIVE_TV" --quiet --func="$name" --disable-undef-input \
      --src-unroll=2 --tgt-unroll=2 \
      "$at".{source,mutant}.ll || :) >"$scratch/alive" 2>&1
    if grep -q '^ *1 incorrect' "$scratch/alive"; then
      echo "DISPUTED: $pass @$name: $(grep -m1 -i 'error\|verify' "$scratch/alive")" >&2
      echo '{"verdict": "disputed"}'
    elif grep -q '^ *1 correct' "$scratch/alive"; then
      echo '{"verdict": "agreed"}'
    else
      echo '{"verdict": "undecided"}'
    fi
  done | verdicts | sed 's/^/alive-tv on the proved ones: /'
fi
[ ! -s "$scratch/errors" ]
