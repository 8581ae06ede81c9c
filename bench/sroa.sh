#!/usr/bin/env bash
# Counts the slots that sroa leaves, beside opt, and checks four of our passes on LLVM's
# tests. check.sh has the verdicts and times on the real-code workload.
# shellcheck source=bench/common.sh
. "$(dirname "$0")/common.sh"

# slots FOLDER: the allocas in its files, before and after each sroa.
slots() {
  local file
  for file in "$1"/*.ll; do
    "$VERIFY_PASS" opt verify "$file" | sed 's/^/before /'
    "$VERIFY_PASS" opt sroa "$file" | sed 's/^/ours /'
    "$OPT" -S -passes=sroa "$file" | sed 's/^/theirs /'
  done | awk -v folder="${1##*/}" -v opt="$OPT" '/ = alloca / { count[$1]++ }
    END { printf "%s: of %d allocas we leave %d and %s %d\n", folder, count["before"], count["ours"], opt, count["theirs"] }'
}

need WORKLOAD
slots "$WORKLOAD/alloca"
# The loops in $WORKLOAD/loops are rotated and hoisted already, so these start from the plain code.
for pipeline in sroa,loop-rotate,licm sroa,licm; do
  cpu "$VERIFY_PASS" $pipeline --jobs "${JOBS:-1}" --json "$WORKLOAD/alloca" >/dev/null
  for pass in ${pipeline//,/ }; do
    echo "$pass in $pipeline: $(jq -c --arg pass "$pass" 'select(.pass == $pass)' "$scratch/out" | verdicts)"
  done
done
need OUTSIDE
slots "$OUTSIDE/llvm-tests/SROA"

mapfile -t files < <(find "$OUTSIDE/llvm-tests" -name '*.ll' -not -path '*/Rejected/*' | sort; find "$root/tests/cases" -name src.ll | sort)
for pass in ${PASSES:-sroa licm loop-rotate rewrite-statepoints-for-gc}; do
  refused=0
  for file in "${files[@]}"; do
    { "$VERIFY_PASS" opt "$pass" "$file" | "$OPT" -passes=verify -disable-output; } 2>/dev/null ||
      { refused=$((refused + 1)); echo "$pass: refused: $file"; }
  done
  seconds=$(cpu "$VERIFY_PASS" "$pass" --jobs "${JOBS:-1}" --json "${files[@]}")
  echo "$pass on ${#files[@]} files: $OPT refuses $refused outputs; $(verdicts <"$scratch/out"); $seconds s"
  jq -r 'select(.verdict | test("refuted|invalid|crashed|error")) | "  \(.verdict): \(.file) \(.function)"' "$scratch/out"
done
