#!/usr/bin/env bash
# scaling.sh [SHAPE:SIZE...]: how time and memory grow from a tenth of each shape to all of it, for
# reading, each pass, each pass with its lockstep proof, and reduction: of a planted fault, and under
# a script. PASSES narrows the rows.
# shellcheck source=bench/common.sh
. "$(dirname "$0")/common.sh"
(($#)) || set -- functions:20000 blocks:100000 one-block:100000 phi-chain:30000 slots:10000 loops:5000 nest:100 counters:10000 exits:10000 switch:10000 array:10000 \
  long-lives:10000 lagging:10000 places:10000 references:10000 roots:10000

# measure COMMAND...: prints the least CPU seconds of three runs, and the peak MB.
measure() {
  local seconds
  seconds=$(for _ in 1 2 3; do
    cpu /usr/bin/time -q -f %M -o "$scratch/peak" timeout "${CAP:-20}" "$VERIFY_PASS" "$@"
  done | sort -n | head -n 1)
  echo "$seconds $(($(cat "$scratch/peak") / 1024))"
}

grow() {
  local small large
  read -ra small < <(measure "$@" "$scratch/small.$form.ll")
  read -ra large < <(measure "$@" "$scratch/large.$form.ll")
  printf '  %7s s %5sx %5s MB %5sx' "${large[0]}" "$(ratio "${large[0]}" "${small[0]}")" "${large[1]}" "$(ratio "${large[1]}" "${small[1]}")"
}

cc -shared -fPIC -O1 -I "$root" "$root/tests/lit/reduce/Inputs/mutants.c" -o "$scratch/mutants.so"

# reduce LABEL OPTION...
reduce() {
  printf '%-17s %-26s' "$entry" "$1"
  form=select grow reduce "${@:2}" --json
  jq -sr 'if length == 0 then "  FAILED" else .[0] | "  \(.instructions) instructions in \(.trials) trials" end' "$scratch/out"
}

printf '%-17s %-27s %-33s %s\n' shape pass transform 'transform and prove'
for entry; do
  for size in small:$((${entry#*:} / 10)) "large:${entry#*:}"; do
    awk -v shape="${entry%:*}" -v n="${size#*:}" -f "$root/bench/shapes.awk" >"$scratch/${size%:*}.slots.ll"
    awk -v shape="${entry%:*}" -v n="${size#*:}" -v select=1 -f "$root/bench/shapes.awk" >"$scratch/${size%:*}.select.ll"
    "$VERIFY_PASS" opt mem2reg "$scratch/${size%:*}.slots.ll" -o "$scratch/${size%:*}.ssa.ll"
  done
  for pass in ${PASSES:-verify mem2reg sroa lcssa loop-simplify loop-rotate licm indvars rewrite-statepoints-for-gc reduce}; do
    if [ "$pass" = reduce ]; then
      reduce reduce arm --load "$scratch/mutants.so"
      reduce 'reduce --test' --test grep --test-arg select
      continue
    fi
    form=ssa
    [[ " verify mem2reg sroa " != *" $pass "* ]] || form=slots
    printf '%-17s %-26s' "$entry" "$pass"
    grow opt "$pass" -o /dev/null
    grow "$pass" --engine lockstep --jobs 1 --timeout "${CAP:-20}" --json
    echo "  $(verdicts <"$scratch/out")"
  done
done
