#!/usr/bin/env bash
# statepoints.sh [FAULTS]: the statepoint rewrite beside opt's. Verdicts, relocations, LLVM's
# safepoint verifier and llc on LLVM's tests; one very large function; and planted faults.
# shellcheck source=bench/common.sh
. "$(dirname "$0")/common.sh"
pass=rewrite-statepoints-for-gc
LLC=${LLC:-llc-22}

awk 'BEGIN {
  print "declare void @collect()\ndeclare void @use(ptr addrspace(1)) \"gc-leaf-function\""
  printf "define void @large("
  for (i = 0; i < 100; i++) printf "%sptr addrspace(1) %%r%d", i ? ", " : "", i
  print ") gc \"statepoint-example\" {"
  for (i = 0; i < 2000; i++) print "  call void @collect()"
  for (i = 0; i < 100; i++) printf "  call void @use(ptr addrspace(1) %%r%d)\n", i
  print "  ret void\n}"
}' >"$scratch/large.ll"
ours=$(cpu "$VERIFY_PASS" opt $pass "$scratch/large.ll")
theirs=$(cpu "$OPT" -S -passes=$pass "$scratch/large.ll")
seconds=$(cpu "$VERIFY_PASS" $pass --json "$scratch/large.ll")
echo "2,000 safepoints, 100 references: $ours s, $OPT $theirs s ($(ratio "$theirs" "$ours")x); $(verdicts <"$scratch/out") in $seconds s"

need OUTSIDE
tests=$OUTSIDE/llvm-tests/RewriteStatepointsForGC
mkdir "$scratch/sources" "$scratch/ours" "$scratch/theirs"
passes() { ("$@" >/dev/null; exit) 2>/dev/null && echo 1 || echo 0; }
for file in "$tests"/*.ll; do
  name=${file##*/}
  [ "$(passes "$OPT" -S -passes=$pass "$file" -o "$scratch/theirs/$name")" = 1 ] || { rm -f "$scratch/theirs/$name"; continue; }
  cp "$file" "$scratch/sources"
  "$VERIFY_PASS" opt $pass "$file" -o "$scratch/ours/$name"
  printf '%s' "$name"
  for output in "$scratch/ours/$name" "$scratch/theirs/$name"; do
    printf ' %s' "$(grep -c 'call .*gc\.relocate' "$output")" \
      "$(passes "$OPT" -disable-output -passes='verify<safepoint-ir>' "$output")" \
      "$(passes "$LLC" -o - "$output")"
  done
  echo
done | awk -v opt="$OPT" '
  { for (i = 2; i <= 7; i++) sum[i] += $i }
  $3 < $6 || $4 < $7 { print "only the output of " opt " is accepted: " $1 }
  END { printf "%d files, ours and %s: %d and %d relocations; %d and %d pass the safepoint verifier; %d and %d compile\n",
          NR, opt, sum[2], sum[5], sum[3], sum[6], sum[4], sum[7] }'
cpu "$VERIFY_PASS" $pass --json "$tests" >/dev/null
echo "ours: $(verdicts <"$scratch/out")"
cpu "$VERIFY_PASS" $pass --opt "$OPT" --json "$scratch/sources" >/dev/null
echo "$OPT's: $(verdicts <"$scratch/out")"

# A planted fault may be harmless: no run reaches it, or the other reference is the same one. Those
# that are proved get the concrete runs as well.
faults=${1:-500}
"$VERIFY_PASS" gen $pass --seed 1 --count $((2 * faults)) -o "$scratch/random.ll"
"$VERIFY_PASS" opt $pass "$scratch/random.ll" |
  awk -v seed=1 -v limit="$faults" -v report="$scratch/planted" -v control="$scratch/control.ll" \
    -f "$root/bench/plant.awk" >"$scratch/faulty.ll"
# judge TARGET ENGINES: a sorted line "FUNCTION VERDICT" for each function.
judge() {
  cpu "$VERIFY_PASS" compare "$scratch/random.ll" "$scratch/$1.ll" --engine "$2" --json >/dev/null
  jq -r '"\(.function) \(.verdict)"' "$scratch/out" | sort
}
judge faulty lockstep,concrete >"$scratch/verdicts"
judge control concrete >"$scratch/reached"
judge faulty concrete >"$scratch/runs"
sort "$scratch/planted" | join - "$scratch/verdicts" | join - "$scratch/reached" | join - "$scratch/runs" >"$scratch/found"
awk '$3 == "proved" && $5 == "refuted" { print "PROVED, BUT A RUN DIFFERS: " $1 }' "$scratch/found"
echo "$(wc -l <"$scratch/found") planted faults:"
awk '{ print $3 ($3 == "refuted" ? "" : $4 == "refuted" ? ", reached" : ", never reached") }' "$scratch/found" | sort | uniq -c
awk '$3 != "refuted" && $4 == "refuted" { printf "%s%s (%s, %s)", n++ ? ", " : "reached and not refuted: ", $1, $2, $3 } END { print "" }' "$scratch/found"
