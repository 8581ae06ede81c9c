#!/usr/bin/env bash
# run.sh [PROGRAM.c...]: the CPU time of `verify-pass run`, llubi and LLVM's interpreter on the programs in
# bench/programs, unoptimized and at -O1. A peer that prints something else gets no ratio.
# shellcheck source=bench/common.sh
. "$(dirname "$0")/common.sh"
[ $# -gt 0 ] || set -- "$root"/bench/programs/*.c

# peer NAME COMMAND...
peer() {
  local name=$1 seconds
  shift
  seconds=$(cpu "$@")
  if cmp -s "$scratch/out" "$scratch/expected"; then
    printf '  %s %s s (%sx)' "$name" "$seconds" "$(ratio "$seconds" "$ours")"
  else
    printf '  %s cannot run it' "$name"
  fi
}

for program; do
  for level in -O0 -O1; do
    # LLVM's interpreter lacks most intrinsics, fmuladd among them.
    "${CLANG:-clang-22}" "$level" -ffp-contract=off -fno-builtin -S -emit-llvm "$program" -o "$scratch/p.ll"
    "${CC:-cc}" -ffp-contract=off "$program" -o "$scratch/p" && "$scratch/p" >"$scratch/expected"
    ours=$(for _ in 1 2 3; do cpu "$VERIFY_PASS" run "$scratch/p.ll"; done | sort -n | sed -n 2p)
    cmp "$scratch/out" "$scratch/expected"
    printf '%-10s %s  ours %s s' "$(basename "$program" .c)" "$level" "$ours"
    [ ! -x "${LLUBI:-}" ] || peer llubi "$LLUBI" "$scratch/p.ll"
    peer lli "${LLI:-lli-22}" -force-interpreter "$scratch/p.ll"
    echo
  done
done
