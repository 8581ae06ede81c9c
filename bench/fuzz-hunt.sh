#!/bin/bash
# Fuzzes released versions of opt with no seeds, for SECONDS_EACH a pass and version, and gives the
# time to each fault of tests/cases/miscompiles that affects that version. The findings stay in KEEP.
# shellcheck source=bench/common.sh
. "$(dirname "$0")/common.sh"
KEEP=${KEEP:-$scratch}

# matches FILE PATTERNS
matches() {
  local text pattern rest=$2' & '
  text=$(grep -v '^; \(witness\|command\)' "$1" | tr '\n' ' ')
  while [ -n "$rest" ]; do
    pattern=${rest%% & *} rest=${rest#* & }
    case $pattern in
    '!'*) ! grep -qE -- "${pattern#!}" <<<"$text" || return 1 ;;
    *) grep -qE -- "$pattern" <<<"$text" || return 1 ;;
    esac
  done
}

# same_versions FILE PASS ABOUT: the file fails in the versions that the fault affects, and in no other.
# A class names its fault already.
same_versions() {
  local other status
  ! grep -q '^; class:' "$1" || return 0
  for other in 16 19 22; do
    status=0
    "$VERIFY_PASS" "$2" "$1" --opt "opt-$other" >/dev/null 2>&1 || status=$?
    [ "$(grep -cE "^llvm:.* $other\b" "$3")" -eq $((status == 1)) ] || return 1
  done
}

for version in ${VERSIONS:-16 19 22}; do
  for pass in ${PASSES:-mem2reg sroa indvars licm lcssa loop-rotate rewrite-statepoints-for-gc}; do
    log=$KEEP/$version/$pass.jsonl
    mkdir -p "$KEEP/$version"
    # shellcheck disable=SC2086 # OPTIONS is a list of words
    [ -s "$log" ] || "$VERIFY_PASS" fuzz "$pass" --opt "opt-$version" --time "${SECONDS_EACH:-180}" \
      --seed "${SEED:-1}" --out "$KEEP/$version" --json ${OPTIONS:-} >"$log" || true
    tail -n 1 "$log" | jq -r --arg run "opt-$version $pass" '"\($run): \(.cases) cases, \(.findings) findings"'
    grep -v '^#' "$root/bench/known-faults.txt" | while read -r name patterns; do
      about=$root/tests/cases/miscompiles/$name/about.txt
      if ! grep -qE "^pass: (.*\()?$pass\)?$" "$about" || ! grep -qE "^llvm:.* $version\b" "$about"; then continue; fi
      first=$(jq -r 'select(.finding) | "\(.seconds | round) \(.case) \(.finding)"' "$log" | while read -r seconds case file; do
        if matches "$file" "$patterns" && same_versions "$file" "$pass" "$about"; then echo "found after $seconds s, in case $case: $(basename "$file")"; fi
      done | sed -n 1p)
      echo "  $name: ${first:-missed}"
    done
  done
done | tee "$scratch/report"
awk '/^  / { pairs++; faults += !seen[$1]++ }
  /: found after/ { pairs_found++; faults_found += !found[$1]++ }
  END { printf "%d of %d faults found; %d of %d counting each version\n", faults_found, faults, pairs_found, pairs }' "$scratch/report"
