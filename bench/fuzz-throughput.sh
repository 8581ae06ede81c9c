#!/bin/bash
# Cases per CPU second of `fuzz`, beside opt transforming `gen`'s output, for each pass. Then the
# quality of the cases, and what a second core brings. CASES sets the size of each run.
# shellcheck source=bench/common.sh
. "$(dirname "$0")/common.sh"
CASES=${CASES:-10000}
PASSES=${PASSES:-mem2reg sroa indvars rewrite-statepoints-for-gc lcssa loop-simplify loop-rotate licm}

fuzz() { "$VERIFY_PASS" fuzz --out "$scratch/fuzz" --seed "$seed" --json "$@"; }
rate() { awk -v n="$CASES" -v s="$1" 'BEGIN { printf "%.0f", n / s }'; }
share() { tail -n 1 "$scratch/out" | jq "100 * .$1 / .cases | . * 10 | round / 10"; }

printf '%-28s %4s %9s %9s %6s %8s %10s\n' pass size fuzz/s opt/s ratio changed% undefined%
for pass in $PASSES; do
  for size in 36 20; do
    # Some seeds hold a function on which opt aborts.
    for seed in $(seq 9); do
      "$VERIFY_PASS" gen "$pass" --seed "$seed" --count "$CASES" --size $size -o "$scratch/cases.ll"
      theirs=$(cpu "$OPT" -S -passes="${pass/#licm/loop-mssa(licm)}" "$scratch/cases.ll" -o /dev/null)
      [ -s "$scratch/err" ] || break
      echo "$OPT, seed $seed: $(head -n 1 "$scratch/err")"
    done
    ours=$(cpu fuzz "$pass" --jobs 1 --cases "$CASES" --size $size)
    changed=$(share changed)
    # A proof does not say whether the source is ever defined; runs do.
    cpu fuzz "$pass" --jobs 1 --cases $((CASES / 10)) --size $size --engine concrete --budget 400 >/dev/null
    printf '%-28s %4s %9s %9s %6s %8s %10s\n' "$pass" $size "$(rate "$ours")" "$(rate "$theirs")" \
      "$(ratio "$theirs" "$ours")" "$changed" "$(share undefined)"
  done
done

for jobs in 1 2; do
  echo "mem2reg, $jobs job(s): $(fuzz mem2reg --jobs $jobs --time 3 | tail -n 1 | jq '.cases / .seconds | round') cases a second"
done

# The same generated functions, checked by a loop of opt and alive-tv.
need ALIVE_TV
for pass in mem2reg sroa indvars licm; do
  ours=$(cpu fuzz "$pass" --opt "$OPT" --jobs 1 --cases 2048 --allow all --time 20)
  ours=$(tail -n 1 "$scratch/out" | jq ".decided / $ours | round")
  loop() {
    for seed in $(seq "${ALIVE_CASES:-30}"); do
      "$VERIFY_PASS" gen "$pass" --seed "$seed" -o "$scratch/src.ll"
      "$OPT" -S -passes="${pass/#licm/loop-mssa(licm)}" "$scratch/src.ll" -o "$scratch/tgt.ll"
      timeout 2 "$ALIVE_TV" --src-unroll=2 --tgt-unroll=2 "$scratch/src.ll" "$scratch/tgt.ll" || true
    done
  }
  theirs=$(cpu loop)
  decided=$(grep -cE "^Transformation (seems to be correct!$|doesn't verify!$)" "$scratch/out" || true)
  echo "$pass under $OPT: $ours decided a second; with alive-tv $(ratio "$decided" "$theirs")"
done
