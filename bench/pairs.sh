#!/usr/bin/env bash
# pairs.sh [OPTION...]: checks Alive2's test pairs, one process each, against their authors'
# verdicts, and times alive-tv on them. tests/alive2-differences.tsv lists where we differ by design.
# shellcheck source=bench/common.sh
. "$(dirname "$0")/common.sh"
need OUTSIDE
folder=$OUTSIDE/alive2-pairs

while read -r file expected; do
  ours=$(cpu "$VERIFY_PASS" compare "$folder/$file" --json --jobs 1 "$@")
  verdict=$(jq -rs 'map(.verdict) | first // "unreadable"' "$scratch/out")
  theirs=0
  if [ -x "${ALIVE_TV:-}" ]; then
    read -ra arguments < <(sed -n 's/^; TEST-ARGS://p' "$folder/$file"; echo)
    theirs=$(cpu timeout 30 "$ALIVE_TV" "${arguments[@]}" "$folder/$file")
  fi
  printf '%s\t%s\t%s\t%s\t%s\n' "$file" "$expected" "$verdict" "$ours" "$theirs"
done <"$folder/expected.tsv" | awk -F'\t' '
  NR == FNR { listed[$1]; next }
  { total[$2]++; ours += $4; theirs += $5; accepted = $3 ~ /^(proved|unchanged|bounded)$/ }
  $2 == "right" ? accepted : $3 == "refuted" { agreed[$2]++; next }
  $2 == "right" ? $3 != "refuted" : $3 !~ /^(proved|unchanged)$/ { print "undecided: " $1 " (" $2 ") is " $3; next }
  $1 in listed { by_design++; next }
  { print "CONTRADICTS: " $1 " (" $2 ") is " $3; contradicted++ }
  END {
    printf "wrong: %d of %d refuted (%.1f%%)\n", agreed["wrong"], total["wrong"], 100 * agreed["wrong"] / total["wrong"]
    printf "right: %d of %d proved, unchanged or bounded (%.1f%%)\n", agreed["right"], total["right"], 100 * agreed["right"] / total["right"]
    printf "opposite verdicts: %d listed, %d not listed\n", by_design, contradicted
    printf "CPU: %.1f s%s\n", ours, theirs ? sprintf(", alive-tv %.1f s (%.2f of it)", theirs, ours / theirs) : ""
    exit contradicted > 0
  }' "$root/tests/alive2-differences.tsv" -
