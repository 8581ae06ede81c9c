#!/bin/bash
# The harness's power: plants one mechanical change in a copy of a pass's source, relinks, and times
# how long `fuzz` takes to notice. MUTANTS for each pass are drawn by SEED; LIMIT is in CPU seconds.
# AGAIN names a file with lines of an earlier output, to try only those mutants.
#
# A mutant that survives is run beside the true pass on fresh functions. Its output is `same` on all
# of them, or the full ladder judges the functions where it differs: all `proved`, or some only
# `tested`, or one `missed`, which is a miscompilation that fuzzing did not find in time.
# shellcheck source=bench/common.sh
. "$(dirname "$0")/common.sh"
# shellcheck source=bench/relink.sh
. "$root/bench/relink.sh"
LIMIT=${LIMIT:-20}
mutant=$scratch/mutant

# ticks PID: adds the CPU time of a process and all below it to `used`.
ticks() {
  local fields children child
  read -ra fields 2>/dev/null <"/proc/$1/stat" || return 0
  used=$((used + fields[13] + fields[14] + fields[15] + fields[16]))
  read -ra children 2>/dev/null <"/proc/$1/task/$1/children" || true
  for child in "${children[@]}"; do ticks "$child"; done
}

# notice PASS SECONDS: prints the CPU seconds, on one core, until the first finding is on disk; or nothing.
notice() {
  local used=0 found='' rate
  rate=$(getconf CLK_TCK)
  rm -rf "$scratch/found"
  "$mutant" fuzz "$1" --time 3600 --jobs 1 --timeout 2 --out "$scratch/found" >/dev/null 2>&1 &
  while [ -z "$found" ] && [ $used -lt $(($2 * rate)) ] && kill -0 $! 2>/dev/null; do
    sleep "0.$((used < 20 ? 1 : 5))"
    found=$(compgen -G "$scratch/found/findings/*.ll") || true
    used=0
    ticks $!
  done
  [ -z "$found" ] || awk -v used=$used -v rate="$rate" 'BEGIN { printf "%.2f", used / rate }'
  kill $! 2>/dev/null || true
  wait $! || true
}

# One line for each function, without the numbers of attribute groups and metadata.
flatten() { awk '/^define/ { on = 1 } on { gsub(/[#!][0-9]+/, ""); printf "%s", $0 } /^}/ { on = 0; print "" }'; }

judge() {
  local name verdicts
  "$mutant" opt "$1" "$scratch/fresh.ll" 2>/dev/null | flatten >"$scratch/mutant.txt" || { echo missed; return; }
  verdicts=$(diff "$scratch/true.txt" "$scratch/mutant.txt" | sed -n 's/^> [^@]*@\(f[0-9]*\)(.*/\1/p' | head -n "${JUDGED:-10}" |
    while read -r name; do
      "$mutant" "$1" "$scratch/fresh.ll" --function "$name" --jobs 1 --budget 10 --timeout 1 --json | jq -r .verdict
    done) || true
  case $verdicts in
  '') echo same ;;
  *refuted* | *invalid* | *crashed*) echo missed ;;
  *tested* | *bounded* | *unknown*) echo tested ;;
  *) echo proved ;;
  esac
}

for pass in ${PASSES:-$(cut -d' ' -f1 "$root/bench/pass-sources.txt")}; do
  "$VERIFY_PASS" gen "$pass" --seed 99 --count 2000 -o "$scratch/fresh.ll"
  "$VERIFY_PASS" opt "$pass" "$scratch/fresh.ll" | flatten >"$scratch/true.txt"
  # shellcheck disable=SC2046 # a list of files
  (cd "$root" && awk -f bench/mutants.awk $(sources_of "$pass")) |
    awk -v seed="${SEED:-1}" 'BEGIN { srand(seed) } { print rand() "\t" $0 }' | sort -g | cut -f2- >"$scratch/changes"
  [ -z "${AGAIN:-}" ] || sed -n "s/^$pass\t[^\t]*\t\([^:]*\):/\1\t/p" "$AGAIN" >"$scratch/changes"
  built=0
  while IFS=$'\t' read -r file line text && [ $built -lt "${MUTANTS:-25}" ]; do
    TEXT=$text awk -v line="$line" '{ print FNR == line ? ENVIRON["TEXT"] : $0 }' "$root/$file" >"$mutant.c"
    if ! compile "$mutant.c" "$mutant.o" 2>/dev/null || ! relink "$mutant" "$mutant.o"; then continue; fi
    built=$((built + 1))
    if [[ $file != core/rewrite/loop_* ]]; then
      seconds=$(notice "$pass" "$LIMIT")
    else
      # A broken loop form may show only in the passes that rely on it.
      seconds=$(notice "$pass" $((LIMIT / 2)))
      seconds=${seconds:-$(notice loop-rotate,licm $((LIMIT / 2)) | awk -v spent=$((LIMIT / 2)) '{ print spent + $1 }')}
    fi
    printf '%s\t%s\t%s:%s\t%s\n' "$pass" "${seconds:-$(judge "$pass")}" "$file" "$line" "${text#"${text%%[! ]*}"}"
  done <"$scratch/changes"
done | tee "$scratch/results"

cut -f2 "$scratch/results" | sort -g | awk '
  /^[0-9]/ { times[++noticed] = $1; next } { others[$1]++ }
  END {
    printf "%d mutants: %d noticed (median %s s, slowest %s s)", NR, noticed, times[int((noticed + 1) / 2)], times[noticed]
    for (kind in others) printf ", %d %s", others[kind], kind
    print ""
  }'
