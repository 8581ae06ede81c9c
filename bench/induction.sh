#!/usr/bin/env bash
# induction.sh [LIBZ3...]: proves our indvars and opt's, on the real-code workload and on LLVM's
# tests, with the built-in choice of Z3 and with each library named. check.sh times it beside alive-tv.
# shellcheck source=bench/common.sh
. "$(dirname "$0")/common.sh"
need WORKLOAD OUTSIDE

# prove LABEL ARGUMENT...
prove() {
  local seconds
  seconds=$(cpu "$VERIFY_PASS" "${@:2}" --engine lockstep,induction --jobs 1 --timeout 600 --json)
  echo "  $1: $(verdicts <"$scratch/out"); $seconds s"
}

for library in "" "$@"; do
  export VERIFY_PASS_Z3=$library
  echo "${library:-the built-in Z3}"
  for folder in "$WORKLOAD/loops" "$OUTSIDE/llvm-tests/IndVarSimplify"; do
    prove "${folder##*/}, ours" indvars "$folder"
    prove "${folder##*/}, $OPT's" indvars "$folder" --opt "$OPT"
  done
done
